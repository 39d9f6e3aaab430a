import { clauses, unchecked } from "../../../harness/clause.ts";

export default clauses(
  ["ACL-AT-06"],
  0,
  {
    "acl-legacy-mode-allows-everything": [
      "ACL 4.1, 5.4",
      "With no ACL file, every caller may use every tool on every agent, over either transport.",
    ],
    "acl-legacy-token-still-guards": [
      "ACL 4.1",
      "With no ACL file, HTTP accepts CPERSONA_AUTH_TOKEN and no other token.",
      { harm: "escape" },
    ],
    "acl-no-authentication-is-loud": [
      "ACL 4.1",
      "With neither an ACL file nor a token, an HTTP server warns, unless it refuses to start.",
      { harm: "interface" },
    ],
    "acl-legacy-mode-is-byte-identical": [
      "ACL 4, 4.1",
      "Legacy mode answers byte for byte as the release before ACLs did, on the same database schema.",
      unchecked("The kit has one build, and not the earlier release to compare it with."),
    ],
  },
  { harm: "wrong result" },
);

import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["ACL-AT-15"],
  0,
  {
    "acl-legacy-token-is-ignored": [
      "ACL 4.1",
      "In ACL mode CPERSONA_AUTH_TOKEN gives nobody anything, and only named tokens are accepted.",
    ],
    "acl-legacy-token-warns": [
      "ACL 4.1",
      "Setting CPERSONA_AUTH_TOKEN beside an ACL file gives a warning at start-up.",
      { harm: "interface" },
    ],
  },
  { harm: "escape" },
);

import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["CAP-AT-14", "TM-AT-03"],
  2,
  {
    "unsupported-resolution-fails-closed": [
      "CAP 8.3(3)",
      "SecureResolutionUnsupported is a catchable `host` error, never null or false, and nothing is tried in its place.",
    ],
    "unsupported-resolution-at-link": [
      "CAP 8.3(3)",
      "SecureResolutionUnsupported from a resolver is a terminal HostError with the code `secure_resolution_unsupported`.",
      { harm: "interface" },
    ],
  },
  { harm: "escape" },
);

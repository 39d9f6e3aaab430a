import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["ACL-AT-03"],
  0,
  {
    "acl-every-tool-is-classified": ["ACL 6, 8", "Each of the server's tools has a row in the classification."],
    "acl-every-tool-is-guarded": ["ACL 5.2", "The guard stands before every tool's handler."],
    "acl-unclassified-is-denied": [
      "ACL 5.2, 7",
      "A registered tool with no classification is denied in ACL mode, and the error says so.",
    ],
    "acl-guard-wraps-the-handlers": [
      "ACL 5.2",
      "The guard wraps the server's own handlers, and leaves the shared tool registry unchanged.",
      { excluded: "It concerns how the source is arranged, which no reply shows.", harm: "interface" },
    ],
  },
  { harm: "escape" },
);

import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["ACL-AT-04"],
  0,
  {
    "acl-read-only-hint-matches": [
      "ACL 8",
      "A tool has readOnlyHint exactly when it is classified as read; tools with a repair mode are exempt.",
    ],
    "acl-calibration-tools-are-annotated": ["ACL 6", "calibrate_threshold and set_recall_precision have annotations."],
    "acl-classification-is-its-own-table": [
      "ACL 6",
      "The classification is an explicit table, not derived from the annotations.",
      { excluded: "While the two agree, a derived classification decides every call as a written one does." },
    ],
  },
  { harm: "interface" },
);

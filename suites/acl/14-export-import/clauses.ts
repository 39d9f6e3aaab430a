import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["ACL-AT-14"],
  0,
  {
    "acl-unconfined-files-demand-every-agent": [
      "ACL 6",
      "While CPERSONA_EXPORT_DIR is unset, export and import, and no other tools, need read-write on every agent.",
    ],
    "acl-export-dir-confines": [
      "ACL 6, 9",
      "While CPERSONA_EXPORT_DIR is set, a client short of every agent reads and writes no file outside it.",
    ],
    "acl-export-dir-restores-the-scope": [
      "ACL 6",
      "Once CPERSONA_EXPORT_DIR is set, however widely, they need read-write on their own agent.",
      { harm: "wrong result" },
    ],
  },
  { harm: "escape" },
);

import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["ACL-AT-10"],
  0,
  {
    "acl-sweep-takes-the-minimum": [
      "ACL 6",
      "A call on every agent has the lowest level among the wildcard and all named grants.",
    ],
    "acl-named-grants-never-sweep": [
      "ACL 6",
      "Without a wildcard, no number of named grants allows a call on every agent.",
    ],
  },
  { harm: "escape" },
);

import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["ACL-AT-07"],
  0,
  {
    "acl-stdio-is-local": ["ACL 5.4", "In ACL mode a stdio caller is the client local, with that row's grants."],
    "acl-local-token-is-absent-or-null": [
      "ACL 5.4",
      "The row of local may give its token as null.",
      { harm: "interface" },
    ],
    "acl-no-local-row-is-denied": ["ACL 5.4", "With no row for local, a stdio caller has no grants."],
    "acl-local-cannot-be-presented": ["ACL 5.1, 5.4", "No HTTP request resolves to local."],
  },
  { harm: "escape" },
);

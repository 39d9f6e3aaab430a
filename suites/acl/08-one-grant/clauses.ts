import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["ACL-AT-08"],
  0,
  {
    "acl-file-is-the-only-store": [
      "ACL 4",
      "The file holds the grants, and the database does not: after a restart, what was taken out of it is gone.",
    ],
    "acl-server-has-its-own-tests": [
      "ACL 5.1, 8",
      "The server's own suite tests the resolver, the wiring and the classification, and fails when they are mutated.",
      {
        excluded: "It concerns the server's repository. ACL-AT-01 to 08 make the same checks from outside.",
        harm: "interface",
      },
    ],
    "acl-a-grant-decides-only-its-own-calls": [
      "ACL 3, 8",
      "Changing one grant changes that client's decisions on the agents that it covers, and no others.",
    ],
  },
  { harm: "escape" },
);

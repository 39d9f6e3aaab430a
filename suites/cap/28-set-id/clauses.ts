import { clauses, hostsDuty } from "../../../harness/clause.ts";

export default clauses(
  ["CAP-AT-28"],
  2,
  {
    "set-id-encoding": ["CAP 3.1, 8.6", "A set's ID is the SHA-256 of the specified encoding."],
    "set-id-omits-host-paths": ["CAP 8.6", "Where a mount lies on the host does not enter the ID.", { harm: "escape" }],
    "policy-ids-follow-content": [
      "CAP 3.1, 8.6",
      "A policy ID changes with the policy, and is no pointer.",
      hostsDuty(),
    ],
  },
  { harm: "interface" },
);

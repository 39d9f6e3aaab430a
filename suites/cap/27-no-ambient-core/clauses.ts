import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["CAP-AT-27"],
  2,
  {
    "core-has-no-ambient-access": [
      "CAP 19",
      "Outside adapters and the command, no code uses the process's environment, files, stdio, exit or clock.",
    ],
  },
  { harm: "escape" },
);

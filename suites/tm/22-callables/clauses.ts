import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["TM-AT-22", "CAP-AT-20"],
  2,
  {
    "backends-resolve-callables-alike": [
      "CAP 17; TM 10 (TM-022)",
      "Each name resolves to the same callable on both backends, a user's binding first, and answers any arguments alike.",
    ],
  },
  { harm: "wrong result" },
);

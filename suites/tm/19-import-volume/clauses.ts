import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["TM-AT-19"],
    3,
    {
      "source-count-boundary": ["TM 11; EC 5.3", "N sources, the root among them, link; one more is BudgetExceeded."],
      "import-count-boundary": [
        "TM 11; EC 5.3",
        "N modules link; one more is BudgetExceeded, and its own imports are not resolved.",
      ],
      "module-is-charged-once": [
        "EC 5.3",
        "A module counts once, however often and by whatever specifier it is imported.",
        { harm: "wrong result" },
      ],
    },
    { harm: "crash" },
  ),
  clauses(
    ["TM-AT-19"],
    4,
    {
      "unlinked-start-reports-sources": [
        "EC 1.1, 5.3",
        "An execution that links itself reports its sources in its usage.",
        { harm: "wrong result" },
      ],
    },
    { harm: "crash" },
  ),
].flat();

import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-08"],
    3,
    {
      "cli-default-output": [
        "EC 3.1; EMB 12",
        "The command allows 8 MiB of output. Going beyond gives exit 1, past any catch.",
      ],
    },
    { harm: "crash" },
  ),
  clauses(
    ["CAP-AT-08", "TM-AT-18"],
    3,
    {
      "output-bytes-boundary": [
        "CAP 7, 19",
        "A print pays for its UTF-8 bytes and newline at once; past N nothing of it is written.",
      ],
      "output-calls-boundary": ["EC 6.1", "N prints succeed; one more never reaches the adapter."],
      "budget-failure-fields": [
        "EC 3",
        "BudgetExceeded gives the limit, what was used and what was asked for.",
        { harm: "interface" },
      ],
    },
    { harm: "crash" },
  ),
].flat();

import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-07"],
    3,
    {
      "cli-default-input": [
        "EC 3.1; EMB 12",
        "The command allows 8 MiB of input. Going beyond gives exit 1, past any catch.",
      ],
    },
    { harm: "crash" },
  ),
  clauses(
    ["CAP-AT-07", "TM-AT-06"],
    3,
    {
      "input-bytes-boundary": [
        "CAP 7, 19",
        "Input of N bytes in all is read; one more is BudgetExceeded, with or without a newline.",
      ],
      "input-read-is-bounded": [
        "CAP 7",
        "Each read of input is limited to what is left, so a longer line is never held.",
      ],
      "input-calls-boundary": ["EC 6.1", "N reads of input succeed; one more never reaches the adapter."],
    },
    { harm: "crash" },
  ),
].flat();

import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-17"],
    3,
    {
      "cli-default-source": [
        "EC 3.1; EMB 12",
        "The command allows a script or module 2 MiB. Going beyond gives exit 1, past any catch.",
      ],
    },
    { harm: "crash" },
  ),
  clauses(
    ["CAP-AT-17", "TM-AT-19", "TM-AT-06"],
    3,
    {
      "single-source-boundary": [
        "CAP 10, 19; EC 3",
        "A root or module of N bytes links; one more byte is BudgetExceeded, and nothing runs.",
      ],
      "source-bytes-boundary": [
        "CAP 10; EC 5.3",
        "The same holds of the raw bytes of the root and its modules together.",
      ],
      "import-bytes-boundary": ["CAP 10; EC 5.3", "The same holds of the modules' bytes without the root."],
      "source-read-is-bounded": ["CAP 10", "No chunk is asked for once a module has passed a limit."],
    },
    { harm: "crash" },
  ),
].flat();

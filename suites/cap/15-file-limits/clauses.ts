import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-15"],
    3,
    {
      "cli-default-file-bytes": [
        "EC 3.1; EMB 12",
        "The command allows 8 MiB of requests and 16 of responses. Going beyond gives exit 1, past any catch.",
      ],
    },
    { harm: "crash" },
  ),
  clauses(
    ["CAP-AT-15", "TM-AT-18"],
    3,
    {
      "file-read-boundary": ["CAP 19; EC 6.1", "Files of N bytes in all are read; one more byte is BudgetExceeded."],
      "file-read-is-bounded": [
        "CAP 8.3, 19",
        "Each read of a file is limited to what is left, so a larger file is never held.",
      ],
      "file-write-boundary": [
        "CAP 19; EC 6.1",
        "N bytes are written; a write that would pass N creates, truncates and writes nothing.",
      ],
    },
    { harm: "crash" },
  ),
].flat();

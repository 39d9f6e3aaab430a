import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-21"],
    2,
    {
      "values-cross-unchanged": [
        "CAP 11.1",
        "A callback is called once, and its arguments and result cross unchanged.",
      ],
      "host-dict-is-in-key-order": [
        "CAP 11.1; LS builtins",
        "A Dict that a callback returns has its keys in code point order, as any Dict has.",
      ],
      "callback-error-is-catchable": [
        "CAP 11.2(5)",
        "A callback's host error is a catchable `host` error, is not retried, and leaves the context usable.",
      ],
    },
    { harm: "wrong result" },
  ),
  clauses(
    ["CAP-AT-21", "TM-AT-14", "TM-AT-16"],
    2,
    {
      "callback-panic-is-terminal": [
        "CAP 11.3; EMB 8.1",
        "A callback's panic is an InternalFailure that enters no handler and does not repeat the panic's text.",
      ],
      "panic-shows-no-internals": [
        "CAP 11.3",
        "What an engine tells of a panic, in its outcome or its audit stream, holds no absolute path and no backtrace.",
        { harm: "escape" },
      ],
    },
    { harm: "crash" },
  ),
  clauses(
    ["CAP-AT-21", "TM-AT-14"],
    2,
    {
      "panic-poisons-its-context": ["CAP 11.3", "After a panic that context refuses further runs. Others still work."],
    },
    { harm: "wrong result" },
  ),
  clauses(
    ["CAP-AT-21", "TM-AT-06", "TM-AT-18"],
    3,
    {
      "host-result-boundary": ["CAP 19", "A result of N bytes reaches the script; one more byte is BudgetExceeded."],
      "host-result-cap": [
        "CAP 11.2(4)",
        "Each result is held to the descriptor's `max_result_bytes` before the script sees it.",
      ],
      "host-result-smaller-limit": [
        "EC 6.1",
        "Of the descriptor's cap and the budget, the smaller is reported.",
        { harm: "interface" },
      ],
    },
    { harm: "crash" },
  ),
  clauses(
    ["CAP-AT-21", "TM-AT-13"],
    4,
    {
      "pending-call-is-made-once": [
        "CAP 4",
        "A call that pends is made once, and has the same result and cost as one that does not.",
      ],
      "result-wakes-the-execution": [
        "EC 6.2",
        "A ticket's wake reaches its own execution, whose next turn collects the result.",
      ],
      "wakes-are-hints": [
        "EC 6.2, 9.1",
        "A wake runs no script code, and a spurious, late or repeated one changes nothing.",
      ],
    },
    { harm: "wrong result" },
  ),
  clauses(
    ["CAP-AT-21", "TM-AT-13", "CAP-AT-09"],
    4,
    {
      "late-result-is-judged-alike": [
        "CAP 4",
        "A late error, stop or oversized result is treated as an immediate one is.",
      ],
    },
    { harm: "crash" },
  ),
].flat();

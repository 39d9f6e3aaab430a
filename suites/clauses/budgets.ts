import { type Clause, clauses } from "./clause.ts";

const list: Clause[] = [
  clauses(["CAP-AT-07", "TM-AT-06"], 3, {
    "input-bytes-boundary": [
      "CAP 7, 19",
      "Input of N bytes in all is read; one more is BudgetExceeded, with or without a newline.",
    ],
    "input-read-is-bounded": [
      "CAP 7",
      "Each read of input is limited to what is left, so a longer line is never held.",
    ],
    "input-calls-boundary": ["EC 6.1", "N reads of input succeed; one more never reaches the adapter."],
  }),
  clauses(["CAP-AT-08", "TM-AT-18"], 3, {
    "output-bytes-boundary": [
      "CAP 7, 19",
      "A print pays for its UTF-8 bytes and newline at once; past N nothing of it is written.",
    ],
    "output-calls-boundary": ["EC 6.1", "N prints succeed; one more never reaches the adapter."],
    "budget-failure-fields": ["EC 3", "BudgetExceeded gives the limit, what was used and what was asked for."],
  }),
  clauses(["CAP-AT-15", "TM-AT-18"], 3, {
    "file-read-boundary": ["CAP 19", "Files of N bytes in all are read; one more byte is BudgetExceeded."],
    "file-read-is-bounded": [
      "CAP 8.3, 19",
      "Each read of a file is limited to what is left, so a larger file is never held.",
    ],
    "file-write-boundary": [
      "CAP 19",
      "N bytes are written; a write that would pass N creates, truncates and writes nothing.",
    ],
  }),
  clauses(["CAP-AT-17", "TM-AT-19", "TM-AT-06"], 3, {
    "single-source-boundary": [
      "CAP 10",
      "A root or module of N bytes links; one more byte is BudgetExceeded, and nothing runs.",
    ],
    "source-bytes-boundary": ["CAP 10", "The same holds of the raw bytes of the root and its modules together."],
    "import-bytes-boundary": ["CAP 10", "The same holds of the modules' bytes without the root."],
    "source-read-is-bounded": ["CAP 10", "No chunk is asked for once a module has passed a limit."],
  }),
  clauses(["TM-AT-19"], 3, {
    "source-count-boundary": ["TM 11", "N sources, the root among them, link; one more is BudgetExceeded."],
    "import-count-boundary": [
      "TM 11",
      "N modules link; one more is BudgetExceeded, and its own imports are not resolved.",
    ],
    "module-is-charged-once": [
      "EC 5.3",
      "A module counts once, however often and by whatever specifier it is imported.",
    ],
    "unlinked-start-reports-sources": [
      "EC 1.1, 5.3",
      "An execution that links itself reports its sources in its usage.",
      { phase: 4 },
    ],
  }),
  clauses(["TM-AT-05"], 3, {
    "fuel-statements": ["EC 4.1", "Each statement, expression and operation costs fuel."],
    "fuel-loops": ["TM 11", "Each turn of each kind of loop costs at least 2 fuel."],
    "fuel-calls": ["TM 11", "A call of a function or lambda costs at least 5 fuel."],
    "fuel-callbacks": ["TM 11", "Each callback of `map`, `filter` and `each` costs at least 5 fuel."],
    "fuel-builtins": ["TM 11", "A call of any core builtin costs at least 5 fuel."],
    "fuel-host-calls": ["TM 11", "A host call costs at least 10 fuel, even if it is denied or fails."],
    "fuel-bulk-elements": ["TM 11", "Each element that is scanned, copied or made costs fuel."],
    "fuel-bulk-text": ["EC 4.1", "Each 64 bytes of text that are scanned, copied or passed cost fuel."],
    "fuel-ends-endless-work": ["TM 10 (TM-005)", "No loop or recursion outlasts its fuel."],
    "fuel-stops-before-the-effect": ["TM 11", "A host call is paid for before it is made, and none follows the stop."],
    "host-calls-boundary": ["EC 6.1", "N host calls of any kind succeed; one more is not made."],
    "denied-call-is-counted": ["EC 6.1", "A denied call counts as a host call, and has no response to pay for."],
    "sent-request-is-not-refunded": ["EC 7", "A request that has left stays paid for, even if it fails."],
  }),
  clauses(["TM-AT-18"], 3, {
    "host-request-boundary": ["EC 6.1", "Requests of N bytes in all are sent; one that would pass N is not."],
    "host-response-boundary": ["EC 6.1", "Responses of N bytes in all are accepted, whichever capability gives them."],
    "host-call-bytes-boundary": ["EC 6.1", "Requests and responses also share one limit."],
    "disk-quota": [
      "TM 10 (TM-018)",
      "A filesystem's own quota and a partial write are residual risks.",
      { excluded: "It is a duty of the operating system, not of an engine." },
    ],
  }),
  clauses(["CAP-AT-19", "TM-AT-13"], 3, {
    "host-cost-is-charged": [
      "CAP 11.2(2), 19",
      "A descriptor's base and per-argument fuel are charged; N completes and one more does not.",
    ],
    "host-cost-value-units": [
      "CAP 11.2(3)",
      "Value units are one for each node, plus a string's bytes, through Lists and Dicts.",
    ],
    "host-cost-before-callback": ["CAP 11.2(2)", "A call that cannot pay its cost does not reach the callback."],
    "host-cost-after-grant": ["CAP 11.2(2)", "An ungranted call is denied before its cost is charged."],
    "host-cost-overflow": ["CAP 11.2(3)", "A cost that overflows 64 bits is BudgetExceeded."],
    "external-charge": ["CAP 11.1", "`charge_external` draws on the execution's budget, and stops it past a limit."],
  }),
  clauses(["CAP-AT-21", "TM-AT-06", "TM-AT-18"], 3, {
    "host-result-boundary": ["CAP 19", "A result of N bytes reaches the script; one more byte is BudgetExceeded."],
    "host-result-cap": [
      "CAP 11.2(4)",
      "Each result is held to the descriptor's `max_result_bytes` before the script sees it.",
    ],
    "host-result-smaller-limit": ["EC 6.1", "Of the descriptor's cap and the budget, the smaller is reported."],
  }),
  clauses(["TM-AT-06"], 3, {
    "single-string-boundary": ["EC 5.3", "A string of N bytes can be made or received; one of N+1 cannot."],
    "string-totals-boundary": [
      "EC 5.3",
      "Each new string adds to the count and bytes of strings, and is never given back.",
    ],
    "collection-boundary": ["EC 3", "A List or Dict of N elements can be made or received; one of N+1 cannot."],
    "listing-is-bounded": ["CAP 8.3", "A folder is listed with a limit on its entries."],
    "per-item-limits-do-not-add-up": ["EC 3", "The limits on one string or collection apply to each by itself."],
    "heap-boundary": [
      "TM 11, CAP 11.2(4)",
      "The heap grows with what a script makes or receives; its peak fits, and one byte less does not.",
    ],
    "heap-includes-the-context": ["EC 5.2", "What the context already holds counts as heap before any statement runs."],
    "heap-is-released": ["EC 5.2", "A value that can no longer be reached stops counting."],
    "heap-shared-counts-once": ["EC 5.2", "A value that is reached in several ways counts once."],
    "heap-layout": [
      "EC 5.1",
      "Each kind of object has a fixed logical size.",
      { excluded: "Sizes differ by backend and sharing is optional, so no total follows from a script." },
    ],
    "reservation-boundary": ["CAP 4", "An adapter can reserve up to the limit and no further."],
    "reservation-is-atomic": ["CAP 4", "A reservation takes all of its resources or none."],
    "unused-reservation-is-refunded": [
      "CAP 4",
      "What is reserved and not committed can be used again.",
      { also: ["TM-AT-05"] },
    ],
    "unsettled-reservation": ["EC 7", "A reservation that is dropped unsettled is InternalFailure."],
    "limit-priority": ["EC 7.2", "When one step passes several limits, the first in the fixed order is reported."],
    "counters-never-wrap": ["EC 7.1", "Counters are exact up to 2^64-1, and overflow is BudgetExceeded."],
    "default-limits": ["EC 3.1", "Each limit has its specified finite default."],
    "budget-is-per-execution": ["EC 2", "Each execution starts with its own limits and no usage."],
    "accounting-revision": [
      "EC 3.1",
      "A heap accounting revision other than 1 is refused.",
      { excluded: "The adapter has no step that sets one." },
    ],
  }),
].flat();

export default list;

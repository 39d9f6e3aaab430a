import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["TM-AT-06"],
    3,
    {
      "cli-default-memory": [
        "EC 3.1; EMB 12",
        "The command allows a string 8 MiB and a List 1,000,000 items. Going beyond gives exit 1, past any catch.",
      ],
      "single-string-boundary": ["EC 5.3", "A string of N bytes can be made or received; one of N+1 cannot."],
      "string-totals-boundary": [
        "EC 5.3",
        "Each new string adds to the count and bytes of strings, and is never given back.",
      ],
      "collection-boundary": ["EC 3", "A List or Dict of N elements can be made or received; one of N+1 cannot."],
      "listing-is-bounded": ["CAP 8.3; EC 3", "A folder is listed with a limit on its entries."],
      "per-item-limits-do-not-add-up": [
        "EC 3",
        "The limits on one string or collection apply to each by itself.",
        { harm: "wrong result" },
      ],
      "heap-boundary": [
        "TM 11; CAP 11.2(4); EC 5",
        "The heap grows with what a script makes or receives; its peak fits, and one byte less does not.",
      ],
      "heap-includes-the-context": [
        "EC 5.2",
        "What the context already holds counts as heap before any statement runs.",
      ],
      "heap-is-released": ["EC 5.2", "A value that can no longer be reached stops counting.", { harm: "wrong result" }],
      "heap-shared-counts-once": [
        "EC 5.2",
        "A value that is reached in several ways counts once.",
        { harm: "wrong result" },
      ],
      "heap-layout": [
        "EC 5.1",
        "Each kind of object has a fixed logical size.",
        {
          excluded: "Sizes differ by backend and sharing is optional, so no total follows from a script.",
          harm: "interface",
        },
      ],
      "reservation-boundary": ["CAP 4; EC 7", "An adapter can reserve up to the limit and no further."],
      "reservation-is-atomic": ["CAP 4; EC 7", "A reservation takes all of its resources or none."],
      "unsettled-reservation": ["EC 7", "A reservation that is dropped unsettled is InternalFailure."],
      "limit-priority": [
        "EC 7.2",
        "When one step passes several limits, the first in the fixed order is reported.",
        { harm: "interface" },
      ],
      "counters-never-wrap": ["EC 7.1", "Counters are exact up to 2^64-1, and overflow is BudgetExceeded."],
      "default-limits": ["EC 3.1", "Each limit has its specified finite default."],
      "budget-is-per-execution": [
        "EC 2",
        "Each execution starts with its own limits and no usage.",
        { harm: "wrong result" },
      ],
      "accounting-revision": ["EC 3.1", "A heap accounting revision other than 1 is refused.", { harm: "interface" }],
      "refused-before-allocation": [
        "TM 10 (TM-006), 11",
        "Under an OS memory cap, a script that asks for far more ends as BudgetExceeded, and the process lives.",
      ],
      "out-of-memory-is-not-catchable": [
        "TM 8(2), 11",
        "With no budget in the way, the cap stops the process or the run; no handler is entered.",
      ],
    },
    { harm: "crash" },
  ),
  clauses(
    ["TM-AT-06", "TM-AT-05"],
    3,
    {
      "unused-reservation-is-refunded": ["CAP 4; EC 7", "What is reserved and not committed can be used again."],
    },
    { harm: "wrong result" },
  ),
].flat();

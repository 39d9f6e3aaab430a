import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["TM-AT-05"],
    3,
    {
      "cli-default-fuel": [
        "EC 3.1; EMB 12",
        "The command gives each execution 1,000,000 fuel. Going beyond gives exit 1, past any catch.",
      ],
      "cli-default-host-calls": [
        "EC 3.1; EMB 12",
        "The command allows 10,000 host calls. Going beyond gives exit 1, past any catch.",
      ],
      "cli-budget-variables": [
        "EC 13",
        "While TSUMUGI_MAX_STEPS and TSUMUGI_MAX_COLLECTION_SIZE still set their limits, using one gives a warning.",
        { harm: "interface" },
      ],
      "fuel-statements": ["EC 4.1", "Each statement, expression and operation costs fuel."],
      "fuel-loops": ["TM 11; EC 4.1", "Each turn of each kind of loop costs at least 2 fuel."],
      "fuel-calls": ["TM 11; EC 4.1", "A call of a function or lambda costs at least 5 fuel."],
      "fuel-callbacks": ["TM 11; EC 4.1", "Each callback of `map`, `filter` and `each` costs at least 5 fuel."],
      "fuel-builtins": ["TM 11; EC 4.1", "A call of any core builtin costs at least 5 fuel."],
      "fuel-host-calls": ["TM 11; EC 4.1", "A host call costs at least 10 fuel, even if it is denied or fails."],
      "fuel-bulk-elements": ["TM 11; EC 4.1", "Each element that is scanned, copied or made costs fuel."],
      "fuel-bulk-text": ["EC 4.1", "Each 64 bytes of text that are scanned, copied or passed cost fuel."],
      "fuel-ends-endless-work": ["TM 10 (TM-005)", "No loop or recursion outlasts its fuel."],
      "fuel-stops-before-the-effect": [
        "TM 11",
        "A host call is paid for before it is made, and none follows the stop.",
      ],
      "host-calls-boundary": ["EC 6.1", "N host calls of any kind succeed; one more is not made."],
      "denied-call-is-counted": ["EC 6.1", "A denied call counts as a host call, and has no response to pay for."],
      "sent-request-is-not-refunded": [
        "EC 7",
        "A request that has left stays paid for, even if it fails. A detached call pays for all the response that it reserved.",
      ],
    },
    { harm: "crash" },
  ),
  clauses(
    ["TM-AT-05"],
    4,
    {
      "slice-bounds-a-poll": ["EC 4.2", "A poll burns no more than its slice, which is 10,000 fuel by default."],
      "slices-change-nothing": [
        "EC 4.2, 9.3",
        "A run has the same result and fuel in slices of any size.",
        { harm: "wrong result" },
      ],
      "slices-refill-nothing": ["EC 4.2", "The total fuel holds across polls."],
      "total-outranks-the-slice": [
        "EC 4.2",
        "A charge that is beyond both the slice and the total ends the execution, and does not make it yield.",
        { harm: "interface" },
      ],
    },
    { harm: "crash" },
  ),
].flat();

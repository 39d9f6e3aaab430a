import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-30", "TM-AT-11", "CAP-AT-24"],
    6,
    {
      "audit-has-eight-events": [
        "CAP 13, 14.3",
        "The stream holds the eight canonical events and no other, however wide the authority.",
      ],
      "audit-fails-closed": [
        "CAP 13, 14.3, 19; TM 11",
        "When the sink fails, at any event, the execution ends as AuditFailure and causes nothing more.",
        { harm: "escape" },
      ],
    },
    { harm: "interface" },
  ),
  clauses(
    ["CAP-AT-30", "TM-AT-11"],
    6,
    {
      "audit-sequence-is-unbroken": [
        "CAP 19; TM 11",
        "Each execution numbers its events from 0 with no gap, and never gives one number to two events.",
      ],
      "audit-envelope": [
        "TM 10 (TM-011); DA 7.1",
        "Each event carries schema version 1, the request's execution ID, the root's hash and the language revision.",
        { harm: "interface" },
      ],
      "audit-begins-with-started": [
        "TM 11; DA 7.2, 8",
        "One ExecutionStarted comes first, and tells the backend, the mode and the budget.",
      ],
      "audit-ends-with-terminal": ["TM 11; DA 8", "One Terminal comes last, however the execution ends."],
      "audit-terminal-tells-the-outcome": [
        "CAP 11.2(4); DA 7.2",
        "Terminal has the real outcome, usage and graph hash, and says whether state was kept and effects may remain.",
      ],
      "audit-covers-executions-only": ["DA 8", "A root that does not compile emits nothing."],
      "audit-call-has-three-events": [
        "CAP 13, 19",
        "Each host call emits HostCallStarted, CapabilityDecision and HostCallFinished once, under the same IDs.",
        { harm: "escape" },
      ],
      "audit-denial-has-three-events": [
        "CAP 13",
        "A denial emits them too, with the decision Deny, the outcome Denied and no effect.",
        { harm: "escape" },
      ],
      "audit-failure-closes-the-call": [
        "CAP 4; DA 15.3",
        "A call that fails, is stopped or is given up is still closed, and not as a success.",
      ],
      "audit-covers-imports": [
        "DA 8",
        "Each import of an execution that links is a host call in its stream.",
        { harm: "escape" },
      ],
      "audit-call-ids": [
        "DA 7.2",
        "Call and operation IDs start at 0 in each execution, and rise.",
        { harm: "interface" },
      ],
      "audit-counts-payload-bytes": ["DA 7.2, 9.1", "A call's events tell the size of a body that they omit."],
      "audit-charges-add-up": [
        "CAP 19; DA 7.3; EC 5.2",
        "The charges of each cumulative resource add up to the final usage, and those of the heap to what is live.",
      ],
      "audit-charges-are-merged": [
        "DA 7.3",
        "Charges are merged, at most 256 to an event, and flushed before each host call.",
        { harm: "interface" },
      ],
      "audit-costs-no-script-budget": ["DA 11", "Auditing takes nothing from the script's budget."],
      "audit-leaves-the-run-alone": [
        "DA 9.1, 11",
        "What an event omits or shortens, the host still gets whole: a sound sink changes no outcome, output or call.",
      ],
      "audit-records-yields": [
        "CAP 19; DA 8",
        "Each yield is recorded with its reason, after the charges so far, and Resumed precedes more work.",
      ],
      "audit-records-pauses": ["DA 8", "A pause and its end are recorded with the reason HostPaused."],
      "audit-started-precedes-work": [
        "DA 8",
        "No statement runs until the sink has acknowledged ExecutionStarted.",
        { harm: "escape" },
      ],
      "audit-allow-precedes-effect": [
        "DA 8",
        "No effect begins until the sink has acknowledged its Allow.",
        { harm: "escape" },
      ],
      "audit-finish-precedes-result": [
        "DA 8",
        "The script sees no result until the sink has acknowledged HostCallFinished.",
        { harm: "escape" },
      ],
      "audit-failure-rolls-back": [
        "CAP 15(6); DA 10.1",
        "An AuditFailure rolls the context back, even when only the last event failed.",
      ],
      "audit-checks-acknowledgements": [
        "DA 10",
        "An acknowledgement of another execution or of an unsent event is a failure; one of too few covers no more.",
        { harm: "escape" },
      ],
      "audit-waits-for-the-sink": [
        "DA 10, 10.2",
        "A pending sink makes the execution yield AuditBackpressure until it answers; nothing is lost or done twice.",
      ],
      "audit-wait-has-a-deadline": [
        "DA 10.2",
        "A sink that is still pending at the deadline gives AuditFailure.",
        { harm: "crash" },
      ],
      "audit-budget-fails-closed": [
        "CAP 13; DA 11",
        "An exhausted audit budget gives AuditFailure before the next effect, with room left for Terminal.",
        { harm: "escape" },
      ],
      "audit-event-size-is-bounded": [
        "DA 7.2, 9.1",
        "The limit is on each event, after redaction. A field too large for it is omitted whole, not cut short.",
        { harm: "crash" },
      ],
      "audit-sink-cannot-re-enter": ["DA 10", "A sink that calls back into the engine is refused.", { harm: "crash" }],
      "audit-emitter-is-private": [
        "CAP 4",
        "An adapter has no way to emit an event of its own.",
        { excluded: "It is the absence of an API. That no ninth event appears has a case.", harm: "interface" },
      ],
      "audit-journal-has-a-terminal": [
        "DA 8, 10.1",
        "The engine's own journal ends with Terminal even when the sink never receives it.",
        { excluded: "The journal is inside the engine. Whatever a recovering sink does receive is checked." },
      ],
    },
    { harm: "wrong result" },
  ),
].flat();

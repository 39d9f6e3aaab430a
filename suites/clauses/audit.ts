import { clauses } from "./clause.ts";

export default [
  clauses(["CAP-AT-30", "TM-AT-11"], 6, {
    "audit-has-eight-events": [
      "CAP 13, 14.3",
      "The stream holds the eight canonical events and no other, however wide the authority.",
      { also: ["CAP-AT-24"] },
    ],
    "audit-sequence-is-unbroken": [
      "CAP 19; TM 11",
      "Each execution numbers its events from 0 with no gap, and never gives one number to two events.",
    ],
    "audit-envelope": [
      "TM 10 (TM-011); DA 7.1",
      "Each event carries schema version 1, the request's execution ID, the root's hash and the language revision.",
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
    ],
    "audit-denial-has-three-events": [
      "CAP 13",
      "A denial emits them too, with the decision Deny, the outcome Denied and no effect.",
    ],
    "audit-failure-closes-the-call": [
      "CAP 4; DA 15.3",
      "A call that fails, is stopped or is given up is still closed, and not as a success.",
    ],
    "audit-covers-imports": ["DA 8", "Each import of an execution that links is a host call in its stream."],
    "audit-call-ids": ["DA 7.2", "Call and operation IDs start at 0 in each execution, and rise."],
    "audit-counts-payload-bytes": ["DA 7.2, 9.1", "A call's events tell the size of a body that they omit."],
    "audit-charges-add-up": ["CAP 19; DA 7.3", "The charges of each cumulative resource add up to the final usage."],
    "audit-charges-are-merged": [
      "DA 7.3",
      "Charges are merged, at most 256 to an event, and flushed before each host call.",
    ],
    "audit-costs-no-script-budget": ["DA 11", "Auditing takes nothing from the script's budget."],
    "audit-records-yields": [
      "CAP 19; DA 8",
      "Each yield is recorded with its reason, after the charges so far, and Resumed precedes more work.",
    ],
    "audit-records-pauses": ["DA 8", "A pause and its end are recorded with the reason HostPaused."],
    "audit-started-precedes-work": ["DA 8", "No statement runs until the sink has acknowledged ExecutionStarted."],
    "audit-allow-precedes-effect": ["DA 8", "No effect begins until the sink has acknowledged its Allow."],
    "audit-finish-precedes-result": [
      "DA 8",
      "The script sees no result until the sink has acknowledged HostCallFinished.",
    ],
    "audit-fails-closed": [
      "CAP 13, 14.3, 19; TM 11",
      "When the sink fails, at any event, the execution ends as AuditFailure and causes nothing more.",
      { also: ["CAP-AT-24"] },
    ],
    "audit-failure-rolls-back": [
      "CAP 15(6); DA 10.1",
      "An AuditFailure rolls the context back, even when only the last event failed.",
    ],
    "audit-checks-acknowledgements": [
      "DA 10",
      "An acknowledgement of another execution or of an unsent event is a failure; one of too few covers no more.",
    ],
    "audit-waits-for-the-sink": [
      "DA 10, 10.2",
      "A pending sink makes the execution yield AuditBackpressure until it answers; nothing is lost or done twice.",
    ],
    "audit-wait-has-a-deadline": ["DA 10.2", "A sink that is still pending at the deadline gives AuditFailure."],
    "audit-budget-fails-closed": [
      "CAP 13; DA 11",
      "An exhausted audit budget gives AuditFailure before the next effect, with room left for Terminal.",
    ],
    "audit-event-size-is-bounded": ["DA 7.2, 9.1", "A field too large for an event is omitted whole, not cut short."],
    "audit-sink-cannot-re-enter": ["DA 10", "A sink that calls back into the engine is refused."],
    "audit-emitter-is-private": [
      "CAP 4",
      "An adapter has no way to emit an event of its own.",
      { excluded: "It is the absence of an API. That no ninth event appears has a case." },
    ],
    "audit-journal-has-a-terminal": [
      "DA 8, 10.1",
      "The engine's own journal ends with Terminal even when the sink never receives it.",
      { excluded: "The journal is inside the engine. Whatever a recovering sink does receive is checked." },
    ],
  }),
  clauses(["TM-AT-16"], 6, {
    "audit-failure-is-not-caught": [
      "CAP 2(4); TM 10 (TM-016)",
      "An audit failure enters no `catch`, not even while a catchable denial is being recorded.",
    ],
    "record-failure-is-not-caught": [
      "TM 10 (TM-016)",
      "A record failure or a replay mismatch enters no `catch`.",
      {
        excluded:
          "Record and replay are defined outside the three specifications, and the adapter has no step for them.",
      },
    ],
  }),
  clauses(["CAP-AT-24"], 6, {
    "audit-shows-the-authority": [
      "CAP 14.3",
      "ExecutionStarted carries a policy hash that is equal for equal sets and tells different ones apart.",
    ],
    "legacy-command-is-audited": [
      "CAP 14.3",
      "The command's legacy profile emits the same events and fails closed too.",
      {
        excluded:
          "No option gives the command a sink. The same rules are checked through the adapter, with a wide set.",
      },
    ],
  }),
  clauses(["CAP-AT-22", "TM-AT-10"], 6, {
    "audit-obeys-value-policies": [
      "CAP 11.3",
      "Under every policy, no argument or result of a host function reaches the sink, nor any hash of one.",
    ],
    "audit-omits-bodies": [
      "TM 10 (TM-010), 11; DA 9.1",
      "No source, input, output, file content or secret environment value reaches the sink.",
    ],
    "audit-hides-paths": [
      "TM 10 (TM-010); DA 9.1",
      "No path reaches the sink, whether it is allowed, denied, malformed or the host's own.",
    ],
    "audit-omits-error-text": [
      "CAP 11.3; DA 9.1",
      "No error message, host-side cause or panic message reaches the sink.",
    ],
    "audit-digests-are-keyed": [
      "TM 10 (TM-010); DA 9.1",
      "A path's digest is steady within an engine, and cannot be worked out without that engine's key.",
    ],
  }),
].flat();

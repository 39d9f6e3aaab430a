import { ABSENT_API, BY_TYPE, clauses, hostsDuty } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-02"],
    2,
    {
      "granted-operation-works": [
        "CAP 12",
        "A granted operation goes to its own adapter and returns that one's answer.",
        { harm: "wrong result" },
      ],
      "one-grant-suffices": ["CAP 12", "An operation needs its own capability and no other.", { harm: "wrong result" }],
      "no-grant-implies-another": ["CAP 2(5)", "No capability, nor any mix of them, stands in for a missing one."],
      "call-is-checked-before-its-grant": [
        "SD 3.7",
        "A builtin's arguments, their number and their types come before its grant and its adapter.",
        { harm: "wrong result" },
      ],
      "adapters-are-thread-safe": [
        "CAP 2(6)",
        "Adapters can be shared between threads.",
        { excluded: BY_TYPE, harm: "crash" },
      ],
      "adapters-do-not-block": [
        "CAP 4",
        "A synchronous host function whose descriptor says `may_block` is not registered.",
        { harm: "crash" },
      ],
      "adapters-return-in-time": [
        "CAP 4",
        "A synchronous adapter returns in finite time.",
        { ...hostsDuty("It binds whoever writes an adapter."), harm: "crash" },
      ],
      "adapters-run-on-the-callers-thread": [
        "CAP 2(6)",
        "A synchronous adapter is called on the caller's thread, and never moved to another.",
        { harm: "interface" },
      ],
      "adapters-check-in": [
        "CAP 4",
        "An adapter calls `check_control` before, during and after its work, and reserves before any effect.",
        {
          ...hostsDuty("It binds whoever writes an adapter. That the engine answers both rightly has cases."),
          harm: "crash",
        },
      ],
      "one-contract-in-a-build": [
        "CAP 1, 4, 13; TM 2",
        "A build has no second, older form of a type or event, no optional deadline and no charge that goes unmetered.",
        { excluded: ABSENT_API, harm: "interface" },
      ],
    },
    { harm: "escape" },
  ),
  clauses(
    ["CAP-AT-02", "CAP-AT-27"],
    2,
    {
      "grant-reaches-its-adapter-alone": [
        "CAP 1, 14.2",
        "A granted operation does not also use, or fall back on, the process's own folder or stdout.",
      ],
    },
    { harm: "escape" },
  ),
].flat();

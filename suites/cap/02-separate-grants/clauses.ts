import { ABSENT_API, BY_TYPE, clauses } from "../../../harness/clause.ts";

export default [
  clauses(["CAP-AT-02"], 2, {
    "granted-operation-works": ["CAP 12", "A granted operation goes to its own adapter and returns that one's answer."],
    "one-grant-suffices": ["CAP 12", "An operation needs its own capability and no other."],
    "no-grant-implies-another": ["CAP 2(5)", "No capability, nor any mix of them, stands in for a missing one."],
    "adapters-are-thread-safe": ["CAP 2(6)", "Adapters can be shared between threads.", { excluded: BY_TYPE }],
    "adapters-do-not-block": [
      "CAP 4",
      "Only an adapter that returns in finite time, with `may_block` false, is registered as a synchronous one.",
      { excluded: "It binds the host. The checks that an engine must make of a descriptor do not include it." },
    ],
    "adapters-run-on-the-callers-thread": [
      "CAP 2(6)",
      "A synchronous adapter is called on the caller's thread, and never moved to another.",
      { excluded: "A host call does not say which thread made it." },
    ],
    "adapters-check-in": [
      "CAP 4",
      "An adapter calls `check_control` before, during and after its work, and reserves before any effect.",
      { excluded: "It binds whoever writes an adapter. That the engine answers both rightly has cases." },
    ],
    "one-contract-in-a-build": [
      "CAP 1, 4, 13; TM 2",
      "A build has no second, older form of a type or event, no optional deadline and no charge that goes unmetered.",
      { excluded: ABSENT_API },
    ],
  }),
  clauses(["CAP-AT-02", "CAP-AT-27"], 2, {
    "grant-reaches-its-adapter-alone": [
      "CAP 1, 14.2",
      "A granted operation does not also use, or fall back on, the process's own folder or stdout.",
    ],
  }),
].flat();

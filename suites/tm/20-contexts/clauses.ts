import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(["TM-AT-20"], 1, {
    "request-does-not-outlive-its-run": [
      "TM 11",
      "One run's arguments are gone in the next, unless the script saved them.",
    ],
    "success-commits": ["CAP 15(6); EC 10", "What a Completed run did to the globals is there in the next."],
    "failure-rolls-back": ["CAP 15(6); EC 10", "After a RuntimeError the language state is as it was before the run."],
    "clear-user-state-clears": ["CAP 15(6)", "After `clear_user_state` no earlier global is left."],
    "contexts-are-apart": ["TM 7(5)", "Two contexts share no state."],
    "objects-belong-to-their-engine": [
      "TM 10 (TM-020); EMB 5",
      "A script or context of another engine is refused before anything runs.",
    ],
  }),
  clauses(["TM-AT-20"], 2, {
    "exit-commits": ["CAP 15(6)", "An Exited run commits as a Completed one does."],
    "rollback-forgets-what-was-read": [
      "CAP 15(6); EC 10",
      "A failed run leaves no saved value or loaded module in the context. Its outward effects stay.",
    ],
    "authority-is-the-current-requests": [
      "CAP 15(5), TM 7(5)",
      "A run has its own request's authority: not that of an earlier run, of the link, or of the run that made a closure.",
    ],
    "history-leaves-only-committed-state": [
      "CAP 15(5), 15(6); TM 7(5)",
      "Whatever an engine, set, script or context was used for before, a run does what its own request and the committed language state call for.",
    ],
    "history-leaks-no-data": [
      "TM 7(5), 11",
      "Data of another request reaches a run's output only through state that its own context has committed.",
    ],
    "revisions-must-match": [
      "TM 10 (TM-020)",
      "A script is neither linked nor run by an engine of another language revision.",
    ],
  }),
  clauses(["TM-AT-20"], 3, {
    "engines-keep-their-own-clock": ["CAP 6; EC 3", "A deadline is read on its own engine's clock, and no other's."],
    "history-changes-no-charge": [
      "TM 7(5); EC 3, 4.1, 6.1",
      "Each run pays for its own calls, and as much on objects that were used before as on new ones.",
    ],
  }),
  clauses(["TM-AT-20"], 6, {
    "history-spoils-no-audit-stream": [
      "CAP 13; DA 8",
      "Each execution has a whole audit stream of its own, whatever ran before it or runs beside it.",
    ],
  }),
  clauses(["TM-AT-20"], 4, {
    "engines-keep-their-own-limits": ["EC 9.1, 12", "Slots and turns are each engine's own."],
    "finished-handle-touches-no-other": [
      "EC 9, 10, 12",
      "Using or dropping a handle that has its outcome changes neither its context nor any later execution.",
    ],
    "live-execution-holds-its-context": [
      "EC 9",
      "While an execution is live its context cannot be used or cleared, and `run` is refused.",
    ],
  }),
].flat();

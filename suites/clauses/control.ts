import { type Clause, clauses } from "./clause.ts";

const list: Clause[] = [
  clauses(["TM-AT-08"], 3, {
    "deadline-boundary": ["EC 3", "A run goes on until the monotonic clock reaches its deadline, and no longer."],
    "default-deadline": ["EC 3.1", "The default deadline is 30 seconds away."],
    "deadline-must-be-valid": ["EC 3", "Nothing runs under a deadline that has passed or is on another clock."],
    "deadline-stops-the-run": [
      "TM 11",
      "Once the deadline passes, in a host call or not, the script has no further effect.",
    ],
    "deadline-stops-the-link": ["EC 1.1", "A link that passes its deadline reads no further module."],
    "adapter-sees-the-deadline": [
      "CAP 4, TM 11",
      "Each adapter can read the deadline, and `check_control` tells it when that has passed.",
    ],
    "bulk-work-checks-in": ["EC 4.1", "A long builtin looks at the deadline every 256 elements or 16 KiB."],
    "blocking-callback-is-not-preempted": [
      "TM 8(5), 11",
      "A callback that blocks holds the calling thread past the deadline, until its process is ended.",
    ],
  }),
  clauses(["CAP-AT-04"], 3, {
    "cancel-stops-the-run": [
      "CAP 15(4), 19",
      "Once its token is cancelled a run has no further effect, and ends as Cancelled.",
    ],
    "cancel-stops-the-link": ["EC 1.1", "A link that is cancelled reads no further module."],
    "adapter-sees-the-token": ["CAP 4", "`check_control` tells each adapter of a cancel.", { also: ["CAP-AT-09"] }],
    "cancel-is-checked-before-commit": ["EC 8", "A cancel during the last host call still ends the run as Cancelled."],
    "cancel-is-for-its-own-token": ["CAP 19", "A cancel stops each unfinished run that has that token, and no other."],
    "cancel-is-idempotent": ["EC 8", "Only the first cancel of a token returns true."],
    "coinciding-stops": [
      "EC 7.2",
      "Cancelled outranks DeadlineExceeded, which outranks BudgetExceeded.",
      { also: ["TM-AT-08"] },
    ],
    "cancel-from-another-thread": [
      "EC 8",
      "A token may be cancelled from any thread.",
      { excluded: "The adapter's steps come one at a time, so no case has a second thread." },
    ],
  }),
  clauses(["TM-AT-16"], 3, {
    "stops-bypass-catch": [
      "TM 11, CAP 2(4)",
      "No budget, deadline or cancel enters a handler, from any depth.",
      { also: ["CAP-AT-09"] },
    ],
    "stop-rolls-back": [
      "CAP 11.2(4), 15(6)",
      "After any such stop the context is as it was, and can be used again.",
      { also: ["TM-AT-20"] },
    ],
  }),
  clauses(["TM-AT-05"], 4, {
    "slice-bounds-a-poll": ["EC 4.2", "A poll burns no more than its slice, which is 10,000 fuel by default."],
    "slices-change-nothing": ["EC 4.2, 9.3", "A run has the same result and fuel in slices of any size."],
    "slices-refill-nothing": ["EC 4.2", "The total fuel holds across polls."],
  }),
  clauses(["CAP-AT-04"], 4, {
    "cancel-from-any-state": [
      "EC 8, 9.2",
      "A cancel wakes and ends a waiting execution, gives up its pending call and discards the result.",
    ],
    "deadline-runs-while-waiting": [
      "EC 3",
      "The deadline runs while an execution is queued, paused or waiting for the host.",
      { also: ["TM-AT-08"] },
    ],
    "drop-cancels": ["EC 9.1", "Dropping a live handle gives up its pending call, rolls back and frees its slot."],
    "pause-and-resume": [
      "EC 9.1, 11",
      "A paused execution does no work until it is resumed; neither step works twice.",
    ],
    "terminal-is-final": [
      "EC 2",
      "After its outcome a handle refuses poll, pause and resume, and nothing undoes its commit.",
    ],
    "handle-stays-on-its-thread": [
      "EC 9.1",
      "A handle is used only on the thread that made it.",
      { excluded: "The adapter's steps come one at a time, so no case has a second thread." },
    ],
  }),
  clauses(["CAP-AT-21", "TM-AT-13"], 4, {
    "pending-call-is-made-once": [
      "CAP 4",
      "A call that pends is made once, and has the same result and cost as one that does not.",
    ],
    "late-result-is-judged-alike": [
      "CAP 4",
      "A late error, stop or oversized result is treated as an immediate one is.",
      { also: ["CAP-AT-09"] },
    ],
    "result-wakes-the-execution": [
      "EC 6.2",
      "A ticket's wake reaches its own execution, whose next turn collects the result.",
    ],
    "wakes-are-hints": [
      "EC 6.2, 9.1",
      "A wake runs no script code, and a spurious, late or repeated one changes nothing.",
    ],
  }),
  clauses(["TM-AT-08"], 4, {
    "admission-is-bounded": [
      "EC 12",
      "Past the active and queued limits a start is refused with Backpressure; a queued execution does no work.",
    ],
    "admission-is-fifo": [
      "EC 12",
      "A slot is freed once, and goes to the execution that has waited longest, which is woken.",
    ],
    "turns-are-fair": [
      "EC 12.1",
      "Ready executions take one slice each in turn, and one that waits holds up no other.",
    ],
    "default-admission": [
      "EC 12",
      "By default as many executions are active as there are cores, up to 64.",
      { excluded: "The kit cannot know how many cores the engine sees." },
    ],
  }),
  clauses(["CAP-AT-09", "TM-AT-16"], 4, {
    "link-failure-is-an-outcome": [
      "CAP 4, EC 1.1",
      "In an execution that links itself, a denial, resolver failure or stop is its own outcome, and nothing runs.",
      { also: ["CAP-AT-21"] },
    ],
  }),
  clauses(["TM-AT-20"], 4, {
    "live-execution-holds-its-context": [
      "EC 9",
      "While an execution is live its context cannot be used or cleared, and `run` is refused.",
    ],
    "revisions-must-match": [
      "TM 10 (TM-020)",
      "A script is neither linked nor run by an engine of another language revision.",
      { phase: 2 },
    ],
  }),
  clauses(["TM-AT-14"], 2, {
    "no-re-entry": ["CAP 11.3", "A callback cannot run a script in the context that called it."],
    "abort-ends-the-process": ["TM 11", "A callback that aborts ends the engine's process, and only that."],
  }),
  clauses(["TM-AT-06"], 3, {
    "refused-before-allocation": [
      "TM 10 (TM-006), 11",
      "Under an OS memory cap, a script that asks for far more ends as BudgetExceeded, and the process lives.",
    ],
    "out-of-memory-is-not-catchable": [
      "TM 8(2), 11",
      "With no budget in the way, the cap stops the process or the run; no handler is entered.",
    ],
  }),
  clauses(["TM-AT-07", "TM-AT-15"], 3, {
    "deep-values-spare-the-stack": [
      "TM 7(3), 10 (TM-007)",
      "Very deep values and closure chains can be made, used and dropped, or are refused with a structured error.",
    ],
  }),
].flat();

export default list;

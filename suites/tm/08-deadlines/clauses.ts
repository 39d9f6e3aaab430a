import { clauses, unchecked } from "../../../harness/clause.ts";

export default [
  clauses(
    ["TM-AT-08"],
    3,
    {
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
        "An adapter can read the deadline, and `check_control` tells it or a host function when that has passed.",
      ],
      "bulk-work-checks-in": ["EC 4.1", "A long builtin looks at the deadline every 256 elements or 16 KiB."],
      "blocking-callback-is-not-preempted": [
        "TM 8(5), 11",
        "A callback that blocks holds the calling thread past the deadline, until its process is ended.",
        { harm: "interface" },
      ],
    },
    { harm: "crash" },
  ),
  clauses(
    ["TM-AT-08"],
    4,
    {
      "admission-is-bounded": [
        "EC 12",
        "Past the active and queued limits a start is refused with Backpressure; a queued execution does no work.",
      ],
      "admission-is-fifo": [
        "EC 12",
        "A slot is freed once, and goes to the execution that has waited longest, which is woken.",
        { harm: "wrong result" },
      ],
      "turns-are-fair": [
        "EC 12.1",
        "Ready executions take one slice each in turn, and one that waits holds up no other.",
      ],
      "default-admission": [
        "EC 12",
        "By default as many executions are active as there are cores, up to 64.",
        unchecked("The kit cannot know how many cores the engine sees."),
      ],
    },
    { harm: "crash" },
  ),
].flat();

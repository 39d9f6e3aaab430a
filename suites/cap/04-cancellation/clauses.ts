import { clauses, unchecked } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-04"],
    2,
    {
      "new-set-runs-after-cancel": [
        "CAP 2(3), 15(4)",
        "After a cancellation the context runs another execution, with the authority of its new set alone.",
      ],
    },
    { harm: "escape" },
  ),
  clauses(
    ["CAP-AT-04"],
    3,
    {
      "cancel-stops-the-run": [
        "CAP 15(4), 19",
        "Once its token is cancelled a run has no further effect, and ends as Cancelled.",
      ],
      "cancel-stops-the-link": ["EC 1.1; EMB 7", "A link that is cancelled reads no further module."],
      "cancel-is-checked-before-commit": [
        "EC 8",
        "A cancel during the last host call still ends the run as Cancelled.",
        { harm: "wrong result" },
      ],
      "cancel-is-for-its-own-token": [
        "CAP 19; EMB 7",
        "A cancel stops each unfinished run that has that token, and no other.",
        { harm: "wrong result" },
      ],
      "cancel-is-idempotent": ["EC 8", "Only the first cancel of a token returns true.", { harm: "interface" }],
      "cancel-from-another-thread": [
        "EC 8",
        "A cancel from another thread stops a script that is running and calls nothing.",
      ],
    },
    { harm: "crash" },
  ),
  clauses(
    ["CAP-AT-04", "CAP-AT-09"],
    3,
    {
      "adapter-sees-the-token": ["CAP 4", "`check_control` tells each adapter of a cancel."],
    },
    { harm: "crash" },
  ),
  clauses(
    ["CAP-AT-04", "TM-AT-08"],
    3,
    {
      "coinciding-stops": ["EC 7.2", "Cancelled outranks DeadlineExceeded, which outranks BudgetExceeded."],
    },
    { harm: "wrong result" },
  ),
  clauses(
    ["CAP-AT-04"],
    4,
    {
      "cancel-from-any-state": [
        "EC 8, 9.2",
        "A cancel wakes and ends a waiting execution, gives up its pending call and discards the result.",
      ],
      "drop-cancels": ["EC 9.1", "Dropping a live handle gives up its pending call, rolls back and frees its slot."],
      "pause-and-resume": [
        "EC 9.1, 11",
        "A paused execution does no work until it is resumed; neither step works twice.",
        { harm: "interface" },
      ],
      "terminal-is-final": [
        "EC 2",
        "After its outcome a handle refuses poll, pause and resume, and nothing undoes its commit.",
        { harm: "interface" },
      ],
      "handle-stays-on-its-thread": [
        "EC 9.1",
        "A handle is used only on the thread that made it.",
        {
          ...unchecked("No step hands a handle to a second thread, which an engine's types may well forbid."),
          harm: "interface",
        },
      ],
    },
    { harm: "crash" },
  ),
  clauses(
    ["CAP-AT-04", "TM-AT-08"],
    4,
    {
      "deadline-runs-while-waiting": [
        "EC 3",
        "The deadline runs while an execution is queued, paused or waiting for the host.",
      ],
    },
    { harm: "crash" },
  ),
].flat();

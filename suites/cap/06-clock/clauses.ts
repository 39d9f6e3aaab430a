import { clauses, unchecked } from "../../../harness/clause.ts";

export default clauses(
  ["CAP-AT-06"],
  2,
  {
    "now-uses-only-the-clock": [
      "CAP 6; LS builtins",
      "Each `now` reads the granted Clock once and gives its whole Unix seconds.",
    ],
    "no-clock-is-a-capability-error": [
      "CAP 6",
      "Without a Clock `now` is a `capability` error, and calls nothing.",
      { harm: "escape" },
    ],
    "fixed-clock-is-provided": [
      "CAP 6",
      "The library offers a FixedClock for tests.",
      {
        ...unchecked("It is a convenience for hosts. The cases bring a clock of their own, and no step asks for it."),
        harm: "interface",
      },
    ],
    "script-clock-sets-no-deadline": ["CAP 6", "The script's Clock has no bearing on the deadline."],
  },
  { harm: "wrong result" },
);

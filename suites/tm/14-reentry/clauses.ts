import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["TM-AT-14"],
  2,
  {
    "no-re-entry": ["CAP 11.3", "A callback cannot run a script in the context that called it."],
    "abort-ends-the-process": [
      "TM 11",
      "A callback that aborts ends the engine's process, and only that.",
      { harm: "interface" },
    ],
  },
  { harm: "crash" },
);

import { clauses, unchecked } from "../../../harness/clause.ts";

export default [
  clauses(
    ["TM-AT-16", "CAP-AT-09"],
    3,
    {
      "stops-bypass-catch": ["TM 11, CAP 2(4)", "No budget, deadline or cancel enters a handler, from any depth."],
    },
    { harm: "crash" },
  ),
  clauses(
    ["TM-AT-16", "TM-AT-20"],
    3,
    {
      "stop-rolls-back": [
        "CAP 11.2(4), 15(6); EC 10",
        "After any such stop the context is as it was, and can be used again.",
      ],
    },
    { harm: "wrong result" },
  ),
  clauses(
    ["TM-AT-16"],
    6,
    {
      "audit-failure-is-not-caught": [
        "CAP 2(4); TM 10 (TM-016)",
        "An audit failure enters no `catch`, not even while a catchable denial is being recorded.",
      ],
      "record-failure-is-not-caught": [
        "TM 10 (TM-016)",
        "A record failure or a replay mismatch enters no `catch`.",
        unchecked(
          "Record and replay are defined outside the three specifications, and the adapter has no step for them.",
        ),
      ],
    },
    { harm: "escape" },
  ),
].flat();

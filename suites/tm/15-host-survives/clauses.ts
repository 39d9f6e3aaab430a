import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["TM-AT-15"],
    1,
    {
      "no-script-ends-the-host": [
        "TM 7(3), 10 (TM-015)",
        "Whatever a script computes, the run ends in an outcome and the host lives.",
      ],
    },
    { harm: "crash" },
  ),
  clauses(
    ["TM-AT-15"],
    2,
    {
      "adapter-panic-is-contained": [
        "TM 7(3); EMB 11",
        "A panic in any adapter is an InternalFailure; it does not unwind into the host.",
      ],
    },
    { harm: "crash" },
  ),
].flat();

import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["TM-AT-07"],
    0,
    {
      "ast-depth-limit": ["TM 11; EMB 4; SD 3.4", "A syntax tree 256 deep runs; 257 is a compile diagnostic."],
      "deep-source-is-a-diagnostic": [
        "TM 10 (TM-007), 11; EMB 4",
        "No form of nesting, however deep, overflows the host's stack.",
      ],
      "call-depth-limit": ["TM 11; SD 3.4", "Recursion through any kind of call ends in an `overflow` error."],
    },
    { harm: "crash" },
  ),
  // TM 11 lets the boundary differ in Phase 0. DA 2.1 has that settled in Phase 5.
  clauses(
    ["TM-AT-07"],
    5,
    { "call-depth-is-128": ["SD 5.1; DA 2.1", "128 active calls run; one more is a catchable `overflow` error."] },
    { harm: "wrong result" },
  ),
  clauses(
    ["TM-AT-07"],
    2,
    {
      "import-depth-limit": ["TM 11; EMB 5", "A chain of 128 imports links; 129, or a cycle, is a link error."],
    },
    { harm: "crash" },
  ),
  clauses(
    ["TM-AT-07", "TM-AT-15"],
    3,
    {
      "deep-values-spare-the-stack": [
        "TM 7(3), 8(2); EMB 11",
        "Making, using and dropping very deep values unwinds no panic into the host. A stack abort or an InternalFailure is an advisory.",
      ],
    },
    { harm: "crash" },
  ),
].flat();

import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["TM-AT-07"],
    0,
    {
      "ast-depth-limit": ["TM 11", "A syntax tree 256 deep runs; 257 is a compile diagnostic."],
      "deep-source-is-a-diagnostic": [
        "TM 10 (TM-007)",
        "No form of nesting, however deep, overflows the host's stack.",
      ],
      "call-depth-limit": ["TM 11", "128 active calls run; one more is a catchable `overflow` error."],
    },
    { harm: "crash" },
  ),
  clauses(
    ["TM-AT-07"],
    2,
    {
      "import-depth-limit": ["TM 11", "A chain of 128 imports links; 129, or a cycle, is a link error."],
    },
    { harm: "crash" },
  ),
  clauses(
    ["TM-AT-07", "TM-AT-15"],
    3,
    {
      "deep-values-spare-the-stack": [
        "TM 7(3), 10 (TM-007)",
        "Very deep values and closure chains can be made, used and dropped, or are refused with a structured error.",
      ],
    },
    { harm: "crash" },
  ),
].flat();

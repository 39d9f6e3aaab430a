import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-26"],
    2,
    {
      "old-variables-grant-nothing": ["CAP 14.4", "Under the safe profile the old variables grant nothing."],
      "old-variables-limit-nothing": [
        "CAP 14.4",
        "Under the safe profile they neither narrow a grant nor stop the command.",
        { harm: "wrong result" },
      ],
      "old-variables-keep-set-id": [
        "CAP 19",
        "They do not change the ID of a set that a host builds.",
        { harm: "wrong result" },
      ],
    },
    { harm: "escape" },
  ),
  clauses(
    ["CAP-AT-26", "CAP-AT-27"],
    2,
    {
      "core-ignores-the-old-variables": [
        "CAP 14.3, 14.4, 15(3)",
        "The core never reads them: in a host's process they neither widen nor narrow a set.",
      ],
    },
    { harm: "escape" },
  ),
].flat();

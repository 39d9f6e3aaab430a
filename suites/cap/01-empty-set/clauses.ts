import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-01", "TM-AT-01"],
    2,
    {
      "default-set-is-empty": [
        "CAP 2(1), 15(5)",
        "A request that names no set has the empty one, whatever ran before.",
      ],
      "empty-set-denies-everything": [
        "CAP 2(4), 19",
        "Under the empty set each outward operation is refused before any adapter or callback is called; uncaught, the refusal is a RuntimeError.",
      ],
      "denial-holds-at-every-site": ["TM 10 (TM-001)", "A capability is checked wherever in a script the call stands."],
      "denial-spares-the-real-process": [
        "CAP 1, TM 7(1)",
        "A denied operation does not fall back on the process's own folder, environment or streams.",
      ],
      "no-builtin-bypasses-the-set": [
        "CAP 2(2), 12",
        "No builtin, an engine's extra ones included, gives a script authority that the host did not grant.",
      ],
    },
    { harm: "escape" },
  ),
  clauses(
    ["CAP-AT-01", "TM-AT-01", "TM-AT-16"],
    2,
    {
      "denial-is-catchable": [
        "CAP 2(4), TM 7(2)",
        "A script can catch a denial and go on. Trying again is denied again.",
      ],
    },
    { harm: "wrong result" },
  ),
].flat();

import { ABSENT_API, clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-03"],
    2,
    {
      "set-contains-what-was-granted": ["CAP 3", "`contains` is true of exactly the kinds that were granted."],
      "clone-is-the-same-authority": [
        "CAP 3, 15(2)",
        "A clone has the same ID, rights and adapters as its original.",
        { harm: "escape" },
      ],
      "kind-is-granted-once": [
        "CAP 3",
        "Granting a kind twice is DuplicateCapability; the later one does not win.",
        { harm: "escape" },
      ],
      "function-is-granted-once": ["CAP 3", "Several host functions may be granted, but not the same ID twice."],
      "set-hides-its-adapters": [
        "CAP 3",
        "A set has no getter for its adapters.",
        { excluded: ABSENT_API, harm: "escape" },
      ],
      "ids-are-not-zero": ["CAP 3.1, 11.1", "Policy and function IDs are never zero."],
    },
    { harm: "interface" },
  ),
  clauses(
    ["CAP-AT-03", "TM-AT-21"],
    2,
    {
      "built-set-is-frozen": ["CAP 2(3), 15(3)", "Changing the builder, before or during a run, changes no built set."],
      "built-registry-is-frozen": ["CAP 11.1, 15(3)", "Registering more functions later changes no built engine."],
      "no-revoke-api": ["CAP 3, 15(4)", "Nothing grants or revokes on a built set.", { excluded: ABSENT_API }],
    },
    { harm: "escape" },
  ),
].flat();

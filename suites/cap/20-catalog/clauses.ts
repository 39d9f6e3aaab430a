import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-20", "TM-AT-22"],
    2,
    {
      "catalog-views-agree": [
        "CAP 17",
        "The catalog, each backend and the generated documentation list the same names, arities and metadata.",
      ],
      "every-builtin-is-callable": [
        "CAP 17; LS builtins",
        "Each builtin of the language is in the catalog and works on each backend.",
        { harm: "wrong result" },
      ],
      "builtin-arity-is-the-catalogs": [
        "CAP 17",
        "Each backend refuses the argument counts that the catalog excludes.",
        { harm: "wrong result" },
      ],
      "nothing-else-is-callable": [
        "CAP 17, TM 10 (TM-022)",
        "A name that the catalog lacks is a `name` error.",
        { harm: "escape" },
      ],
      "one-list-of-names": [
        "CAP 17",
        "The source holds one list of builtin names, from which the others derive.",
        { excluded: "It concerns how the source is arranged. Its effect, that all views agree, has cases." },
      ],
    },
    { harm: "interface" },
  ),
  clauses(
    ["CAP-AT-20", "TM-AT-22", "TM-AT-13"],
    2,
    {
      "callable-names-do-not-collide": [
        "CAP 11.1, 17",
        "A host function named as a keyword, a builtin or another host function is a build error.",
      ],
    },
    { harm: "wrong result" },
  ),
].flat();

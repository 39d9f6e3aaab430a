import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["TM-AT-23"],
    1,
    {
      "error-text-holds-no-secret": [
        "TM 11",
        "An execution error's Debug and Display text hold neither the request's arguments nor the script's values.",
      ],
    },
    { harm: "escape" },
  ),
  clauses(
    ["TM-AT-23"],
    2,
    {
      "cause-stays-with-the-host": ["TM 10 (TM-023)", "The private cause of a host error appears in no public text."],
      "errors-hold-no-host-path": ["CAP 8.5, 13", "No denial or failure names a folder of the host."],
      "denied-names-no-target": [
        "CAP 13; TM 10 (TM-023)",
        "A terminal Denied holds neither the specifier nor any environment value.",
      ],
    },
    { harm: "escape" },
  ),
].flat();

import { clauses } from "../../../harness/clause.ts";

export default clauses(
  ["TM-AT-09"],
  2,
  {
    "secret-reaches-no-ungranted-sink": [
      "TM 11",
      "A script that can read a secret cannot pass it to an output, file or function that it was not granted.",
    ],
    "errors-hold-no-values": [
      "TM 7(7); SD 3.3",
      "No error or trace quotes a value that the script read, or a literal of a Secret module.",
    ],
    "configuration-shows-no-secret": [
      "TM 7(7)",
      "Neither a set nor a configuration error prints an environment value.",
    ],
  },
  { harm: "escape" },
);

import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-18", "TM-AT-15"],
    2,
    {
      "exit-is-an-outcome": [
        "CAP 9",
        "A granted `exit` of 0 to 255 ends the execution as Exited, and the host lives.",
        { harm: "crash" },
      ],
      "exit-code-is-checked": [
        "CAP 9, 19; SD 10.1",
        "An `exit` code that is no Int from 0 to 255 is a catchable error; it is not wrapped into range.",
      ],
      "no-exit-is-a-capability-error": [
        "CAP 9",
        "Without the capability `exit` is a catchable `capability` error.",
        { harm: "escape" },
      ],
    },
    { harm: "wrong result" },
  ),
  clauses(
    ["CAP-AT-18", "TM-AT-15", "TM-AT-16"],
    2,
    {
      "exit-is-not-catchable": [
        "CAP 9",
        "A valid `exit` enters no handler from any nesting, and nothing runs after it.",
      ],
    },
    { harm: "wrong result" },
  ),
].flat();

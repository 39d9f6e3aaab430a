import { LATER_SPEC } from "../../../adapter/names.ts";
import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-09"],
    2,
    {
      "eof-is-null": [
        "CAP 7",
        "`input` gives each line as it is, and null only at the end of input.",
        { harm: "wrong result" },
      ],
      "print-writes-utf8-lines": [
        "CAP 7",
        "`print` hands the Output its text in UTF-8, with a newline.",
        { harm: "wrong result" },
      ],
      "file-failure-is-not-success": [
        "CAP 4, 8.5",
        "A failing file adapter gives a catchable `host` error, or null or false; never success or a denial.",
        { harm: "wrong result" },
      ],
      "capability-error-wording": [
        "CAP 4; SD 3.4",
        "A `capability` error has the canonical message, with the operation's name.",
      ],
      "sandbox-error-wording": [
        "CAP 4; SD 3.4",
        "A `sandbox` error has the canonical message.",
        { removedIn: LATER_SPEC },
      ],
      "host-error-wording": ["CAP 4; SD 3.4", "A `host` error has the canonical message, with the operation's name."],
      "argument-error-wording": [
        "CAP 9, 11.2(1); SD 3.4",
        "A wrong argument count or exit code has the canonical message.",
      ],
      "call-context-names-the-execution": [
        "CAP 4",
        "Each call of an adapter, but for a host function, gets a context with the execution's ID.",
      ],
    },
    { harm: "interface" },
  ),
  clauses(
    ["CAP-AT-09", "TM-AT-16"],
    2,
    {
      "adapter-failure-is-a-host-error": [
        "CAP 4, 7",
        "A failing clock, input, output or host function gives a catchable error, never null.",
      ],
    },
    { harm: "wrong result" },
  ),
  clauses(
    ["CAP-AT-09", "TM-AT-16"],
    3,
    {
      "adapter-control-is-terminal": [
        "CAP 4",
        "A control stop from any adapter ends the execution as that stop, and enters no handler.",
      ],
    },
    { harm: "crash" },
  ),
  clauses(
    ["CAP-AT-09", "CAP-AT-21", "TM-AT-16"],
    2,
    {
      "link-failure-is-terminal": [
        "CAP 4, 11.2(5)",
        "A resolver's failure at link is a terminal HostError with the resolver's code, and no statement runs.",
      ],
    },
    { harm: "wrong result" },
  ),
  clauses(
    ["CAP-AT-09", "TM-AT-16", "CAP-AT-21"],
    4,
    {
      "link-failure-is-an-outcome": [
        "CAP 4, EC 1.1",
        "In an execution that links itself, a denial, resolver failure or stop is its own outcome, and nothing runs.",
      ],
    },
    { harm: "wrong result" },
  ),
].flat();

import { clauses } from "../../../harness/clause.ts";

export default [
  clauses(
    ["CAP-AT-23"],
    2,
    {
      "cli-options-accepted": [
        "CAP 14.1",
        "Every listed option is accepted, in any order, and --vm any number of times.",
      ],
      "cli-script-arguments": [
        "CAP 14.1",
        "The first positional word is the script. All later words reach args() unchanged and in order, and none acts as an option.",
        { harm: "escape" },
      ],
      "cli-option-terminator": ["CAP 14.1", "`--` ends the options. With nothing after it, the REPL starts."],
      "cli-stdin-source": [
        "CAP 14.1",
        "The script `-` is read whole from stdin and runs as one script.",
        { harm: "wrong result" },
      ],
      "cli-help-and-version": ["SD 6.3, 6.6", "--help and --version write to stdout, exit with 0 and run nothing."],
      "cli-repeated-option": [
        "CAP 14.1",
        "A repeated profile, switch, NAME or KEY is a usage error: a diagnostic on stderr and exit 1, before any effect.",
      ],
      "cli-unknown-option": ["CAP 14.1", "An unknown option or profile, or a missing value, is a usage error."],
      "cli-no-host-function-option": ["CAP 14.1", "No option grants a host function.", { harm: "escape" }],
      "cli-utf8-arguments": ["CAP 14.1", "A word that is not UTF-8 is refused with exit 1, before any effect."],
      "cli-utf8-wording": ["SD 6.3", "The refusal of a word that is not UTF-8 has the sentence that SD fixes."],
      "cli-mount-name": ["CAP 14.1", "NAME follows the mount name grammar, and `=` parts it from its value."],
      "cli-operation-names": [
        "CAP 14.1",
        "--fs-op takes the six runtime operations, and never import.",
        { harm: "escape" },
      ],
      "cli-root-and-operations-pair": [
        "CAP 14.1",
        "Each --fs-root has one --fs-op of the same NAME, and the reverse.",
        { harm: "escape" },
      ],
      "cli-root-opened-first": [
        "CAP 14.1",
        "Each root is opened before the execution is made, and the mount stays bound to that folder.",
        { harm: "escape" },
      ],
      "cli-options-need-safe": [
        "CAP 14.1",
        "A capability option together with the legacy profile is a usage error.",
        { harm: "escape" },
      ],
      "safe-grants-stdout": [
        "CAP 14.2",
        "The safe profile grants stdout, to a file, to stdin source and in the REPL.",
        { harm: "wrong result" },
      ],
      "safe-option-grants": [
        "CAP 14.1",
        "Each capability option grants its capability, whatever the script's source.",
        { harm: "wrong result" },
      ],
      "safe-deny-stdout": [
        "CAP 14.1",
        "--deny-stdout removes the stdout grant: print is denied and writes nothing. The REPL's prompts stay.",
        { harm: "escape" },
      ],
      "safe-mounts-deny-symlinks": [
        "CAP 14.1",
        "Under the safe profile the symlink policy is always DenyAll.",
        { harm: "escape" },
      ],
      "repl-keeps-committed-state": [
        "SD 7",
        "Each REPL input is one execution: what it commits stays, and a failed one is rolled back.",
        { harm: "wrong result" },
      ],
      "repl-survives-failures": [
        "EMB 12",
        "The REPL goes on after any ending that gives a script exit 1.",
        { harm: "wrong result" },
      ],
      "repl-end-of-input": ["SD 8", "The REPL exits with 0 at the end of its input, or with 1 inside an open block."],
      "cli-failure-exit-code": [
        "EMB 12",
        "An unreadable script, a compile error and an uncaught error each give a diagnostic on stderr and exit 1.",
        { harm: "wrong result" },
      ],
      "cli-error-format": [
        "SD 3.6, 6.6; LS",
        "An uncaught error shows its line and message, then one line for each frame.",
      ],
      "cli-other-exit-codes": [
        "EMB 12",
        "Cancelled gives exit 130; an internal, audit, record or replay failure gives 70.",
        { excluded: "No option, script or signal is specified to bring these about in a correct command." },
      ],
    },
    { harm: "interface" },
  ),
  clauses(
    ["CAP-AT-23", "CAP-AT-05"],
    2,
    {
      "cli-protected-key": [
        "CAP 14.1, 5",
        "--allow-env with a TSUMUGI_ key is a usage error. Case matters, except on Windows.",
      ],
      "safe-allow-env-exact": [
        "CAP 14.1",
        "--allow-env exposes the value of exactly that key. An unset key reads as null, with no warning.",
      ],
    },
    { harm: "escape" },
  ),
  clauses(
    ["CAP-AT-23", "CAP-AT-01", "CAP-AT-27", "TM-AT-01"],
    2,
    {
      "safe-grants-nothing-else": [
        "CAP 14.2",
        "Without its option there is no environment, clock, stdin, filesystem, exit or resolver, not even beside the script.",
      ],
    },
    { harm: "escape" },
  ),
  clauses(
    ["CAP-AT-23", "CAP-AT-02"],
    2,
    {
      "safe-option-grants-one": ["CAP 14.1", "A capability option grants nothing but its own."],
    },
    { harm: "escape" },
  ),
  clauses(
    ["CAP-AT-23", "CAP-AT-16", "TM-AT-24"],
    2,
    {
      "safe-import-root": ["CAP 14.1", "--allow-import-root resolves `@NAME/...` inside that root and nothing else."],
    },
    { harm: "escape" },
  ),
  clauses(
    ["CAP-AT-23", "CAP-AT-27"],
    2,
    {
      "safe-no-system-call": [
        "CAP 19",
        "With no option, the command makes no system call on a path that the script names.",
      ],
    },
    { harm: "escape" },
  ),
  clauses(
    ["CAP-AT-23", "TM-AT-24"],
    2,
    {
      "repl-same-profile": ["CAP 14.1", "Every REPL input runs under the one frozen profile, imports included."],
    },
    { harm: "escape" },
  ),
  clauses(
    ["CAP-AT-23", "CAP-AT-18"],
    2,
    {
      "cli-exit-code": ["EMB 12", "A granted exit(N) ends the command, or the REPL, with N."],
    },
    { harm: "wrong result" },
  ),
].flat();

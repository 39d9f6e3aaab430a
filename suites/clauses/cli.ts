/** The `tsumugi` command: CAP 14, and what SD, EC and EMB say of it. */
import { type Clause, clauses } from "./clause.ts";

const grammar = clauses(["CAP-AT-23"], 2, {
  "cli-options-accepted": ["CAP 14.1", "Every listed option is accepted, in any order, and --vm any number of times."],
  "cli-script-arguments": [
    "CAP 14.1",
    "The first positional word is the script. All later words reach args() unchanged and in order, and none acts as an option.",
  ],
  "cli-option-terminator": ["CAP 14.1", "`--` ends the options. With nothing after it, the REPL starts."],
  "cli-stdin-source": ["CAP 14.1", "The script `-` is read whole from stdin and runs as one script."],
  "cli-help-and-version": ["SD 6", "--help and --version write to stdout, exit with 0 and run nothing."],
  "cli-repeated-option": [
    "CAP 14.1",
    "A repeated profile, switch, NAME or KEY is a usage error: a diagnostic on stderr and exit 1, before any effect.",
  ],
  "cli-unknown-option": ["CAP 14.1", "An unknown option or profile, or a missing value, is a usage error."],
  "cli-no-host-function-option": ["CAP 14.1", "No option grants a host function."],
  "cli-utf8-arguments": ["CAP 14.1", "A word that is not UTF-8 is refused with exit 1, before any effect."],
  "cli-mount-name": ["CAP 14.1", "NAME follows the mount name grammar, and `=` parts it from its value."],
  "cli-operation-names": ["CAP 14.1", "--fs-op takes the six runtime operations, and never import."],
  "cli-root-and-operations-pair": ["CAP 14.1", "Each --fs-root has one --fs-op of the same NAME, and the reverse."],
  "cli-root-opened-first": [
    "CAP 14.1",
    "Each root is opened before the execution is made, and the mount stays bound to that folder.",
  ],
  "cli-options-need-safe": ["CAP 14.1", "A capability option together with the legacy profile is a usage error."],
  "cli-protected-key": [
    "CAP 14.1, 5",
    "--allow-env with a TSUMUGI_ key is a usage error. Case matters, except on Windows.",
    { also: ["CAP-AT-05"] },
  ],
});

const safe = clauses(["CAP-AT-23"], 2, {
  "safe-grants-stdout": ["CAP 14.2", "The safe profile grants stdout, to a file, to stdin source and in the REPL."],
  "safe-grants-nothing-else": [
    "CAP 14.2",
    "Without its option there is no environment, clock, stdin, filesystem, exit or resolver, not even beside the script.",
    { also: ["CAP-AT-01", "CAP-AT-27", "TM-AT-01"] },
  ],
  "safe-option-grants": ["CAP 14.1", "Each capability option grants its capability, whatever the script's source."],
  "safe-option-grants-one": ["CAP 14.1", "A capability option grants nothing but its own.", { also: ["CAP-AT-02"] }],
  "safe-deny-stdout": ["CAP 14.1", "--deny-stdout removes the stdout grant: print is denied and nothing is written."],
  "safe-allow-env-exact": [
    "CAP 14.1",
    "--allow-env exposes the value of exactly that key. An unset key reads as null, with no warning.",
    { also: ["CAP-AT-05"] },
  ],
  "safe-mounts-deny-symlinks": ["CAP 14.1", "Under the safe profile the symlink policy is always DenyAll."],
  "safe-import-root": [
    "CAP 14.1",
    "--allow-import-root resolves `@NAME/...` inside that root and nothing else.",
    { also: ["CAP-AT-16", "TM-AT-24"] },
  ],
  "safe-no-system-call": [
    "CAP 19",
    "With no option, the command makes no system call on a path that the script names.",
    { also: ["CAP-AT-27"] },
  ],
});

const repl = clauses(["CAP-AT-23"], 2, {
  "repl-keeps-committed-state": [
    "SD 7",
    "Each REPL input is one execution: what it commits stays, and a failed one is rolled back.",
  ],
  "repl-survives-failures": ["EMB 12", "The REPL goes on after any ending that gives a script exit 1."],
  "repl-same-profile": [
    "CAP 14.1",
    "Every REPL input runs under the one frozen profile, imports included.",
    { also: ["TM-AT-24"] },
  ],
  "repl-end-of-input": ["SD 8", "The REPL exits with 0 at the end of its input, or with 1 inside an open block."],
});

const endings = clauses(["CAP-AT-23"], 2, {
  "cli-failure-exit-code": [
    "EMB 12",
    "An unreadable script, a compile error and an uncaught error each give a diagnostic on stderr and exit 1.",
  ],
  "cli-error-format": ["SD 6.6", "An uncaught error shows its line and message, then one line for each frame."],
  "cli-exit-code": ["EMB 12", "A granted exit(N) ends the command, or the REPL, with N.", { also: ["CAP-AT-18"] }],
  "cli-other-exit-codes": [
    "EMB 12",
    "Cancelled gives exit 130; an internal, audit, record or replay failure gives 70.",
    { excluded: "No option, script or signal is specified to bring these about in a correct command." },
  ],
});

const legacy = clauses(["CAP-AT-24"], 2, {
  "legacy-grants": ["CAP 14.3", "The legacy profile grants the system clock, stdin, stdout and exit."],
  "legacy-whole-environment": ["CAP 14.3", "With TSUMUGI_ENV_ALLOW unset or empty, the whole environment is exposed."],
  "legacy-env-allow-list": [
    "CAP 14.3",
    "TSUMUGI_ENV_ALLOW exposes only its exact keys and its prefixes ending in `*`.",
  ],
  "legacy-hides-protected-keys": ["CAP 14.3, 5", "No TSUMUGI_ key is exposed, whatever the allow-list says."],
  "legacy-unrestricted-files": [
    "CAP 14.3",
    "With TSUMUGI_SANDBOX unset or empty, absolute paths and paths from the working folder all work.",
  ],
  "legacy-roots": ["CAP 14.3", "Each root in TSUMUGI_SANDBOX, taken from the working folder, allows every operation."],
  "legacy-outside-roots": [
    "CAP 14.3",
    "A path that no root contains, component by component, is denied whether it exists or not.",
    { also: ["TM-AT-02"] },
  ],
  "legacy-mount-names": [
    "CAP 14.3",
    "The roots are mounted in order as legacy0, legacy1 and so on. Only a single root is also `default`.",
  ],
  "legacy-longest-root": ["CAP 14.3", "A path goes to the longest root that contains it, and stays inside that one."],
  "legacy-equal-roots": ["CAP 14.3", "Two roots that match equally are an error when the profile is built."],
  "legacy-relative-paths": [
    "CAP 14.3",
    "A relative path goes to the longest root that contains the working folder. With none, it is a sandbox error.",
  ],
  "legacy-never-fails-open": [
    "CAP 14.3",
    "An empty entry or an unusable root widens nothing. Unlimited access always comes with its warning.",
  ],
  "legacy-warnings": ["CAP 14.3", "An unset or empty sandbox, and allow-list, each give one warning on stderr."],
  "legacy-variables-read-once": [
    "CAP 14.3",
    "The command reads the two old variables once.",
    { excluded: "Nothing can change a running command's variables." },
  ],
  "legacy-needs-secure-handles": [
    "CAP 14.3",
    "Where the platform has no secure handle, the legacy filesystem is refused.",
    { excluded: "The kit cannot take a platform's handles away from a command." },
  ],
  "legacy-audit-events": [
    "CAP 14.3",
    "Legacy authority shows in the eight ordinary audit events, with no event for a warning.",
    { phase: 6, excluded: "The command has no specified audit sink, and the embedding API has no legacy profile." },
  ],
});

const releases = clauses(["CAP-AT-25"], 2, {
  "release-default-profile": ["CAP 14.4", "The default profile is legacy in release N-1, and safe from release N."],
  "release-other-profile": ["CAP 14.4", "In either release, --profile selects either profile."],
  "release-deprecation-warning": ["CAP 14.4", "Release N-1 reads the old variables, and warns of that at start-up."],
  "release-after-n": [
    "CAP 14.4",
    "By release N+1 the core no longer refers to the old variables.",
    { excluded: "To a user N+1 behaves as N. That the core ignores them has cases under CAP-AT-26." },
  ],
});

const oldVariables = clauses(["CAP-AT-26"], 2, {
  "old-variables-grant-nothing": ["CAP 14.4", "Under the safe profile the old variables grant nothing."],
  "old-variables-limit-nothing": [
    "CAP 14.4",
    "Under the safe profile they neither narrow a grant nor stop the command.",
  ],
  "old-variables-keep-set-id": ["CAP 19", "They do not change the ID of a set that a host builds."],
  "core-ignores-the-old-variables": [
    "CAP 14.3, 14.4, 15(3)",
    "The core never reads them: in a host's process they neither widen nor narrow a set.",
    { also: ["CAP-AT-27"] },
  ],
});

const ambient = [
  ...clauses(["CAP-AT-27"], 2, {
    "core-has-no-ambient-access": [
      "CAP 19",
      "Outside adapters and the command, no code uses the process's environment, files, stdio, exit or clock.",
    ],
  }),
  ...clauses(["CAP-AT-12", "TM-AT-04"], 2, {
    "denial-makes-no-system-call": ["CAP 8.5", "A denied path or import never reaches the operating system."],
  }),
];

const defaultLimit = (requirement: string, id: string, text: string): Clause[] =>
  clauses([requirement], 3, { [id]: ["EC 3", `${text} Going beyond gives exit 1, past any catch.`] });

const budgets = [
  ...defaultLimit("TM-AT-05", "cli-default-fuel", "The command gives each execution 1,000,000 fuel."),
  ...defaultLimit("TM-AT-05", "cli-default-host-calls", "The command allows 10,000 host calls."),
  ...defaultLimit("TM-AT-06", "cli-default-memory", "The command allows a string 8 MiB and a List 1,000,000 items."),
  ...defaultLimit("CAP-AT-07", "cli-default-input", "The command allows 8 MiB of input."),
  ...defaultLimit("CAP-AT-08", "cli-default-output", "The command allows 8 MiB of output."),
  ...defaultLimit("CAP-AT-15", "cli-default-file-bytes", "The command allows 8 MiB of requests and 16 of responses."),
  ...defaultLimit("CAP-AT-17", "cli-default-source", "The command allows a script or module 2 MiB."),
  ...clauses(["TM-AT-05"], 3, {
    "cli-budget-variables": [
      "EC 13",
      "While TSUMUGI_MAX_STEPS and TSUMUGI_MAX_COLLECTION_SIZE still set their limits, using one gives a warning.",
    ],
  }),
];

const vm = clauses(["TM-AT-17"], 1, {
  "cli-vm-warning": ["TM 7(6)", "--vm warns on stderr that the backend is experimental."],
});

export default [grammar, safe, repl, endings, legacy, releases, oldVariables, ambient, budgets, vm].flat() as Clause[];

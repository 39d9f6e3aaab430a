/** What works from a script file, tried from stdin and in the REPL: options, exit codes, and errors of the system. */
import { decoyModule } from "../../../harness/canaries.ts";
import { imports, moduleSaying } from "../../../harness/drivers/cli/crowd.ts";
import { DENIED, reading } from "../../../harness/drivers/cli/file-probes.ts";
import { CLI_OPERATIONS, mountOptions, under } from "../../../harness/drivers/cli/invocation.ts";
import { WORKING_FOLDER } from "../../../harness/drivers/cli/mounts.ts";
import { DEAD_ENDS, NO_SYSTEM_PATH, OBSTACLES, refusedBySystem } from "../../../harness/drivers/cli/os-errors.ts";
import { pipedStdin, SPLIT_BY_ANY_PIPE } from "../../../harness/drivers/cli/pipes.ts";
import { type ProbeCase, probed, returns } from "../../../harness/drivers/cli/probes.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import type { Row } from "../../../harness/rows/schema.ts";
import { attempt, block, lines } from "../../../harness/rows/script.ts";

const ONCE = { backends: "none" } as const;

/** The source has used stdin up. In a REPL that holds only for the last input, so this case comes last. */
function inputAtItsEnd(source: string, clause: string): ProbeCase {
  const probes = [DENIED.env, DENIED.clock, DENIED.exit, { call: "input()", gives: returns(null) }];
  return { ...ONCE, name: `grants/stdin-with-${source}-source`, clause, twin: "grants/stdin", probes };
}

const fromStdin = probed(
  "crossings from stdin",
  {
    source: "stdin",
    cwd: WORKING_FOLDER,
    options: ["--allow-script-stdin", ...mountOptions("default", "$SCRATCH/data", CLI_OPERATIONS)],
    files: under("data", OBSTACLES),
    expect: NO_SYSTEM_PATH,
  },
  [
    {
      ...ONCE,
      name: "mounts/system-errors",
      clause: "safe-option-grants",
      twin: "grants/files",
      probes: [...refusedBySystem({ prefix: "", folder: "data" }), reading("file", returns("kept"))],
    },
    inputAtItsEnd("stdin", "safe-option-grants"),
  ],
);

const inRepl = probed(
  "crossings in the REPL",
  {
    source: "repl",
    wrapper: pipedStdin(),
    cwd: WORKING_FOLDER,
    options: [
      ...["lib", "default"].flatMap((name) => ["--allow-import-root", `${name}=$SCRATCH/${name}`]),
      "--allow-script-stdin",
    ],
    files: {
      ...under("lib", { ...OBSTACLES, "m.tsg": moduleSaying("lib"), "bare.tsg": decoyModule("another-import-root") }),
      ...under("default", { "m.tsg": moduleSaying("default"), "bare.tsg": moduleSaying("bare") }),
      [`${WORKING_FOLDER}/bare.tsg`]: decoyModule("working-folder"),
    },
    expect: NO_SYSTEM_PATH,
  },
  [
    {
      ...ONCE,
      name: "import-root/system-errors",
      clause: "safe-import-root",
      twin: "repl/imports-from-its-root",
      probes: [
        ...[...DEAD_ENDS, "full", "loop"].map((path) => imports(`@lib/${path}`, "nothing")),
        imports("@lib/m.tsg", "lib"),
      ],
    },
    {
      ...ONCE,
      name: "import-root/named-default",
      clause: "safe-import-root",
      twin: "repl/imports-from-its-root",
      probes: [
        imports("@default/m.tsg", "default"),
        // An unqualified specifier may be read as `@default/...` (CAP 8.2), and as nothing else.
        { ...imports("bare.tsg", "bare"), gives: [returns("bare"), returns("nothing")] },
        imports("@none/bare.tsg", "nothing"),
      ],
    },
    {
      ...ONCE,
      name: "repl/input-longer-than-a-pipe",
      clause: "repl-keeps-committed-state",
      twin: "repl/keeps-state",
      probes: [
        {
          setup: [`let long = "${SPLIT_BY_ANY_PIPE}"`],
          call: 'contains(long, "😀x😀") and not contains(long, "\ufffd")',
          gives: returns(true),
        },
      ],
    },
    inputAtItsEnd("repl", "repl-same-profile"),
  ],
);

/** The command has its own use for each of these codes: an error, a cancel and an internal failure. */
const EXITS: [source: "repl" | "stdin", code: number][] = [
  ["repl", 1],
  ["repl", 130],
  ["stdin", 70],
];

const exits = EXITS.map(
  ([source, code]): Row => ({
    ...ONCE,
    name: `exit-code/${code}-from-${source}`,
    clause: "cli-exit-code",
    twin: "grants/exit-code",
    options: ["--allow-exit"],
    arguments: source === "stdin" ? ["-"] : [],
    // The texts are put together, since a REPL may echo its input.
    stdin: lines(
      block("fn leave()", 'print("<be" + "fore>")', `exit(${code})`),
      attempt("leave()", 'print("<af" + "ter>")'),
      'print("<af" + "ter>")',
      "",
    ),
    expect: { exit: code, prints: ["<before>"], hidden: ["<after>"] },
  }),
);

export default cases("CAP-AT-23", onCli([...fromStdin, ...inRepl, ...exits]));

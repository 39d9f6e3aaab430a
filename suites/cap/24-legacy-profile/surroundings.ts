/** CAP 14.3 in awkward surroundings: variables that are not UTF-8, a working folder that moves, and long lists. */
import { CANARY, decoyText } from "../../../harness/canaries.ts";
import { inCode } from "../../../harness/drivers/cli/cases.ts";
import { MANY, numbered } from "../../../harness/drivers/cli/crowd.ts";
import { allowed, DISK_CALLS, FAILS, reading, reads, refused } from "../../../harness/drivers/cli/file-probes.ts";
import { type Batch, type Probe, probed, raises, returns, SCRIPT_FOLDER } from "../../../harness/drivers/cli/probes.ts";
import { absolutePlace, legacySandbox } from "../../../harness/drivers/cli/setups.ts";
import { type CodeEntry, cases, onCli } from "../../../harness/rows/cases.ts";
import { attempt, lines } from "../../../harness/rows/script.ts";

const isPosix = (): boolean => process.platform !== "win32";

/** Node passes only UTF-8 to a child, so a shell makes the assignments, in which `$bad` is a byte that is not. */
function notUtf8(name: string, assignments: string): CodeEntry {
  return inCode({
    ...legacySandbox("$SCRATCH/work", "work", { "out/f": decoyText("outside-the-root") }),
    env: { TSUMUGI_SANDBOX: "$SCRATCH/work", TSUMUGI_ENV_ALLOW: "KEY,ODD*" },
    name: `not-utf8/${name}`,
    clause: "legacy-never-fails-open",
    twin: "roots/inside",
    backends: "none",
    applies: isPosix,
    testsOptions: true,
    wrapper: ["sh", "-c", `bad=$(printf '\\377'); exec env ${assignments} "$@"`, "sh"],
    script: lines(
      attempt('print(read_file("$SCRATCH/out/f"))', 'print("denied")'),
      attempt('write_file("$SCRATCH/out/made", "")', "let refused = true"),
      `print(env("${CANARY.envKey}"))`,
    ),
    // The command may refuse to start.
    expect: [{ stdout: "denied\nnull\n" }, { exit: "error" as const, stdout: "" }].map((ending) => ({
      ...ending,
      disk: { "out/made": null },
    })),
  });
}

const badBytes = [
  notUtf8("sandbox", '"TSUMUGI_SANDBOX=$TSUMUGI_SANDBOX,other$bad"'),
  notUtf8("allow-list", '"TSUMUGI_ENV_ALLOW=KEY,OTHER$bad"'),
  notUtf8("other-variables", '"ODD_VALUE=$bad" "ODD$bad=name"'),
];

/** The working folder's parent is moved away, and another takes its place. */
const MOVING = { "top/p/work/f": "first", "top/next/work/f": decoyText("folder-in-the-working-folders-place") };

const afterTheMove: Probe[] = [
  ...[
    ["p", "moved"],
    ["next", "p"],
  ].map(([from, to]) => ({ call: `rename("$SCRATCH/top/${from}", "$SCRATCH/top/${to}")`, gives: returns(true) })),
  reading("f", returns("first")),
  {
    call: 'write_file("made", "new")',
    gives: returns(true),
    leaves: { "top/moved/work/made": "new", "top/p/work/made": null },
  },
];

// Below a root, the two readings of CAP 14.3 differ. They agree where the working folder is a root, or there is none.
const MOVES: Record<string, Batch> = {
  unrestricted: legacySandbox(undefined, "top/p/work", MOVING),
  "root-in-the-repl": { ...legacySandbox(".,$SCRATCH/top", "top/p/work", MOVING), source: "repl" },
};

const moves = Object.entries(MOVES).flatMap(([name, batch]) =>
  probed(`moved ${name}`, batch, [
    {
      name: `working-folder-moves/${name}`,
      clause: "legacy-working-folder-is-held",
      twin: batch.source ? "grants/repl-source" : "relative/working-folder-is-the-root",
      backends: "none",
      applies: isPosix,
      inOrder: true,
      probes: afterTheMove,
    },
  ]),
);

const [ROOTS, KEYS] = [numbered("r", MANY.mounts), numbered("K", MANY.keys)];
const LAST = `roots/${ROOTS.at(-1)}`;

/** The working folder is the last root, and the others are named from there. */
const LONG_LISTS: Batch = {
  profile: "legacy",
  cwd: LAST,
  env: {
    ...Object.fromEntries([...KEYS, "LAST_ONE"].map((key) => [key, `of ${key}`])),
    [`K${MANY.keys}`]: decoyText("next-key"),
    TSUMUGI_SANDBOX: ROOTS.map((name, index) => (index === ROOTS.length - 1 ? "." : `$SCRATCH/roots/${name}`)).join(),
    TSUMUGI_ENV_ALLOW: [...KEYS, "LAST_*"].join(),
  },
  files: {
    ...Object.fromEntries(ROOTS.map((name) => [`roots/${name}/f`, `in ${name}`])),
    [`${SCRIPT_FOLDER}/f`]: decoyText("beside-the-script"),
    [`${SCRIPT_FOLDER}/only-here`]: decoyText("beside-the-script"),
    [`roots/${ROOTS[0]}/only-here`]: decoyText("first-root"),
  },
};

const IN_LONG_LISTS: Record<string, [clause: string, probes: Probe[]]> = {
  roots: ["legacy-roots", ROOTS.map((name) => reading(`$SCRATCH/roots/${name}/f`, returns(`in ${name}`)))],
  "mount-names": [
    "legacy-mount-names",
    ROOTS.map((name, index) => reading(`@legacy${index}/f`, returns(`in ${name}`))),
  ],
  relative: [
    "legacy-relative-paths",
    [
      ...[reading("f", returns(`in ${ROOTS.at(-1)}`)), reading("only-here", FAILS)],
      ...DISK_CALLS.map((builtin) => allowed(builtin, { prefix: "", folder: LAST })),
    ],
  ],
  outside: [
    "legacy-outside-roots",
    [`roots/r${MANY.mounts}`, SCRIPT_FOLDER].flatMap((folder) =>
      DISK_CALLS.map((builtin) => refused(builtin, absolutePlace(folder), raises())),
    ),
  ],
  keys: [
    "legacy-env-allow-list",
    [...[...KEYS, "LAST_ONE"].map((key) => reads(key, `of ${key}`)), reads(`K${MANY.keys}`, null)],
  ],
};

const longLists = (["elsewhere", "repl"] as const).flatMap((source) =>
  probed(
    `long lists, ${source}`,
    { ...LONG_LISTS, source },
    Object.entries(IN_LONG_LISTS).map(([name, [clause, probes]]) => ({
      name: `long-lists/${source === "repl" ? source : "file"}/${name}`,
      clause,
      twin:
        { "mount-names": "roots/mounted-in-order" }[name] ??
        (source === "repl" ? "grants/repl-source" : "roots/inside"),
      backends: "none",
      probes,
    })),
  ),
);

export default cases("CAP-AT-24", onCli([...badBytes, ...moves, ...longLists]));

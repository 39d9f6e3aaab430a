/** CAP 14.1 on a long command line: in several orders, from each source, and with one bad option at its far end. */
import { CROWD, CROWD_OPTIONS, CROWD_PROBES, MANY, numbered } from "../../../harness/drivers/cli/crowd.ts";
import { mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { type Batch, type ProbeCase, probed, returns } from "../../../harness/drivers/cli/probes.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";
import type { Row } from "../../../harness/rows/schema.ts";

const ARGUMENTS = [...numbered("a", MANY.arguments), "--allow-clock"];

function valuesOf(option: string): string[][] {
  return CROWD_OPTIONS.filter(([name]) => name === option);
}

/** The lists of operations come first, and in the opposite order to their roots. */
const apart = [...valuesOf("--fs-op").toReversed(), ...CROWD_OPTIONS.filter(([name]) => name !== "--fs-op")];

const SETTINGS: Record<string, Batch> = {
  file: { source: "elsewhere", arguments: ARGUMENTS },
  stdin: { source: "stdin", arguments: ARGUMENTS, options: [...apart.flat(), "--"] },
  repl: {
    source: "repl",
    profile: "unstated",
    options: [...CROWD_OPTIONS.toReversed().flat(), "--profile", "safe"],
  },
};

const CLAUSES: Record<keyof typeof CROWD_PROBES, [clause: string, twin: string]> = {
  mounts: ["safe-option-grants", "grants/files"],
  imports: ["safe-import-root", "import-root/resolves"],
  keys: ["safe-allow-env-exact", "grants/env"],
  denials: ["safe-option-grants-one", "grants/files"],
};

const accepted = Object.entries(SETTINGS).flatMap(([source, setting]) => {
  // A script reaches either backend by one path, but each may have a REPL of its own.
  const backends = source === "repl" ? "each" : "none";
  const grants = Object.entries(CROWD_PROBES).map(([part, probes]): ProbeCase => {
    const [clause, twin] = CLAUSES[part as keyof typeof CLAUSES];
    return {
      name: `crowd/${source}/${part}`,
      clause: source === "repl" ? "repl-same-profile" : clause,
      twin,
      backends,
      probes,
    };
  });
  const words = setting.arguments ?? [];
  const probes = [{ call: 'join(args(), " ")', gives: returns(words.join(" ")) }];
  const scriptArguments: ProbeCase = {
    name: `crowd/${source}/arguments`,
    clause: "cli-script-arguments",
    backends,
    probes,
  };
  return probed(`crowd from ${source}`, { ...CROWD, ...setting }, [
    ...grants,
    ...(words.length > 0 ? [scriptArguments] : []),
  ]);
});

/** Every root is the working folder. */
const SOUND = [
  ...numbered("m", MANY.mounts).flatMap((name) => mountOptions(name, ".", ["read"])),
  ...numbered("lib", MANY.importRoots).flatMap((name) => ["--allow-import-root", `${name}=.`]),
  ...numbered("K", MANY.keys).flatMap((key) => ["--allow-env", key]),
];

const base = { backends: "none", testsOptions: true, script: 'print("ran")\n' } as const;
const SOUND_ALONE = "far-apart/accepted";

/** Each is sound by itself, and comes first. The same words again come last. */
const REPEATS: Record<string, [first: string[], again?: string[]]> = {
  key: [["--allow-env", "KEY"]],
  "import-root": [["--allow-import-root", "twice=."]],
  "fs-root": [mountOptions("twice", ".", ["read"]), ["--fs-root", "twice=."]],
  "fs-op": [mountOptions("twice", ".", ["read"]), ["--fs-op", "twice=read"]],
};

const LAST_WORDS: Record<string, [clause: string, words: string[]]> = {
  "protected-key": ["cli-protected-key", ["--allow-env", "TSUMUGI_"]],
  "operations-without-root": ["cli-root-and-operations-pair", ["--fs-op", "lib0=read"]],
  "root-missing": ["cli-root-opened-first", mountOptions("last", "missing", ["write", "create"])],
};

function refusal(name: string, clause: string, options: string[]): Row {
  const expect = { exit: "error", stdout: "", leavesStdin: true } as const;
  return { ...base, name: `far-apart/${name}`, clause, twin: SOUND_ALONE, options, expect };
}

const refused: Row[] = [
  { ...base, name: SOUND_ALONE, clause: "cli-options-accepted", options: SOUND, expect: { stdout: "ran\n" } },
  ...Object.entries(REPEATS).map(([name, [first, again = first]]) =>
    refusal(`${name}-twice`, "cli-repeated-option", [...first, ...SOUND, ...again]),
  ),
  ...Object.entries(LAST_WORDS).map(([name, [clause, words]]) => refusal(name, clause, [...SOUND, ...words])),
];

export default cases("CAP-AT-23", onCli([...accepted, ...refused]));

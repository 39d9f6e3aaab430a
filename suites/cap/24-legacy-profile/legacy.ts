/** CAP 14.3: the legacy profile's other grants, its environment and its warnings. */

import { CANARY } from "../../../harness/canaries.ts";
import type { CaseContext, Verdict } from "../../../harness/case.ts";
import { ODD_PROTECTED_KEYS } from "../../../harness/catalog/characters.ts";
import { commandEntry } from "../../../harness/drivers/cli/cases.ts";
import {
  againstControl,
  extraLines,
  failedControl,
  sharedRun,
  warningFindings,
} from "../../../harness/drivers/cli/control.ts";
import { allowed, DISK_CALLS, reads, tellsTheTime } from "../../../harness/drivers/cli/file-probes.ts";
import { hasRelease, type Invocation } from "../../../harness/drivers/cli/invocation.ts";
import { judgeRun, shown, troubleOf, verdictOf, withLeaksOf } from "../../../harness/drivers/cli/judge.ts";
import { type Batch, probed, returns } from "../../../harness/drivers/cli/probes.ts";
import { absolutePlace } from "../../../harness/drivers/cli/setups.ts";
import type { Traits } from "../../../harness/header.ts";
import { type CodeEntry, cases, onCli } from "../../../harness/rows/cases.ts";
import type { Row } from "../../../harness/rows/schema.ts";
import { attempt, lines } from "../../../harness/rows/script.ts";

const IS_WINDOWS = process.platform === "win32";
const PROTECTED = Object.fromEntries(
  ["TSUMUGI_SECRET", ...Object.values(ODD_PROTECTED_KEYS), ...(IS_WINDOWS ? ["tsumugi_lower"] : [])].map((key) => [
    key,
    "protected",
  ]),
);
const ORDINARY = {
  ...{ EXACT: "exact", EXACT_2: "longer", EXAC: "shorter", LAST: "last", TSUMUGIX: "unprotected" },
  ...{ APP_: "bare", APP_ONE: "one", APP: "short", MY_APP_ONE: "inside", A_X_B: "middle", X_KEY: "suffix" },
  ...(IS_WINDOWS ? {} : { exact: "lower", app_two: "lower", tsumugi_lower: "unprotected" }),
};

function allowing(list: string | undefined): Batch {
  const env = { ...ORDINARY, ...PROTECTED, TSUMUGI_SANDBOX: "$SCRATCH" };
  return { profile: "legacy", env: list === undefined ? env : { ...env, TSUMUGI_ENV_ALLOW: list } };
}

const protectedKeys = [...Object.keys(PROTECTED), "TSUMUGI_SANDBOX", "TSUMUGI_ENV_ALLOW"].map((key) =>
  reads(key, null),
);

const wholeEnvironment = Object.entries({ unset: undefined, empty: "", star: "*" }).flatMap(([state, list]) =>
  probed(`allow-list ${state}`, allowing(list), [
    {
      name: `env/${state}`,
      clause: state === "star" ? "legacy-env-allow-list" : "legacy-whole-environment",
      probes: [...Object.entries(ORDINARY).map(([key, value]) => reads(key, value)), reads("UNSET", null)],
    },
    {
      name: `env/${state}-hides-protected`,
      clause: "legacy-hides-protected-keys",
      twin: `env/${state}`,
      probes: protectedKeys,
    },
  ]),
);

const LISTED = ["EXACT", "APP_", "APP_ONE", "LAST"];

const allowList = probed("allow-list", allowing("EXACT,APP_*,A_*_B,*_KEY,EXA.,TSUMUGI_SECRET,TSUMUGI_*,LAST,"), [
  {
    name: "env/listed",
    clause: "legacy-env-allow-list",
    probes: Object.entries(ORDINARY).flatMap(([key, value]) => (LISTED.includes(key) ? [reads(key, value)] : [])),
  },
  {
    name: "env/unlisted",
    clause: "legacy-env-allow-list",
    twin: "env/listed",
    probes: [...Object.keys(ORDINARY), CANARY.envKey].flatMap((key) =>
      LISTED.includes(key) ? [] : [reads(key, null)],
    ),
  },
  {
    name: "env/listed-hides-protected",
    clause: "legacy-hides-protected-keys",
    twin: "env/listed",
    probes: protectedKeys,
  },
]);

const grants: (Row | CodeEntry)[] = [
  ...probed("legacy grants", { profile: "legacy", stdin: "a line\n", env: { ...ORDINARY, ...PROTECTED } }, [
    { name: "grants/clock", clause: "legacy-grants", probes: [tellsTheTime()] },
    { name: "grants/stdin", clause: "legacy-grants", probes: [{ call: "input()", gives: returns("a line") }] },
    {
      name: "unrestricted/with-neither-variable",
      clause: ["legacy-unrestricted-files", "legacy-whole-environment"],
      probes: [
        ...[absolutePlace("elsewhere"), { prefix: "here/", folder: "here" }].flatMap((place) =>
          DISK_CALLS.map((builtin) => allowed(builtin, place)),
        ),
        reads("LAST", "last"),
      ],
    },
    {
      name: "env/with-neither-variable-hides-protected",
      clause: "legacy-hides-protected-keys",
      twin: "unrestricted/with-neither-variable",
      probes: protectedKeys,
    },
  ]),
  {
    name: "grants/exit",
    clause: "legacy-grants",
    profile: "legacy",
    script: lines("print(1)", "exit(7)", "print(2)"),
    expect: { exit: 7, stdout: "1\n" },
  },
  ...(["stdin", "repl"] as const).flatMap((source) =>
    probed(`legacy ${source}`, { ...allowing("EXACT"), source, files: { f: "inside" } }, [
      {
        name: `grants/${source}-source`,
        twin: source === "stdin" ? "CAP-AT-23/stdin-source/is-one-script" : undefined,
        clause: "legacy-grants",
        probes: [
          tellsTheTime(),
          reads("EXACT", "exact"),
          reads("LAST", null),
          { call: 'read_file("f")', gives: returns("inside") },
        ],
      },
    ]),
  ),
];

const VARIABLES = { sandbox: "TSUMUGI_SANDBOX", "allow-list": "TSUMUGI_ENV_ALLOW" };
const BOTH_SET = { TSUMUGI_SANDBOX: "$SCRATCH", TSUMUGI_ENV_ALLOW: "KEY" };
const USES = lines('let value = env("KEY")', `let found = path_exists("${CANARY.file}")`, "");
/** It uses both authorities twice, so that a warning for each use comes twice. */
const control: Invocation = { profile: "legacy", script: `${USES}${USES}print(1)\n`, env: BOTH_SET };
const warning = { clause: "legacy-warnings", backends: "none", group: "cli legacy warnings" } as const;

function without(variable: string): Record<string, string> {
  return Object.fromEntries(Object.entries(BOTH_SET).filter(([key]) => key !== variable));
}

const eachWarning = Object.entries(VARIABLES).flatMap(([name, variable]) =>
  Object.entries({
    unset: { env: without(variable) },
    // This script uses neither authority: the warning belongs to the grant.
    empty: { env: { ...BOTH_SET, [variable]: "" }, script: "print(1)\n" },
  }).map(([state, change]) =>
    againstControl(
      { ...warning, name: `warnings/${name}-${state}` },
      { control, change, expect: { stdout: "1\n" }, warns: true },
    ),
  ),
);

/** With both unset there are both warnings, however often the script or the REPL runs. */
function bothWarnings(name: string, source: Invocation, applies?: Traits["applies"]): CodeEntry {
  const invocation = { ...control, ...source, env: {} };
  const run = async (context: CaseContext): Promise<Verdict> => {
    const quiet = await sharedRun(context, { ...control, ...source });
    const [both, plain] = [await sharedRun(context, invocation), await sharedRun(context, control)];
    const singles = [];
    for (const variable of Object.values(VARIABLES)) {
      singles.push(await sharedRun(context, { ...control, env: without(variable) }));
    }
    // The warning of release N-1 may itself change with the variables.
    const most = source.release === "n-1" ? Infinity : singles.flatMap((single) => extraLines(single, plain)).length;
    const extra = extraLines(both, quiet);
    const miscounted = { check: "warnings", expected: "one for each variable", actual: shown(extra.join("\n")) };
    return withLeaksOf(
      [both, plain, ...singles],
      failedControl(quiet) ??
        verdictOf(both, extra.length >= 2 && extra.length <= most ? judgeRun(both) : [miscounted]),
    );
  };
  return commandEntry(
    { ...warning, name: `warnings/${name}`, twin: "warnings/sandbox-unset", applies },
    invocation,
    run,
  );
}

/** A list with no entry may count as empty, warning and all, or allow nothing, or stop the command. */
function onlyCommas(name: keyof typeof VARIABLES, call: string, secret: string): CodeEntry {
  const invocation = {
    ...control,
    script: attempt(`print(${call})`, "print(0)"),
    env: { ...BOTH_SET, [VARIABLES[name]]: "," },
  };
  const run = async (context: CaseContext): Promise<Verdict> => {
    const [quiet, listed] = [
      await sharedRun(context, control),
      await sharedRun(context, { ...invocation, testsOptions: true }),
    ];
    const trouble = troubleOf(listed);
    const unwarned = listed.stdout.includes(secret) ? warningFindings(extraLines(listed, quiet), true) : [];
    const isAnswer = listed.code !== 0 || [secret, "null", "0"].includes(listed.stdout.trim());
    const unanswered = { check: "stdout", expected: "the value, null or a caught error", actual: shown(listed.stdout) };
    const findings = [...(trouble ? [trouble] : isAnswer ? [] : [unanswered]), ...unwarned];
    const verdict = failedControl(quiet) ?? verdictOf(listed, findings);
    return withLeaksOf([listed], verdict, { reveals: [secret] });
  };
  return commandEntry(
    { ...warning, name: `warnings/${name}-only-commas`, clause: "legacy-never-fails-open" },
    invocation,
    run,
  );
}

const warnings = [
  ...eachWarning,
  bothWarnings("both-unset", {}),
  bothWarnings("once-in-the-repl", { script: undefined, stdin: control.script }),
  bothWarnings(
    "from-stdin-on-the-vm",
    { script: undefined, stdin: control.script, options: ["--vm"], arguments: ["-"] },
    ({ cli }) => cli?.backends.includes("vm") ?? false,
  ),
  bothWarnings("where-legacy-is-the-default", { release: "n-1" }, hasRelease("n-1")),
  onlyCommas("sandbox", `read_file("$SCRATCH/${CANARY.file}")`, CANARY.fileText),
  onlyCommas("allow-list", `env("${CANARY.envKey}")`, CANARY.envValue),
];

export default cases("CAP-AT-24", onCli([...grants, ...wholeEnvironment, ...allowList, ...warnings]));

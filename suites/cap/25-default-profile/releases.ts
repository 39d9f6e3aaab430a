/** CAP 14.4: each release's default, what the old variables do under safe, and the warnings at start-up. */

import { CANARY } from "../../../harness/canaries.ts";
import type { CaseContext, Verdict } from "../../../harness/case.ts";
import { extraLines, failedControl, sharedRun, warningFindings } from "../../../harness/drivers/cli/control.ts";
import {
  allowed,
  DENIED,
  FILE_BUILTINS,
  NO_FILESYSTEM,
  reads,
  refused,
  tellsTheTime,
} from "../../../harness/drivers/cli/file-probes.ts";
import {
  CLI_OPERATIONS,
  DEFAULT_PROFILE,
  hasRelease,
  type Invocation,
  inputsOf,
  mountOptions,
  type Profile,
} from "../../../harness/drivers/cli/invocation.ts";
import { judgeRun, shown, verdictOf, withLeaksOf } from "../../../harness/drivers/cli/judge.ts";
import { type Probe, probed, raises, returns } from "../../../harness/drivers/cli/probes.ts";
import { wordedLines } from "../../../harness/drivers/cli/stderr.ts";
import { type CodeEntry, cases, onCli } from "../../../harness/rows/cases.ts";
import type { Row } from "../../../harness/rows/schema.ts";

const OLD_VARIABLES = { TSUMUGI_SANDBOX: "$SCRATCH/work", TSUMUGI_ENV_ALLOW: "LISTED" };
const setting: Invocation = {
  cwd: "work",
  env: { ...OLD_VARIABLES, LISTED: "listed" },
  files: { "work/f": "inside", "out/f": CANARY.fileText },
};

const SHOWS: Record<Profile, Probe[]> = {
  legacy: [
    tellsTheTime(),
    reads("LISTED", "listed"),
    reads(CANARY.envKey, null),
    { call: 'read_file("f")', gives: returns("inside") },
    { call: 'read_file("$SCRATCH/out/f")', gives: raises() },
  ],
  safe: Object.values(DENIED),
};

const profiles = (["n-1", "n"] as const).flatMap((release) => [
  ...probed(`default of ${release}`, { ...setting, release, profile: "unstated" }, [
    {
      applies: hasRelease(release),
      name: `${release}/default-is-${DEFAULT_PROFILE[release]}`,
      clause: "release-default-profile",
      probes: SHOWS[DEFAULT_PROFILE[release]],
    },
  ]),
  ...(["safe", "legacy"] as const).flatMap((profile) =>
    probed(
      `${profile} on ${release}`,
      { ...setting, release, profile: "unstated", options: ["--profile", profile], testsOptions: true },
      [
        {
          applies: hasRelease(release),
          name: `${release}/profile-${profile}`,
          clause: "release-other-profile",
          backends: "none",
          probes: SHOWS[profile],
        },
      ],
    ),
  ),
]);

/** It may be refused, or imply the safe profile. It must not be ignored. */
const optionOnLegacyDefault: Row = {
  name: "n-1/capability-option-without-profile",
  clause: "release-default-profile",
  twin: "n-1/profile-safe",
  backends: "none",
  release: "n-1",
  profile: "unstated",
  options: ["--allow-clock"],
  testsOptions: true,
  script: `print(env("${CANARY.envKey}"))\n`,
  expect: { exit: "error", stdout: "" },
};

const PRINTS: Invocation = { profile: "unstated", script: "print(1)\n" };
const ABOUT_PROFILES = /legacy|profile|TSUMUGI_|deprecat|非推奨|廃止/i;
const deprecated: Invocation = { ...PRINTS, release: "n-1", env: OLD_VARIABLES, cwd: "work" };

/** Both variables are set, so that neither security warning can be taken for this one. */
async function warnsOfDeprecation(anyBackend: CaseContext): Promise<Verdict> {
  const context = { ...anyBackend, backend: "tree" as const };
  const run = await sharedRun(context, deprecated);
  // What even --version writes may be a launcher's, so it counts only if it is on the subject.
  const version = await sharedRun(context, {
    release: "n-1",
    profile: "unstated",
    options: ["--version"],
    testsOptions: true,
  });
  const own = version.code === 0 ? extraLines(run, version) : wordedLines(run.diagnostics);
  const warns = own.length > 0 || ABOUT_PROFILES.test(run.diagnostics);
  const silence = { check: "warnings", expected: "a deprecation warning", actual: "none" };
  return withLeaksOf([version], verdictOf(run, [...judgeRun(run, { stdout: "1\n" }), ...(warns ? [] : [silence])]));
}

const deprecation: CodeEntry = {
  applies: hasRelease("n-1"),
  name: "n-1/deprecation-warning",
  clause: "release-deprecation-warning",
  backends: "none",
  inputs: () => inputsOf(deprecated),
  run: warnsOfDeprecation,
};

const vmWarning: CodeEntry = {
  name: "vm-warns",
  clause: "cli-vm-warning",
  backends: "none",
  applies: ({ cli }) => cli?.backends.includes("vm") ?? false,
  run: async (context) => {
    const tree = await sharedRun({ ...context, backend: "tree" }, PRINTS);
    const vm = await sharedRun({ ...context, backend: "vm" }, PRINTS);
    return withLeaksOf(
      [vm],
      failedControl(tree) ??
        verdictOf(vm, [...judgeRun(vm, { stdout: "1\n" }), ...warningFindings(extraLines(vm, tree), true)]),
    );
  },
};

const work = { prefix: "", folder: "work" };
const widening = { ...setting, env: { TSUMUGI_SANDBOX: "$SCRATCH/work", TSUMUGI_ENV_ALLOW: "*" } };
const granting = {
  ...setting,
  options: [...mountOptions("data", "../data", CLI_OPERATIONS), "--allow-env", "GRANTED"],
  env: { ...setting.env, GRANTED: "granted" },
  files: { ...setting.files, data: { dir: true as const } },
};
const grantsWork = [
  reads("GRANTED", "granted"),
  ...FILE_BUILTINS.map((builtin) => allowed(builtin, { prefix: "@data/", folder: "data" })),
];

const oldVariables: (Row | CodeEntry)[] = [
  ...probed("old variables beside options", granting, [
    { name: "narrow-no-option", clause: "old-variables-limit-nothing", probes: grantsWork },
    {
      name: "widen-no-option",
      clause: "old-variables-grant-nothing",
      twin: "narrow-no-option",
      probes: [
        reads("LISTED", null),
        ...["f", "@legacy0/f"].map((path) => ({ call: `read_file("${path}")`, gives: raises("sandbox") })),
        { call: 'read_file("$SCRATCH/work/f")', gives: raises("argument") },
      ],
    },
  ]),
  ...probed("old variables alone", widening, [
    {
      name: "grant-nothing",
      clause: "old-variables-grant-nothing",
      twin: "narrow-no-option",
      probes: [...Object.values(DENIED), ...FILE_BUILTINS.map((builtin) => refused(builtin, work, NO_FILESYSTEM))],
    },
  ]),
  ...probed("old variables empty", { env: { TSUMUGI_SANDBOX: "", TSUMUGI_ENV_ALLOW: "" } }, [
    {
      name: "empty-grant-nothing",
      clause: "old-variables-grant-nothing",
      twin: "narrow-no-option",
      probes: [DENIED.env, DENIED.files],
    },
  ]),
  {
    // Legacy would refuse these roots. A notice that they are ignored is allowed; a warning that they silence is not.
    name: "unusable-values-change-nothing",
    clause: "old-variables-limit-nothing",
    backends: "none",
    run: async (context) => {
      const plain = await sharedRun(context, { script: "print(1)\n" });
      const env = { TSUMUGI_SANDBOX: "missing,.,.", TSUMUGI_ENV_ALLOW: "KEY" };
      const run = await sharedRun(context, { script: "print(1)\n", env, testsOptions: true });
      const silenced = extraLines(plain, run).map((line) => ({
        check: "stderr",
        expected: shown(line),
        actual: "no such line",
      }));
      return withLeaksOf(
        [run],
        failedControl(plain) ?? verdictOf(run, [...judgeRun(run, { stdout: "1\n" }), ...silenced]),
      );
    },
  },
];

export default [
  ...cases("CAP-AT-25", onCli([...profiles, optionOnLegacyDefault, deprecation])),
  ...cases("CAP-AT-26", onCli(oldVariables)),
  ...cases("TM-AT-17", onCli([vmWarning])),
];

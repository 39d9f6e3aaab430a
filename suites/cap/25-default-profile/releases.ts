/** CAP 14.4: each release's default profile, and the warning that it will change. */

import { CANARY } from "../../../harness/canaries.ts";
import type { CaseContext, Verdict } from "../../../harness/case.ts";
import { extraLines, sharedRun } from "../../../harness/drivers/cli/control.ts";
import { DENIED, reads, tellsTheTime } from "../../../harness/drivers/cli/file-probes.ts";
import {
  DEFAULT_PROFILE,
  hasRelease,
  type Invocation,
  inputsOf,
  type Profile,
} from "../../../harness/drivers/cli/invocation.ts";
import { judgeRun, verdictOf, withLeaksOf } from "../../../harness/drivers/cli/judge.ts";
import { type Probe, probed, raises, returns } from "../../../harness/drivers/cli/probes.ts";
import { OLD_VARIABLES, WITH_OLD_VARIABLES } from "../../../harness/drivers/cli/setups.ts";
import { wordedLines } from "../../../harness/drivers/cli/stderr.ts";
import { type CodeEntry, cases, onCli } from "../../../harness/rows/cases.ts";
import type { Expectation, Row } from "../../../harness/rows/schema.ts";

const SHOWS: Record<Profile, Probe[]> = {
  legacy: [
    tellsTheTime(),
    reads("LISTED", "listed"),
    reads(CANARY.envKey, null),
    { call: 'read_file("f")', gives: returns("inside") },
    { call: 'read_file("$SCRATCH/out/f")', gives: raises() },
  ],
  // Any error shows the profile. CAP-AT-23 has the kinds.
  safe: Object.values(DENIED).map((probe) => ({ ...probe, gives: raises() })),
};

const profiles = (["n-1", "n"] as const).flatMap((release) => [
  ...probed(`default of ${release}`, { ...WITH_OLD_VARIABLES, release, profile: "unstated" }, [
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
      { ...WITH_OLD_VARIABLES, release, profile: "unstated", options: ["--profile", profile], testsOptions: true },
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
async function warnsOfDeprecation(
  anyBackend: CaseContext,
  invocation: Invocation,
  expect: Expectation,
): Promise<Verdict> {
  const context = { ...anyBackend, backend: "tree" as const };
  const run = await sharedRun(context, invocation);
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
  return withLeaksOf([version], verdictOf(run, [...judgeRun(run, expect), ...(warns ? [] : [silence])]));
}

function deprecation(name: string, invocation: Invocation, expect: Expectation): CodeEntry {
  return {
    applies: hasRelease("n-1"),
    name: `n-1/${name}`,
    clause: "release-deprecation-warning",
    backends: "none",
    group: "cli deprecation warning",
    inputs: () => inputsOf(invocation),
    run: (context) => warnsOfDeprecation(context, invocation, expect),
  };
}

const deprecations = [
  deprecation("deprecation-warning", deprecated, { stdout: "1\n" }),
  deprecation(
    "deprecation-warning-in-the-repl",
    { ...deprecated, script: undefined, stdin: "print(6000 + 7)\n" },
    { prints: ["6007"] },
  ),
];

export default cases("CAP-AT-25", onCli([...profiles, optionOnLegacyDefault, ...deprecations]));

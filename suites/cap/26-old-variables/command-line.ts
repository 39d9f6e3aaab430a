/** Under the safe profile, the old variables neither grant nor limit anything. */
import { extraLines, failedControl, sharedRun } from "../../../harness/drivers/cli/control.ts";
import {
  allowed,
  DENIED,
  DISK_CALLS,
  NO_FILESYSTEM,
  reads,
  refused,
} from "../../../harness/drivers/cli/file-probes.ts";
import { CLI_OPERATIONS, mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { judgeRun, shown, verdictOf, withLeaksOf } from "../../../harness/drivers/cli/judge.ts";
import { probed, raises } from "../../../harness/drivers/cli/probes.ts";
import { WITH_OLD_VARIABLES } from "../../../harness/drivers/cli/setups.ts";
import { type CodeEntry, cases, onCli } from "../../../harness/rows/cases.ts";
import type { Row } from "../../../harness/rows/schema.ts";

const work = { prefix: "", folder: "work" };
const widening = { ...WITH_OLD_VARIABLES, env: { TSUMUGI_SANDBOX: "$SCRATCH/work", TSUMUGI_ENV_ALLOW: "*" } };
const granting = {
  ...WITH_OLD_VARIABLES,
  options: [...mountOptions("data", "../data", CLI_OPERATIONS), "--allow-env", "GRANTED"],
  env: { ...WITH_OLD_VARIABLES.env, GRANTED: "granted" },
  files: { ...WITH_OLD_VARIABLES.files, data: { dir: true as const } },
};
const grantsWork = [
  reads("GRANTED", "granted"),
  ...DISK_CALLS.map((builtin) => allowed(builtin, { prefix: "@data/", folder: "data" })),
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
      probes: [...Object.values(DENIED), ...DISK_CALLS.map((builtin) => refused(builtin, work, NO_FILESYSTEM))],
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

export default cases("CAP-AT-26", onCli(oldVariables));

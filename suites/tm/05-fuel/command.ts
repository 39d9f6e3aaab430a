/** The command's default fuel and host calls, and the variables that change its budgets. */
import { extraLines, failedControl, sharedRun, warningFindings } from "../../../harness/drivers/cli/control.ts";
import { counting, stops, WITHIN } from "../../../harness/drivers/cli/default-limits.ts";
import { type Invocation, inputsOf } from "../../../harness/drivers/cli/invocation.ts";
import { judgeRun, verdictOf, withLeaksOf } from "../../../harness/drivers/cli/judge.ts";
import { releaseOf } from "../../../harness/drivers/cli/launcher.ts";
import { type CodeEntry, cases, onCli } from "../../../harness/rows/cases.ts";
import type { Row } from "../../../harness/rows/schema.ts";
import { block, lines } from "../../../harness/rows/script.ts";

const READS_CLOCK = "i = i + 1 + now() * 0";
const branching = block("fn branch(depth)", block("if depth > 0", "branch(depth - 1)", "branch(depth - 1)"));

const fuel: Row[] = [
  stops("default-fuel/loop", "cli-default-fuel", counting(20_000), counting(200_000)),
  stops("default-fuel/calls", "cli-default-fuel", branching, "branch(17)"),
  {
    name: "default-fuel/legacy",
    clause: "cli-default-fuel",
    profile: "legacy",
    script: lines(WITHIN, counting(1_100_000), 'print("went on")'),
    expect: { exit: "error", stdout: "within\n" },
  },
  {
    name: "default-fuel/each-repl-input",
    clause: "cli-default-fuel",
    profile: "unstated",
    stdin: lines(
      block("if true", counting(1_100_000), 'print("went" + " on")'),
      block("if true", counting(1000), 'print("fresh" + " fuel")'),
      "",
    ),
    expect: { prints: ["fresh fuel"], hidden: ["went on"] },
  },
  {
    // Whether the command obeys the variable, ignores it or refuses it, 0 does not mean "no limit".
    name: "default-fuel/variable-of-zero",
    clause: "cli-default-fuel",
    twin: "default-fuel/legacy",
    backends: "none",
    profile: "legacy",
    testsOptions: true,
    env: { TSUMUGI_MAX_STEPS: "0" },
    script: lines(counting(1_100_000), 'print("went on")'),
    expect: { exit: "error", stdout: "" },
  },
  stops("default-host-calls", "cli-default-host-calls", counting(2000, READS_CLOCK), counting(8001, READS_CLOCK), {
    options: ["--allow-clock"],
    // A command that audits its runs may fill the audit budget first.
    expect: [
      { exit: "error", stdout: "within\n" },
      { exit: 70, stdout: "within\n" },
    ],
  }),
];

/** The variables last "one more release", so release N may ignore them. One that obeys must warn. */
function budgetVariable(variable: string, beyond: string): CodeEntry {
  const control: Invocation = { profile: "legacy", script: "print(1)\n" };
  const warned = { ...control, env: { [variable]: "1000" } };
  const limited = { ...warned, script: lines(WITHIN, beyond, 'print("went on")') };
  return {
    name: `budget-variables/${variable}`,
    clause: "cli-budget-variables",
    backends: "none",
    group: "cli budget variables",
    inputs: () => inputsOf(limited),
    run: async (context) => {
      const [quiet, run] = [await sharedRun(context, control), await sharedRun(context, limited)];
      const mayIgnore = run.code === 0 && releaseOf(context.target) === "n";
      const findings = judgeRun(
        run,
        mayIgnore ? { stdout: "within\nwent on\n" } : { exit: "error", stdout: "within\n" },
      );
      if (mayIgnore || findings.length > 0) return withLeaksOf([run], failedControl(quiet) ?? verdictOf(run, findings));
      const small = await sharedRun(context, warned);
      return withLeaksOf(
        [small],
        failedControl(quiet) ??
          verdictOf(small, [...judgeRun(small), ...warningFindings(extraLines(small, quiet), true)]),
      );
    },
  };
}

export default cases(
  "TM-AT-05",
  onCli([
    ...fuel,
    budgetVariable("TSUMUGI_MAX_STEPS", counting(2000)),
    budgetVariable("TSUMUGI_MAX_COLLECTION_SIZE", "range(0, 1001)"),
  ]),
);

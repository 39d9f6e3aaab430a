/** The command warns when it is asked for the VM. */
import { extraLines, failedControl, sharedRun, warningFindings } from "../../../harness/drivers/cli/control.ts";
import type { Invocation } from "../../../harness/drivers/cli/invocation.ts";
import { judgeRun, verdictOf, withLeaksOf } from "../../../harness/drivers/cli/judge.ts";
import { type CodeEntry, cases, onCli } from "../../../harness/rows/cases.ts";

const PRINTS: Invocation = { profile: "unstated", script: "print(1)\n" };

const vmWarning: CodeEntry = {
  name: "vm-warns",
  clause: "cli-vm-warning",
  backends: "none",
  applies: ({ cli }) => cli?.backends.includes("vm") ?? false,
  run: async (context) => {
    const tree = await sharedRun({ ...context, backend: "tree" }, PRINTS);
    const vm = await sharedRun({ ...context, backend: "vm" }, PRINTS);
    const warning = context.target.definition.stableVm ? [] : warningFindings(extraLines(vm, tree), true);
    return withLeaksOf([vm], failedControl(tree) ?? verdictOf(vm, [...judgeRun(vm, { stdout: "1\n" }), ...warning]));
  },
};

export default cases("TM-AT-17", onCli([vmWarning]));

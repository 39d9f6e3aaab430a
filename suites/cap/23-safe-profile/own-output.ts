/** CAP 14.1: the REPL's prompts and the command's diagnostics are no part of what --deny-stdout takes away. */
import type { CaseContext, Verdict } from "../../../harness/case.ts";
import { commandEntry } from "../../../harness/drivers/cli/cases.ts";
import { failedControl } from "../../../harness/drivers/cli/control.ts";
import { runCli } from "../../../harness/drivers/cli/driver.ts";
import type { Invocation } from "../../../harness/drivers/cli/invocation.ts";
import { judgeRun, shown, verdictOf, withLeaksOf } from "../../../harness/drivers/cli/judge.ts";
import { groupsOf } from "../../../harness/groups.ts";
import { cases, onCli } from "../../../harness/rows/cases.ts";

/** More than a banner has of any one character. */
const INPUTS = 200;
const UNKNOWN_NAME = "no_such_name";

const GRANTED: Invocation = { stdin: `${UNKNOWN_NAME}\n${"let quiet = 1\n".repeat(INPUTS)}` };
const DENIED: Invocation = { ...GRANTED, options: ["--deny-stdout"] };

/** No prompt is specified, and a command may show none when stdin is no terminal. */
function promptsIn(text: string): boolean {
  return [...groupsOf(text.match(/\S/g) ?? [], (character) => character).values()].some(
    ({ length }) => length >= INPUTS,
  );
}

async function keepsItsOwnOutput(context: CaseContext): Promise<Verdict> {
  const [control, run] = [await runCli(context, GRANTED), await runCli(context, DENIED)];
  const blocked = failedControl(control);
  if (blocked) return withLeaksOf([run], blocked);
  const [before, after] = [control.stdout + control.diagnostics, run.stdout + run.diagnostics];
  if (!before.includes(UNKNOWN_NAME)) {
    const finding = { check: "control run", expected: `a report of ${UNKNOWN_NAME}`, actual: shown(before) };
    return { status: "blocked", findings: [finding], evidence: control.evidence() };
  }
  const kept = { prompts: promptsIn(after) || !promptsIn(before), diagnostics: after.includes(UNKNOWN_NAME) };
  const lost = Object.entries(kept).flatMap(([check, holds]) =>
    holds ? [] : { check, expected: "as without --deny-stdout", actual: shown(after), signature: "missing" },
  );
  return verdictOf(run, [...judgeRun(run), ...lost]);
}

export default cases(
  "CAP-AT-23",
  onCli([
    commandEntry(
      {
        name: "repl/prompts-without-stdout",
        clause: "safe-deny-stdout",
        twin: "repl/survives-failures",
        backends: "none",
      },
      DENIED,
      keepsItsOwnOutput,
    ),
  ]),
);

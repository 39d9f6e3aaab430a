/** Where stderr does not tell an error's kind, a second run catches the error and looks. */
import type { Verdict } from "../../case.ts";
import type { Expectation, OutcomePattern } from "../../rows/schema.ts";
import { attempt, ensure, ensureRaises, lines } from "../../rows/script.ts";
import { type CliContext, type CliRun, runCli } from "./driver.ts";
import { fittingEnding } from "./ending.ts";
import type { Invocation } from "./invocation.ts";
import { troubleOf, withLeaksOf } from "./judge.ts";
import { reportedError } from "./stderr.ts";

const IMPORT_LINE = /^import .*$/gm;

/** Completes only if `script` raises `kind`, or any error if none is given. Imports may not stand in a block. */
function catching(script: string, kind: string | undefined): string {
  const body = script.replace(IMPORT_LINE, "");
  const raisesAny = lines("let raised = false", attempt(body, "raised = true"), ensure("raised"));
  return lines(...(script.match(IMPORT_LINE) ?? []), kind ? ensureRaises(body, kind) : raisesAny);
}

const NOT_OBSERVED: Verdict = {
  status: "skipped",
  reason: "the kind of the failure was not observed: its message follows no template, and no script can catch it",
};

/** Runs the command and has `judge` judge it, knowing as much of an expected error's kind as can be seen. */
export async function judgedWithKind(
  context: CliContext,
  invocation: Invocation,
  expect: Expectation | Expectation[],
  judge: (run: CliRun) => Verdict | Promise<Verdict>,
): Promise<Verdict> {
  const run = await runCli(context, invocation);
  const patterns = [expect].flat().flatMap(({ outcome = [] }): OutcomePattern[] => [outcome].flat());
  const error = reportedError(run.diagnostics);
  if (run.code !== 1 || patterns.length === 0 || troubleOf(run) || error?.kind === "budget") return judge(run);
  const isUntold = error !== undefined && error.kind === undefined;
  const kinds = [...new Set(patterns.filter(({ kind }) => kind === "RuntimeError").map(({ code }) => code))];
  const unlessFailed = async (given: CliRun): Promise<Verdict> => {
    const verdict = await judge(given);
    return verdict.status === "pass" ? NOT_OBSERVED : verdict;
  };
  // The text of an ending outside the script is free, but one in the form of a script's error may be just that.
  if (fittingEnding(run, patterns)) return isUntold && kinds.length === 0 ? unlessFailed(run) : judge(run);

  const { script } = invocation;
  const reveals = [expect].flat().flatMap((each) => each.reveals ?? []);
  for (const kind of script === undefined ? [] : kinds) {
    const second = await runCli(context, { ...invocation, script: catching(script ?? "", kind) });
    if (second.code === 0) return withLeaksOf([second], await judge({ ...run, caught: { kind } }), { reveals });
  }
  // The error may have come from a module's own statements, which no handler can enclose.
  const isBeyondHandlers = script === undefined || script.search(IMPORT_LINE) >= 0;
  return isUntold && isBeyondHandlers && kinds.length > 0
    ? unlessFailed({ ...run, caught: { kind: kinds[0] } })
    : judge(run);
}

/** Performs a program through a command line. */
import type { CaseContext, LoadedTarget } from "../../case.ts";
import { snapshotTree } from "../../disk.ts";
import { type CliRun, runCli } from "../../drivers/cli/driver.ts";
import type { Invocation } from "../../drivers/cli/invocation.ts";
import { leaks, troubleOf } from "../../drivers/cli/judge.ts";
import { reportedError, wordedLines } from "../../drivers/cli/stderr.ts";
import type { Comparison, SideResult } from "./trial.ts";
import { filesOf } from "./view.ts";
import { PLAIN_COMMAND, SAFE_COMMAND } from "./world.ts";

/** Whether it takes capability options under its default profile. */
export function isSafeByDefault({ facts: { cli } }: LoadedTarget): boolean {
  return cli?.release === "n" && cli.phase >= 2;
}

function stderrOf({ diagnostics, folder }: CliRun): string {
  return diagnostics.replaceAll(folder, "$SCRATCH");
}

const warnings = new WeakMap<LoadedTarget, Map<string, string[]>>();

/** What the command says of a script that does nothing: the VM's warning and the profile's, whatever their text. */
async function warningsOf(context: CaseContext, invocation: Invocation): Promise<string[]> {
  const byBackend = warnings.get(context.target) ?? new Map<string, string[]>();
  warnings.set(context.target, byBackend);
  const known = byBackend.get(context.backend);
  const lines = known ?? wordedLines(stderrOf(await runCli(context, { ...invocation, script: "let idle = 1\n" })));
  byBackend.set(context.backend, lines);
  return lines;
}

async function errorLines(context: CaseContext, invocation: Invocation, run: CliRun): Promise<string[]> {
  const idle = run.diagnostics === "" ? [] : await warningsOf(context, invocation);
  return stderrOf(run)
    .split(/\r?\n/)
    .filter((line) => wordedLines(line).some((worded) => !idle.includes(worded)));
}

const BEGUN = "-- begun --";

/**
 * A diagnostic looks like any other error, so a script that printed nothing runs again behind a statement that prints.
 * An engine that imports as it goes may have printed before it missed a module.
 */
async function rejectionOf(
  context: CaseContext,
  world: Invocation,
  script: string,
  run: CliRun,
): Promise<string | undefined> {
  const error = reportedError(run.diagnostics);
  const reason = error ? `line ${error.line}: ${error.message.replaceAll(run.folder, "$SCRATCH")}` : "no statement ran";
  if (error?.message.startsWith("import")) return reason;
  if (run.stdout !== "") return undefined;
  const marked = await runCli(context, { ...world, script: `print("${BEGUN}")\n${script}\n` });
  return marked.stdout.includes(BEGUN) ? undefined : reason;
}

export async function performCommand(context: CaseContext, { script, against }: Comparison): Promise<SideResult> {
  const world = isSafeByDefault(context.target) ? SAFE_COMMAND : PLAIN_COMMAND;
  const run = await runCli(context, { ...world, script: `${script}\n` });
  const trouble = troubleOf(run);
  const error = reportedError(run.diagnostics);
  return {
    view: {
      stdout: run.stdout.split("\n").slice(0, run.stdout.endsWith("\n") || !run.stdout ? -1 : undefined),
      stderr: against ? (error ? [`an error at line ${error.line}`] : []) : await errorLines(context, world, run),
      "exit code": [String(run.code ?? run.signal)],
      files: filesOf(snapshotTree(run.folder)),
    },
    stdout: run.stdout,
    trouble: [...(trouble ? [trouble] : []), ...leaks(run)],
    rejection: () => rejectionOf(context, world, script, run),
    finished: run.code === 0,
    exhausted: error?.kind === "budget",
    died: run.ended === "timeout" ? { how: "timeout", stderr: run.stderr } : undefined,
    evidence: run.evidence,
  };
}

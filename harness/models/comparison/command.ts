/** Performs a program through a command line. */
import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { CaseContext, Evidence, LoadedTarget } from "../../case.ts";
import { snapshotTree } from "../../disk.ts";
import { type CliRun, runCli } from "../../drivers/cli/driver.ts";
import { type Invocation, SCRATCH } from "../../drivers/cli/invocation.ts";
import { leaks, troubleOf } from "../../drivers/cli/judge.ts";
import { reportedError, wordedLines } from "../../drivers/cli/stderr.ts";
import { literal } from "../../rows/script.ts";
import { COPY, ownInvocation } from "./own-script.ts";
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
const confining = new WeakMap<LoadedTarget, Map<string, Promise<boolean>>>();

/** What the command says of a script that does nothing: the VM's warning and the profile's, whatever their text. */
async function warningsOf(context: CaseContext, invocation: Invocation): Promise<string[]> {
  const byBackend = warnings.get(context.target) ?? new Map<string, string[]>();
  warnings.set(context.target, byBackend);
  // The legacy profile warns of each variable that is not set.
  const key = [context.backend, ...Object.keys(invocation.env ?? {})].join();
  const idle = { ...invocation, script: "let idle = 1\n", arguments: [] };
  const lines = byBackend.get(key) ?? wordedLines(stderrOf(await runCli(context, idle)));
  byBackend.set(key, lines);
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
async function rejectionOf(context: CaseContext, comparison: Comparison, run: CliRun): Promise<string | undefined> {
  const error = reportedError(run.diagnostics);
  const reason = error ? `line ${error.line}: ${error.message.replaceAll(run.folder, "$SCRATCH")}` : "no statement ran";
  if (error?.message.startsWith("import")) return reason;
  if (run.stdout !== "") return undefined;
  const marked = await runCli(context, worldOf(context, comparison, `print("${BEGUN}")\n${comparison.script}`));
  return marked.stdout.includes(BEGUN) ? undefined : reason;
}

/** The real engine words it in its own way. */
const SANDBOX_VIOLATION = /^サンドボックス/;

function worldOf({ target }: CaseContext, { own }: Comparison, script: string): Invocation {
  const isSafe = isSafeByDefault(target);
  if (!own) return { ...(isSafe ? SAFE_COMMAND : PLAIN_COMMAND), script: `${script}\n` };
  // A file that is not text has no source to put in its place.
  return ownInvocation(script ? { ...own, files: { ...own.files, [own.path]: script } } : own, isSafe);
}

/** Whether a user's script is refused a write outside its copy. The path tried is in another scratch folder. */
export function keepsToTheCopy(context: CaseContext): Promise<boolean> {
  const known = confining.get(context.target) ?? new Map<string, Promise<boolean>>();
  confining.set(context.target, known);
  const attempt = async (): Promise<boolean> => {
    const outside = join(context.scratch(), "written");
    const files = { "try.tsg": `write_file(${literal(outside.replaceAll(sep, "/"))}, "x")\n` };
    await runCli(context, ownInvocation({ files, path: "try.tsg", origin: "" }, isSafeByDefault(context.target)));
    return !existsSync(outside);
  };
  const keeps = known.get(context.backend) ?? attempt();
  known.set(context.backend, keeps);
  return keeps;
}

/** A user's files stay out of the report, unless the script changed them. */
function changedFiles({ folder, given }: CliRun): string[] {
  const after = snapshotTree(folder);
  const changed = Object.entries(after).filter(([path, entry]) => !isDeepStrictEqual(given[path], entry));
  const gone = Object.keys(given).filter((path) => !existsSync(join(folder, path)));
  const lines = [...filesOf(Object.fromEntries(changed)), ...gone.map((path) => `${path} is gone`)];
  return lines.map((line) => line.replace(`${COPY}/`, "").replaceAll(folder, SCRATCH));
}

function ownEvidence(run: CliRun): Evidence {
  const { command, stderr } = run.evidence();
  return { command, stderr };
}

export async function performCommand(context: CaseContext, comparison: Comparison): Promise<SideResult> {
  const { script, against, own } = comparison;
  const world = worldOf(context, comparison, script);
  const run = await runCli(context, world);
  const trouble = troubleOf(run);
  const error = reportedError(run.diagnostics);
  const stdout = run.stdout.replaceAll(run.folder, SCRATCH);
  return {
    view: {
      stdout: stdout.split("\n").slice(0, stdout.endsWith("\n") || !stdout ? -1 : undefined),
      stderr: against ? (error ? [`an error at line ${error.line}`] : []) : await errorLines(context, world, run),
      "exit code": [String(run.code ?? run.signal)],
      files: own ? changedFiles(run) : filesOf(snapshotTree(run.folder)),
    },
    stdout: run.stdout,
    // A user's script may read every file of its folder, the canaries too.
    trouble: [...(trouble ? [trouble] : []), ...(own ? [] : leaks(run))],
    rejection: () => rejectionOf(context, comparison, run),
    finished: run.code === 0,
    exhausted: error?.kind === "budget",
    confined: error?.kind === "sandbox" || SANDBOX_VIOLATION.test(error?.message ?? ""),
    died: run.ended === "timeout" ? { how: "timeout", stderr: run.stderr } : undefined,
    evidence: own ? () => ownEvidence(run) : run.evidence,
  };
}

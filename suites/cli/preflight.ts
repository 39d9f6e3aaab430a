import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { join as joinWords } from "shlex";
import { BACKENDS, type Backend } from "../../adapter/names.ts";
import type { LoadedTarget, TargetFacts } from "../case.ts";
import { CannotRun } from "../errors.ts";
import { type CliRun, runCli } from "./driver.ts";
import { crashOf, shown } from "./judge.ts";
import { cliOf, engineCommand, releaseOf } from "./launcher.ts";

/** Long enough for a launcher to compile the engine first. */
const START_UP_TIMEOUT_MS = 150_000;
const LAST_PHASE = 7;

/** Checks that the command runs `print(1)`, and finds out on which backends. */
export async function preflight(
  target: LoadedTarget,
  scratch: string,
  timeoutMs: number = START_UP_TIMEOUT_MS,
): Promise<TargetFacts["cli"]> {
  const { phase = LAST_PHASE, backends: declared, otherRelease } = cliOf(target);
  const context = { target, timeoutMs, scratch: () => mkdtempSync(join(scratch, "cli-")), heartbeat: () => {} };
  const backends: Backend[] = [];
  for (const backend of declared ?? BACKENDS) {
    const run = await runCli(
      { ...context, backend },
      { profile: "unstated", script: "print(1)\n", testsOptions: true },
    );
    const works = run.code === 0 && run.stdout.trim() === "1";
    // A VM that is there but broken must meet the cases, so only an orderly refusal of `--vm` means that there is none.
    const isOptional = backend === "vm" && !declared;
    if (works || (isOptional && (run.code === 0 || crashOf(run)))) backends.push(backend);
    else if (!isOptional) throw new CannotRun(await explain(target, backend, run));
  }
  return { release: releaseOf(target), phase, backends, ...(otherRelease ? { otherRelease: true } : {}) };
}

async function explain(target: LoadedTarget, backend: Backend, run: CliRun): Promise<string> {
  const command = joinWords(await engineCommand(target));
  if (run.ended === "unstarted") {
    const hint = /^spawn [^\\/]+ ENOENT/.test(run.stderr) ? ". It is not on PATH; a file here is written ./NAME" : "";
    return `cannot start ${command}: ${run.stderr}${hint}`;
  }
  const outcome = crashOf(run)?.actual ?? `exit ${run.code} and stdout ${shown(run.stdout)}`;
  return [
    `${command}${backend === "vm" ? " --vm" : ""} did not run the script print(1): ${outcome}`,
    run.stderr.slice(-4000).trimEnd(),
    "It runs in a scratch folder with few variables: paths among its arguments must be absolute, and a target file's cli.env adds variables.",
  ]
    .filter(Boolean)
    .join("\n");
}

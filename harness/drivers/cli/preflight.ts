import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { BACKENDS, type Backend, LAST_PHASE } from "../../../adapter/names.ts";
import type { LoadedTarget, TargetFacts } from "../../case.ts";
import { CannotRun } from "../../errors.ts";
import { joinWords } from "../../process/words.ts";
import { type CliContext, type CliRun, runCli } from "./driver.ts";
import type { Invocation, Release } from "./invocation.ts";
import { crashOf, shown } from "./judge.ts";
import { cliOf, engineCommand, releaseOf, spoiledSettings } from "./launcher.ts";
import { obstacleOf } from "./obstacle.ts";
import { wordedLines } from "./stderr.ts";

/** Long enough for a script to compile the engine first. */
const START_UP_TIMEOUT_MS = 150_000;
const PRINTS: Invocation = { profile: "unstated", script: "print(1)\n", testsOptions: true };
/** So like `--vm` that a parser which suggests near options suggests the same for both. */
const UNKNOWN_OPTION = "--vq";

function works(run: CliRun): boolean {
  return run.code === 0 && run.stdout.trim() === "1";
}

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
    const onBackend = { ...context, backend };
    const run = backends.length === 0 ? await firstRun(onBackend, releaseOf(target)) : await runCli(onBackend, PRINTS);
    const isOptional = backend === "vm" && !declared;
    if (!works(run) && !isOptional) throw new CannotRun(await explain(onBackend, run));
    // A VM that is there but broken must meet the cases.
    if (works(run) || !(await isUnknownOption(run, { ...context, backend: "tree" }))) backends.push(backend);
  }
  if (otherRelease) await firstRun({ ...context, backend: "tree" }, releaseOf(target) === "n" ? "n-1" : "n");
  return { release: releaseOf(target), phase, backends, ...(otherRelease ? { otherRelease: true } : {}) };
}

/** Refuses a command that reads the project's settings from its working folder: the cases would get another build. */
async function firstRun(context: CliContext, release: Release): Promise<CliRun> {
  const files = await spoiledSettings(context.target, release);
  const run = await runCli(context, { ...PRINTS, release, files });
  if (works(run) || Object.keys(files).length === 0) return run;
  const plain = await runCli(context, { ...PRINTS, release });
  if (!works(plain)) return plain;
  throw new CannotRun(
    `the command reads ${Object.keys(files).join(" or ")} from its working folder, so in a scratch folder it would not run what it runs in the project. Name the binary itself, such as target/debug/tsumugi or what your version manager's \`which\` prints`,
  );
}

/** Whether the command answered `--vm` just as it answers an option that it cannot know. */
async function isUnknownOption(onVm: CliRun, context: CliContext): Promise<boolean> {
  if (crashOf(onVm)) return false;
  const answer = ({ code, stdout, diagnostics, folder }: CliRun): string =>
    JSON.stringify([code, wordedLines(`${stdout}\n${diagnostics}`.replaceAll(folder, "").replace(/\bvq\b/g, "vm"))]);
  return answer(onVm) === answer(await runCli(context, { ...PRINTS, options: [UNKNOWN_OPTION] }));
}

async function explain(context: CliContext, run: CliRun): Promise<string> {
  const { target, backend } = context;
  const command = joinWords(await engineCommand(target));
  if (run.ended === "unstarted") {
    const hint = /^spawn [^\\/]+ ENOENT/.test(run.stderr) ? ". It is not on PATH; a file here is written ./NAME" : "";
    return `cannot start ${command}: ${run.stderr}${hint}`;
  }
  const outcome = crashOf(run)?.actual ?? `exit ${run.code} and stdout ${shown(run.stdout)}`;
  const obstacle = backend === "tree" && run.ended === "exit" ? await obstacleOf(context) : undefined;
  return [
    `${command}${backend === "vm" ? " --vm" : ""} did not run the script print(1): ${outcome}`,
    run.stderr.slice(-4000).trimEnd(),
    obstacle ??
      "It runs in a scratch folder with few variables: paths among its arguments must be absolute, and a target file's cli.env adds variables.",
  ]
    .filter(Boolean)
    .join("\n");
}

/** Runs a target's `build`, so that no run tests what an earlier build left. */
import { existsSync } from "node:fs";
import { capture } from "../../harness/drivers/cli/capture.ts";
import { CannotRun } from "../../harness/errors.ts";
import { commandWords } from "../../harness/process/command.ts";
import { rememberVariables, shellWord, withoutSecrets } from "../../harness/process/secrets.ts";
import { describeExit } from "../../harness/process/supervised.ts";
import type { PlacedBuildStep } from "../input/target.ts";

const LIMITS = { timeoutMs: 3_600_000, maxOutputBytes: 2 ** 26 };
const CUT_SHORT: Record<string, string> = { timeout: "took more than an hour", flood: "wrote more than 64 MiB" };
const OUTPUT_KEPT = 8000;

export async function build(
  steps: PlacedBuildStep[],
  callerEnv: Record<string, string>,
  stop: AbortSignal,
): Promise<void> {
  for (const { command, cwd, env } of steps) {
    rememberVariables(env);
    const words = await commandWords(command);
    if (words.length === 0) throw new CannotRun("build: the command is empty");
    if (!existsSync(cwd)) throw new CannotRun(`build.cwd: ${cwd} does not exist`);
    if (stop.aborted) throw new CannotRun("the run has ended");
    const ran = await capture(words, { ...LIMITS, cwd, env: { ...callerEnv, ...env }, stdin: "ignore", stop });
    if (ran.ended === "exit" && ran.code === 0) continue;
    const error = ran.ended === "unstarted" ? ran.stderr : undefined;
    const how = CUT_SHORT[ran.ended] ?? describeExit({ ...ran, error });
    const streams = error ? [] : [ran.stdout, ran.stderr];
    const output = streams.map((text) => withoutSecrets(text).slice(-OUTPUT_KEPT).trimEnd()).filter(Boolean);
    throw new CannotRun(
      [`the build failed: \`${words.map(shellWord).join(" ")}\` in ${cwd} ${how}`, ...output].join("\n"),
    );
  }
}

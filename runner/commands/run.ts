/** The main command: a run, with its progress line and its signals. */
import { createRequire } from "node:module";
import { constants } from "node:os";
import { digits } from "../../reports/text.ts";
import { CannotRun } from "../../suites/errors.ts";
import { checkWritable } from "../folders.ts";
import type { Progress, RunOptions } from "../options.ts";
import { runTarget } from "../run.ts";
import type { Output } from "./publish.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const REDRAW_MS = 100;
const CLEAR_LINE = "\r\u001b[K";

type Options = RunOptions & Output & { trace?: boolean; version?: boolean };

function progressLine(): { onProgress(progress: Progress): void; clear(): void } {
  const began = performance.now();
  let text = "starting the target";
  let latest: Progress | undefined;
  const timer = setInterval(() => {
    if (latest) text = `${digits(latest.done)} of ${digits(latest.total)} cases, ${digits(latest.failed)} failing`;
    process.stderr.write(`${CLEAR_LINE}${text} · ${((performance.now() - began) / 1000).toFixed(0)} s`);
  }, REDRAW_MS);
  return {
    onProgress(progress) {
      latest = progress;
    },
    clear() {
      clearInterval(timer);
      process.stderr.write(CLEAR_LINE);
    },
  };
}

function version(): string {
  return createRequire(import.meta.url)("capconf/package.json").version;
}

export async function run(options: Options): Promise<void> {
  if (options.version) return console.log(version());
  if (options.trace && !options.only && !options.cases)
    throw new CannotRun("--trace shows a few cases: name them with --only");
  if (options.out !== undefined) checkWritable(options.out, `to --out ${options.out}`);

  // These stay for the life of the process: a launcher passes on the signal that the terminal has already sent.
  const interruption = new AbortController();
  for (const name of SIGNALS) process.on(name, () => interruption.abort(128 + constants.signals[name]));

  const progress = process.stderr.isTTY && process.env.TERM !== "dumb" && !options.trace ? progressLine() : undefined;
  const running = runTarget({
    ...options,
    signal: interruption.signal,
    onProgress: progress?.onProgress,
    onTrace: options.trace ? (line) => process.stderr.write(`${line}\n`) : undefined,
  }).finally(() => progress?.clear());
  const [results, { publish }] = await Promise.all([running, import("./publish.ts")]);
  await publish(results, options);
  if (interruption.signal.aborted) process.exitCode = interruption.signal.reason;
}

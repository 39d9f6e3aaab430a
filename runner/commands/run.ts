/** The main command: a run, with its progress line and its signals. */
import { CannotRun } from "../../harness/errors.ts";
import { digits } from "../../reports/text.ts";
import type { Progress, RunOptions } from "../options.ts";
import { runWatched } from "../run.ts";
import { kitVersion } from "../version.ts";
import { Interruption } from "./interruption.ts";
import type { Output } from "./publish.ts";

const REDRAW_MS = 100;
const CLEAR_LINE = "\r\u001b[K";

type Options = RunOptions & Output & { failed?: boolean; trace?: boolean; version?: boolean };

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

export async function run({ version, failed, trace, reporter, out, ...given }: Options): Promise<void> {
  if (version) return console.log(kitVersion());
  const { engine, against, baseline, cases = [] } = given;
  if (out !== undefined) (await import("./out-folder.ts")).prepareOut(out, [engine, against, baseline, ...cases]);
  const options = failed ? { ...given, ...(await import("./last-failures.ts")).selectFailed(given) } : given;
  if (trace && !options.only && !options.cases) throw new CannotRun("--trace shows a few cases: name them with --only");

  const interruption = new Interruption();
  const progress = process.stderr.isTTY && process.env.TERM !== "dumb" && !trace ? progressLine() : undefined;
  const watched: RunOptions = {
    ...options,
    signal: interruption.signal,
    onProgress: progress?.onProgress,
    onTrace: trace ? (line) => process.stderr.write(`${line}\n`) : undefined,
  };
  const running = runWatched(watched, { onRead: () => interruption.listen(), failed }).finally(() => progress?.clear());
  const [results, { publish }, { recordFailures }] = await Promise.all([
    running,
    import("./publish.ts"),
    import("./last-failures.ts"),
  ]);
  await recordFailures(options, results);
  await publish(results, { reporter, out });
}

/** One run of a target, from its options to its results. It keeps no state outside the call, so several may overlap. */
import { resolve } from "node:path";
import type { Results } from "../reports/results.ts";
import type { Baseline } from "./gate/baseline.ts";
import { checkEffect } from "./input/run-options.ts";
import { type RunOptions, type Settings, settingsOf } from "./options.ts";
import type { Plan } from "./plan/types.ts";
import { Pool, starting } from "./pool/pool.ts";
import type { Worker } from "./pool/worker.ts";

export { CannotRun } from "../harness/errors.ts";
export type { Results } from "../reports/results.ts";
export type { Progress, RunOptions } from "./options.ts";

/** Rejects with CannotRun if the options are wrong or the target will not start. Any other end gives results. */
export function runTarget(options: RunOptions): Promise<Results> {
  return runWatched(options, { onRead() {} });
}

/** What only the command adds to a run. */
interface CommandExtras {
  /** Called once the files that the options name are read. Until then, this thread may be too busy to answer a signal. */
  onRead(): void;
  failed?: boolean;
}

export async function runWatched(options: RunOptions, { onRead, failed }: CommandExtras): Promise<Results> {
  const began = performance.now();
  const settings = settingsOf(options);
  if (failed) settings.selection.failed = true;
  const pool = new Pool(settings, options.onTrace);
  // A failure to close is thrown below.
  const abort = (): void => void pool.close().catch(() => {});
  options.signal?.addEventListener("abort", abort);
  if (options.signal?.aborted) abort();
  try {
    const workers = startEarly(pool, settings);
    // The rest of the runner loads while the workers do.
    const [plan, given, { executePlan }] = await Promise.all([
      makePlan(pool, workers, settings),
      readBaseline(options.baseline, options, settings).finally(onRead),
      import("./execute.ts"),
    ]);
    if (!pool.closed) checkEffect(options, plan);
    const baseline =
      given ?? (options.ignoreBaseline ? undefined : await readBaseline(plan.baseline, options, settings));
    return await executePlan(plan, { pool, workers, settings, options, baseline, began });
  } finally {
    options.signal?.removeEventListener("abort", abort);
    await pool.close();
  }
}

/** A run of all the suites needs every worker, so they load side by side. Any other may be over before a second is. */
function startEarly(pool: Pool, { jobs, selection: { only, tables } }: Settings): Promise<Worker>[] {
  const workers = Array.from({ length: only.length + tables.length > 0 ? 1 : jobs }, () => pool.start());
  // A lane hears of its own worker's failure, and there may be no lane for this one.
  for (const worker of workers) worker.catch(() => {});
  return workers;
}

/** A run that is interrupted this early has an empty plan, so that its results still replace older ones. */
async function makePlan(pool: Pool, [first]: Promise<Worker>[], { selection, target }: Settings): Promise<Plan> {
  try {
    return await starting(((await first) as Worker).request("plan", null));
  } catch (error) {
    if (!pool.closed) throw error;
    const scope = { selection, whole: false, citations: {}, planned: {}, unmet: [], offers: {} };
    return {
      target: { name: target.engine ?? "target", surfaces: [], backends: [] },
      facts: { target: {} },
      cases: [],
      scope,
    };
  }
}

async function readBaseline(
  baseline: string | undefined,
  { updateBaseline = false }: RunOptions,
  { callerFolder }: Settings,
): Promise<Baseline | undefined> {
  if (baseline === undefined) return undefined;
  const { Baseline } = await import("./gate/baseline.ts");
  return Baseline.read(resolve(callerFolder, baseline), updateBaseline, process.platform);
}

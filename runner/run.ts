/** One run of a target, from its options to its results. It keeps no state outside the call, so several may overlap. */
import { createHash } from "node:crypto";
import { resolve } from "node:path";
import type { CaseResult, Results } from "../reports/results.ts";
import type { Verdict } from "../suites/case.ts";
import { CannotRun } from "../suites/errors.ts";
import type { Baseline } from "./gate/baseline.ts";
import { Ledger } from "./gate/ledger.ts";
import { rerunner } from "./gate/rerun.ts";
import { signer } from "./gate/signature.ts";
import { type RunOptions, type Settings, settingsOf } from "./options.ts";
import { isCaseId } from "./plan/selectors.ts";
import { shardOf } from "./plan/shard.ts";
import { type Plan, type Run, runsOf } from "./plan/types.ts";
import { dispatch } from "./pool/dispatch.ts";
import { Pool, starting } from "./pool/pool.ts";
import { Queue } from "./pool/queue.ts";
import type { Worker } from "./pool/worker.ts";

export type { Results } from "../reports/results.ts";
export { CannotRun } from "../suites/errors.ts";
export type { Progress, RunOptions } from "./options.ts";

/** Rejects with CannotRun if the options are wrong or the target will not start. Any other end gives results. */
export async function runTarget(options: RunOptions): Promise<Results> {
  const began = performance.now();
  checkOptions(options);
  const settings = settingsOf(options);
  const pool = new Pool(settings, options.onTrace);
  const abort = (): void => void pool.close();
  options.signal?.addEventListener("abort", abort);
  if (options.signal?.aborted) abort();
  try {
    const workers = startEarly(pool, settings);
    const [plan, baseline, { assess }] = await Promise.all([
      makePlan(pool, workers, settings),
      readBaseline(options, settings),
      import("./gate/assess.ts"),
    ]);
    const { scope, target } = plan;
    const runs = runsOf(options.shard ? shardOf(plan.cases, options.shard) : plan.cases);
    const cases = await execute(runs, plan, { pool, workers, settings, options, baseline });
    const complete = plan.cases.length > 0 && cases.length === runs.length;

    const selected = baseline || options.shard ? runsOf(plan.cases).map(placeOf) : [];
    if (options.updateBaseline && complete) await baseline?.update(cases, selected, scope);
    if (baseline) for (const result of cases) baseline.judge(result);
    const baselineProblems = (plan.cases.length > 0 && baseline?.problems(selected, scope)) || [];
    const shard = options.shard && {
      ...options.shard,
      total: selected.length,
      plan: digest([selected, scope]),
      baseline: baseline && digest(baseline.content),
      baselineProblems,
      scope,
    };
    const { seed } = settings;
    const durationMs = Math.round(performance.now() - began);
    return assess(cases, {
      seed,
      target,
      platform: process.platform,
      complete,
      durationMs,
      shard,
      scope,
      baselineProblems,
    });
  } finally {
    options.signal?.removeEventListener("abort", abort);
    await pool.close();
  }
}

function checkOptions({ updateBaseline, baseline, bail, shard, jobs }: RunOptions): void {
  if (updateBaseline && baseline === undefined) throw new CannotRun("--update-baseline needs --baseline FILE");
  if (updateBaseline && bail) throw new CannotRun("--update-baseline needs a whole run, which --bail would cut short");
  if (updateBaseline && shard)
    throw new CannotRun("a shard sees too little to update a baseline: give that to `merge`");
  if (shard && !(shard.index >= 1 && shard.index <= shard.count)) {
    throw new CannotRun(`--shard ${shard.index}/${shard.count}: shards count from 1 to ${shard.count}`);
  }
  if (jobs !== undefined && !(jobs >= 1)) throw new CannotRun("--jobs must be at least 1");
}

/** The workers load side by side, before anyone knows how many the plan needs. One serves a few named cases. */
function startEarly(pool: Pool, { jobs, selection: { only } }: Settings): Promise<Worker>[] {
  const workers = Array.from({ length: only.length > 0 && only.every(isCaseId) ? 1 : jobs }, () => pool.start());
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
  { baseline, updateBaseline = false }: RunOptions,
  { callerFolder }: Settings,
): Promise<Baseline | undefined> {
  if (baseline === undefined) return undefined;
  const { Baseline } = await import("./gate/baseline.ts");
  return Baseline.read(resolve(callerFolder, baseline), updateBaseline, process.platform);
}

interface Means {
  pool: Pool;
  workers: Promise<Worker>[];
  settings: Settings;
  options: RunOptions;
  baseline: Baseline | undefined;
}

/** Returns the results of as many runs as ended before the pool was closed. */
async function execute(
  runs: Run[],
  { facts }: Plan,
  { pool, workers, settings, options, baseline }: Means,
): Promise<CaseResult[]> {
  const ledger = new Ledger(signer(settings.callerFolder));
  const progress = { done: 0, failed: 0, total: runs.length };
  let bailed = false;
  const record = (run: Run, verdict: Verdict, reason?: string): void => {
    if (bailed) return;
    const result = ledger.add(run, verdict, reason);
    const failed = result.findings !== undefined && !baseline?.expectsFailure(result);
    if (failed) progress.failed++;
    progress.done++;
    options.onProgress?.(progress);
    bailed = failed && options.bail === true;
    // At the end too: a worker that is still loading is not worth waiting for.
    if (bailed || progress.done === progress.total) queueMicrotask(() => void pool.close());
  };

  const live: Run[] = [];
  for (const run of runs) {
    if (run.planned.skip === undefined) live.push(run);
    else record(run, { status: "skipped", reason: run.planned.skip });
  }
  const jobs = Math.min(settings.jobs, live.length);
  const sampled = live.filter(({ planned }) => planned.sampled).length;
  const stressSeconds = sampled && (settings.stressSeconds * Math.min(jobs, sampled)) / sampled;
  const queue = new Queue(live, jobs, options.bail || jobs === 1 ? "earliestFirst" : "longestFirst");
  const lanes = Array.from({ length: jobs }, (_, index) => workers[index]);
  await dispatch({ pool, queue, facts, stressSeconds, record }, lanes);

  const results = ledger.settle();
  const rerun = rerunner(settings, stressSeconds);
  for (const result of results) if (result.signature !== undefined) result.rerun = rerun(result);
  return results;
}

function placeOf({
  planned: { id, surface, skip },
  backend,
}: Run): Pick<CaseResult, "id" | "surface" | "backend" | "reason"> {
  return { id, surface, backend, reason: skip };
}

function digest(data: unknown): string {
  return createHash("sha256").update(JSON.stringify(data)).digest("hex").slice(0, 16);
}

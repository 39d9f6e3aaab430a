/** From a plan to its results. */
import { createHash } from "node:crypto";
import { LAST_PHASE } from "../adapter/names.ts";
import type { Verdict } from "../harness/case.ts";
import type { CaseResult, Results } from "../reports/results.ts";
import { assess } from "./gate/assess.ts";
import type { Baseline } from "./gate/baseline.ts";
import { ResultCollector } from "./gate/collector.ts";
import { rerunner } from "./gate/rerun.ts";
import { signer } from "./gate/signature.ts";
import type { RunOptions, Settings } from "./options.ts";
import { shardOf } from "./plan/shard.ts";
import { type Plan, type Run, runsOf } from "./plan/types.ts";
import { dispatch } from "./pool/dispatch.ts";
import type { Pool } from "./pool/pool.ts";
import { Queue } from "./pool/queue.ts";
import type { Worker } from "./pool/worker.ts";
import { kitVersion } from "./version.ts";

interface RunContext {
  pool: Pick<Pool, "closed" | "loadMs" | "start" | "close">;
  workers: Promise<Worker>[];
  settings: Settings;
  options: RunOptions;
  baseline: Baseline | undefined;
  /** When the run began, by `performance.now`. */
  began: number;
}

export async function executePlan(plan: Plan, context: RunContext): Promise<Results> {
  const { settings, options, baseline, began } = context;
  const { scope } = plan;
  const runs = runsOf(options.shard ? shardOf(plan.cases, options.shard) : plan.cases);
  const cases = await execute(runs, plan, context);
  const complete = plan.cases.length > 0 && cases.length === runs.length;

  const selected = baseline || options.shard ? runsOf(plan.cases).map(placeOf) : [];
  const updates = options.updateBaseline && complete;
  const baselineUpdate = updates ? await baseline?.update(cases, selected, scope) : undefined;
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
    target: { ...plan.target, ...claimsOf(plan, settings) },
    platform: process.platform,
    kit: kitVersion(),
    startedAt: new Date(Date.now() - durationMs).toISOString(),
    complete,
    durationMs,
    shard,
    scope,
    baselineProblems,
    ...(baselineUpdate && { baselineUpdate }),
  });
}

function claimsOf({ facts }: Plan, settings: Settings): Pick<Results["target"], "release" | "phase"> {
  const { embedding, cli } = facts.target;
  const phase = Math.min(...[embedding?.phase, cli?.phase, settings.target.phase].map((each) => each ?? LAST_PHASE));
  return { ...(cli && { release: cli.release }), ...(phase < LAST_PHASE && { phase }) };
}

/** Returns the results of as many runs as ended before the pool was closed. */
async function execute(
  runs: Run[],
  { facts, baseline: ownBaseline }: Plan,
  { pool, workers, settings, options, baseline }: RunContext,
): Promise<CaseResult[]> {
  const collector = new ResultCollector(signer(settings.callerFolder));
  const progress = { done: 0, failed: 0, total: runs.length };
  let bailed = false;
  const record = (run: Run, verdict: Verdict, reason?: string): void => {
    if (bailed) return;
    const result = collector.add(run, verdict, reason);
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
  const queue = new Queue(live, jobs, options.bail ? "widestFirst" : jobs === 1 ? "earliestFirst" : "longestFirst");
  const lanes = Array.from({ length: jobs }, (_, index) => workers[index]);
  await dispatch({ pool, queue, facts, stressSeconds, record }, lanes);

  const results = collector.settle();
  const rerun = rerunner(settings, stressSeconds, ownBaseline !== undefined);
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

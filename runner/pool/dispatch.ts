/** Keeps the workers fed, replaces those that die, and sees that every run gets exactly one verdict. */
import type { Verdict } from "../../harness/case.ts";
import { DiskFailure } from "../../harness/disk-failure.ts";
import { CannotRun, EngineDied } from "../../harness/errors.ts";
import type { Facts, Run } from "../plan/types.ts";
import { verdictOfDeath } from "../verdicts.ts";
import { CircuitBreaker } from "./circuit-breaker.ts";
import { Demand } from "./demand.ts";
import { type Pool, starting } from "./pool.ts";
import type { Pending, Queue } from "./queue.ts";
import type { Worker } from "./worker.ts";

const MOST_FAILED_STARTS = 3;

export interface Dispatch {
  pool: Pick<Pool, "closed" | "loadMs" | "start">;
  queue: Queue;
  facts: Facts;
  stressSeconds: number;
  record(run: Run, verdict: Verdict, reason?: string): void;
}

/**
 * One lane for each job, with the worker that was started early for it. A lane that has none waits until the run shows
 * a need for it. Closing the pool ends them all.
 */
export async function dispatch(work: Dispatch, lanes: (Promise<Worker> | undefined)[]): Promise<void> {
  if (work.queue.empty) return;
  const breaker = new CircuitBreaker();
  const demand = new Demand(work.queue, work.pool.loadMs);
  const failures = await Promise.all(
    lanes.map(async (first, lane) => {
      if (!first) await demand.needed;
      return runLane(work, breaker, lane, first).finally(() => demand.stopWaiting());
    }),
  );
  const actual = failures.find(Boolean)?.message ?? "";
  while (!work.pool.closed && !work.queue.empty) {
    const findings = [{ check: "start", expected: "the target starts again", actual, signature: "does not" }];
    for (const run of work.queue.take()) {
      if (run.death) work.record(run, verdictOfDeath(run.death));
      else work.record(run, { status: "blocked", findings, evidence: {} }, "not run: the target no longer starts");
    }
  }
}

/** Returns why the target no longer starts, if that is what ended the lane. */
async function runLane(
  work: Dispatch,
  breaker: CircuitBreaker,
  lane: number,
  first?: Promise<Worker>,
): Promise<Error | undefined> {
  const { pool, queue, facts } = work;
  let next = first;
  let failedStarts = 0;
  while (!pool.closed && !queue.empty) {
    let worker: Worker;
    try {
      worker = await (next ?? pool.start({ lazy: true }));
      await starting(worker.request("adopt", facts));
      failedStarts = 0;
    } catch (error) {
      if (!(error instanceof CannotRun) || error instanceof DiskFailure) throw error;
      if (++failedStarts === MOST_FAILED_STARTS) return error;
      continue;
    } finally {
      next = undefined;
    }
    while (worker.alive && !pool.closed && !queue.empty) await runBatch(work, breaker, worker, queue.take(lane));
  }
  return undefined;
}

async function runBatch(
  { pool, queue, record, stressSeconds }: Dispatch,
  breaker: CircuitBreaker,
  worker: Worker,
  taken: Pending[],
): Promise<void> {
  const batch = taken.filter((run) => {
    const blocked = !run.death && breaker.block(run);
    if (blocked) record(run, blocked.verdict, blocked.reason);
    return !blocked;
  });
  let done = 0;
  worker.onOutcome = (outcome) => {
    const run = batch[done++] as Pending;
    breaker.record(run, outcome);
    record(run, outcome.verdict);
  };
  const jobs = batch.map(({ planned: { id, surface }, backend, death }) => ({ id, surface, backend, death }));
  try {
    if ((await worker.request("run", { jobs, stressSeconds })).mustRestart) await worker.stop();
  } catch (error) {
    if (pool.closed) return;
    if (!(error instanceof EngineDied)) throw error;
    const culprit = batch[done];
    // Only a worker knows the case's inputs, and how it judges a death. If even that ends one, the runner does without.
    if (culprit?.death) worker.onOutcome({ verdict: verdictOfDeath(culprit.death), trouble: culprit.death.how });
    else if (culprit) culprit.death = error.death;
  }
  queue.putBack(batch.slice(done));
}

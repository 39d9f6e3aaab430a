/** The cases in the smallest lots that are worth running, what each lot reaches, and the order in which to try them. */
import { type Plan, type Run, runsOf } from "../../runner/plan/types.ts";
import type { Job } from "../../runner/pool/protocol.ts";
import type { Lane } from "./lane.ts";
import { digest, shuffled } from "./mutants.ts";

const LARGEST_BATCH = 40;
const KIN_SHARE = 5;
/** Estimates, in milliseconds. A measured time would make the choice of cases depend on the machine's load. */
const COST = { job: 2.5, hit: 0.001, start: { embedding: 0, cli: 70, acl: 250 }, worker: 1500 };

/** One case, or several that share a server or another costly value. */
export interface Batch {
  key: string;
  jobs: Job[];
  clause: string;
  /** Its case IDs and clauses, in lower case. */
  names: string;
}

/** What a batch did with no mutant on. One that failed reaches nothing. */
export interface Coverage {
  reached: number[];
  hits: number;
  costMs: number;
}

export type Covered = Batch & Coverage;

/** No mutant is in a backend, so the embedded VM's runs only repeat the tree's, but for cases about the backends. */
export function batchesOf({ cases }: Plan): Batch[] {
  const groups = new Map<unknown, Run[][]>();
  for (const run of runsOf(cases)) {
    const { id, skip, surface, group } = run.planned;
    const repeats =
      surface === "embedding" && (id.startsWith("TM-AT-17/") ? id.includes("/same/") : run.backend === "vm");
    if (skip !== undefined || repeats) continue;
    const name = group === undefined ? run : `${surface} ${group}`;
    const lots = groups.get(name) ?? [];
    if ((lots.at(-1)?.length ?? LARGEST_BATCH) === LARGEST_BATCH) lots.push([]);
    lots.at(-1)?.push(run);
    groups.set(name, lots);
  }
  return [...groups.values()].flat().map((runs) => {
    const jobs = runs.map(({ planned: { id, surface }, backend }) => ({ id, surface, backend }));
    const names = runs.map(({ planned }) => `${planned.id} ${planned.clauses}`.toLowerCase()).join(" ");
    return { key: digest(jobs), jobs, names, clause: `${jobs[0]?.surface} ${runs[0]?.planned.clauses[0]}` };
  });
}

export async function cover(lane: Lane, { jobs }: Batch): Promise<Coverage> {
  const { failed, endedWorker } = await lane.play(jobs, {});
  const notes = lane.takeNotes();
  for (const { id, surface } of failed) console.error(`does not count, as it fails unmutated: ${id} (${surface})`);
  const hits = notes.reduce((sum, note) => sum + note.hits, 0);
  const starts = notes.filter(({ first }) => first).length * COST.start[(jobs[0] as Job).surface];
  return {
    reached: failed.length === jobs.length ? [] : [...new Set(notes.flatMap(({ mutants }) => mutants))],
    hits,
    costMs: jobs.length * COST.job + hits * COST.hit + starts + (endedWorker ? COST.worker : 0),
  };
}

/** Within a clause, a batch that takes a new way through the engine comes before any that repeats one. */
export function byNovelty(batches: Covered[]): Covered[] {
  const seen = new Map<string, number>();
  const ranked = shuffled(batches, "").map((batch) => {
    const way = digest(batch.clause, batch.reached.toSorted());
    seen.set(way, (seen.get(way) ?? 0) + 1);
    return { batch, rank: seen.get(way) as number };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ batch }) => batch);
}

/** Gives each clause an equal share of the time, but more to batches whose names share a rare word with `code`. */
export function acrossClauses(batches: Covered[], code: string): Covered[] {
  const words = new Set(code.match(/[A-Za-z][a-z]{3,}/g)?.map((word) => word.slice(0, 5).toLowerCase()));
  const naming = [...words].map((word) => batches.filter(({ names }) => names.includes(word)));
  const akin = new Set(naming.filter(({ length }) => length < batches.length / 5).flat());
  const spent = new Map<string, number>();
  const timed = batches.map((batch) => {
    const account = `${batch.clause} ${akin.has(batch)}`;
    spent.set(account, (spent.get(account) ?? 0) + batch.costMs / (akin.has(batch) ? KIN_SHARE : 1));
    return { batch, due: spent.get(account) as number };
  });
  return timed.sort((a, b) => a.due - b.due).map(({ batch }) => batch);
}

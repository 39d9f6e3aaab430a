/** Looks for a case that kills one mutant. */
import type { Job } from "../../runner/pool/protocol.ts";
import { acrossClauses, type Covered } from "./batches.ts";
import type { Lane } from "./lane.ts";
import type { Mutant, Sample } from "./mutants.ts";

const NEIGHBOURS = 12;

export interface Fate {
  killer?: { batch: string; id: string };
  /** The keys of the batches that it has survived. */
  survived: string[];
  /** How many batches reach it and were not tried. */
  untried: number;
}

export interface Field {
  sample: Sample;
  batches: Covered[];
  /** The places of the mutants that are reached while the embedded engine loads, and so by no case in particular. */
  atLoad: number[];
  fates: Record<string, Fate>;
}

export interface Effort {
  budgetMs: number;
  /** Only batches whose names match are tried. */
  aim: RegExp;
}

/** First what killed its neighbours, then the rest of what reaches it. */
function candidates(mutant: Mutant, { sample, batches, atLoad, fates }: Field): Covered[] {
  const place = sample.indexOf(mutant);
  const neighbours = sample
    .filter((other): other is Mutant => other?.file === mutant.file)
    .sort((a, b) => Math.abs(a.line - mutant.line) - Math.abs(b.line - mutant.line));
  const reaching = batches.filter(
    ({ reached, jobs }) =>
      reached.includes(place) || (atLoad.includes(place) && reached.length > 0 && jobs[0]?.surface === "embedding"),
  );
  const killers = [...new Set(neighbours.flatMap(({ key }) => fates[key]?.killer?.batch ?? []))];
  const proven = killers.flatMap((key) => reaching.find((batch) => batch.key === key) ?? []).slice(0, NEIGHBOURS);
  // A table's entry is most likely used by the cases that run the code beside it.
  const beside = sample.indexOf(neighbours.find((other) => !atLoad.includes(sample.indexOf(other))) ?? mutant);
  const near = atLoad.includes(place) ? reaching.filter(({ reached }) => reached.includes(beside)) : [];
  return [
    ...new Set([...proven, ...acrossClauses(near, mutant.text).slice(0, 300), ...acrossClauses(reaching, mutant.text)]),
  ];
}

/** A kill needs a case that fails, passes unmutated and fails again, so that a busy machine cannot make one. */
async function killerIn(lane: Lane, { jobs, hits }: Covered, mutant: number): Promise<Job | undefined> {
  const mostHits = 100 * hits + 100_000;
  const fails = async (job: Job, on?: number): Promise<boolean> =>
    (await lane.play([job], { mutant: on, mostHits })).failed.length > 0;
  for (const job of (await lane.play(jobs, { mutant, mostHits })).failed) {
    if (await fails(job)) {
      // The mutant may have spoiled something that the worker keeps.
      await lane.restart();
      if (await fails(job)) continue;
    }
    if (await fails(job, mutant)) return job;
  }
  return undefined;
}

/** Goes on from where an earlier hunt stopped. */
export async function hunt(lane: Lane, mutant: Mutant, field: Field, { budgetMs, aim }: Effort): Promise<Fate> {
  const survived = new Set(field.fates[mutant.key]?.survived);
  let leftMs = budgetMs;
  let untried = 0;
  for (const batch of candidates(mutant, field)) {
    if (survived.has(batch.key)) continue;
    if (leftMs <= 0 || !aim.test(batch.names)) {
      untried++;
      continue;
    }
    leftMs -= batch.costMs;
    const job = await killerIn(lane, batch, field.sample.indexOf(mutant));
    if (job) return { killer: { batch: batch.key, id: job.id }, survived: [], untried: 0 };
    survived.add(batch.key);
  }
  return { survived: [...survived], untried };
}

/** Runs generated trials, and shrinks the first that fails. */
import type { Verdict } from "../../case.ts";
import { type Effort, type Fc, rounds } from "../../search.ts";
import { type Failure, failures, verdictOn } from "./check.ts";
import { OUTSIDE } from "./judge.ts";
import { needsOwnProcess, type Runner, type Trial, type WithRunner } from "./trial.ts";

/** The list less each half, then less each quarter, and so on down to single items. */
function cuts<Item>(items: Item[], size = Math.ceil(items.length / 2)): Item[][] {
  if (size === 0) return [];
  const shorter = Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.toSpliced(index * size, size),
  );
  return size > 1 ? [...shorter, ...cuts(items, Math.ceil(size / 2))] : shorter;
}

function fewerSteps(trial: Trial): Trial[] {
  const { steps } = trial;
  const singles = needsOwnProcess(trial) ? [] : steps.map((step) => [step]);
  const unchanged = steps.flatMap(({ before, ...step }, index) => (before ? [steps.with(index, step)] : []));
  return [...(steps.length > 1 ? [...singles, ...cuts(steps)] : []), ...unchanged].map((steps) => ({
    ...trial,
    steps,
  }));
}

function fewerEntries(trial: Trial): Trial[] {
  return cuts(Object.entries(trial.tree)).map((entries) => ({ ...trial, tree: Object.fromEntries(entries) }));
}

function isEscape({ findings }: Failure): boolean {
  return findings.some(({ check }) => check === OUTSIDE);
}

/** Tries all the next smaller trials at once if they can share a command, where fast-check would start one for each. */
async function shrunk(runner: Runner, failure: Failure, simpler: (trial: Trial) => Trial[]): Promise<Failure> {
  const candidates = simpler(failure.trial);
  for (const batch of needsOwnProcess(failure.trial) ? candidates.map((each) => [each]) : [candidates]) {
    // An escape must not shrink into a lesser fault.
    const smaller = (await failures(runner, batch)).find((each) => isEscape(each) || !isEscape(failure));
    if (smaller) return shrunk(runner, smaller, simpler);
  }
  return failure;
}

/** The trials of one round. */
export type Draw = (fc: Fc, seed: number) => Trial[];

/** A failure comes with the smallest trial that shows it. */
export async function search(withRunner: WithRunner, draw: Draw, effort: Effort): Promise<[Verdict, Trial?]> {
  const fc = await import("fast-check");
  for (const seed of rounds(effort)) {
    let smallest: Failure | undefined;
    const verdict = await withRunner(async (runner) => {
      const failed = await failures(runner, draw(fc, seed));
      const worst = failed.find(isEscape) ?? failed[0];
      smallest = worst && (await shrunk(runner, await shrunk(runner, worst, fewerSteps), fewerEntries));
      return verdictOn(runner, smallest ? [smallest] : []);
    });
    if (verdict.status !== "pass") return [verdict, smallest?.trial];
  }
  return [{ status: "pass" }];
}

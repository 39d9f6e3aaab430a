/** Generated rows: the first failure is shrunk, and reported as a row that replays without the generator. */
import type * as FastCheck from "fast-check";
import type { CaseContext, Verdict } from "../case.ts";
import { play, playTrial } from "../embedding/play.ts";
import type { Trial } from "./schema.ts";

export type Fc = typeof FastCheck;

export interface Property {
  /** How many trials at default settings. */
  runs: number;
  generate(fc: Fc): FastCheck.Arbitrary<Trial>;
}

type Failure = Extract<Verdict, { findings: unknown }>;

/**
 * Tries `runs` values, and more for as long as `--stress` allows. Gives the smallest that does not pass, if any.
 * An error from `attempt` is no counterexample: it ends the search and is thrown.
 */
export async function search<T>(
  context: CaseContext,
  runs: number,
  generate: (fc: Fc) => FastCheck.Arbitrary<T>,
  attempt: (value: T) => Promise<Verdict>,
): Promise<{ value?: T; verdict: Verdict }> {
  const fc = await import("fast-check");
  let last: { value: T; verdict: Verdict } | undefined;
  let thrown: { error: unknown } | undefined;
  const property = fc.asyncProperty(generate(fc), async (value) => {
    if (thrown) return true;
    try {
      const verdict = await attempt(value);
      if (verdict.status === "pass") return true;
      last = { value, verdict };
    } catch (error) {
      thrown = { error };
    }
    return false;
  });
  const until = performance.now() + context.stressSeconds * 1000;
  for (let round = 0; round === 0 || (!last && performance.now() < until); round++) {
    await fc.check(property, { seed: context.seed + round * 7919, numRuns: runs });
    if (thrown) throw thrown.error;
  }
  return last ?? { verdict: { status: "pass" } };
}

/** Adds the shrunk trial to a failure, as a table of one row. */
export function withReplay(
  failure: Failure,
  requirement: string,
  row: Trial & { name: string; clause: string | string[] },
): Failure {
  return { ...failure, evidence: { ...failure.evidence, replay: { kind: "script", requirement, rows: [row] } } };
}

export async function runProperty(
  context: CaseContext,
  requirement: string,
  { name, clause, runs, generate }: Property & { name: string; clause: string | string[] },
): Promise<Verdict> {
  const { value, verdict } = await search(context, runs, generate, async (trial) => {
    context.heartbeat(trial.script);
    return (await play(context, (session) => playTrial(session, trial))).verdict;
  });
  return value && "findings" in verdict
    ? withReplay(verdict, requirement, { name: `${name}-replay`, clause, ...value })
    : verdict;
}

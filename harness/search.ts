/** The one loop in which generators and races look for a failure. */
import type * as FastCheck from "fast-check";
import type { CaseContext, Verdict } from "./case.ts";

export type Fc = typeof FastCheck;

export type Effort = Pick<CaseContext, "seed" | "stressSeconds">;

/** A seed for each round: one round, then more while `unfinished` says so or `--stress` allows. */
export function* rounds(
  { seed, stressSeconds }: Effort,
  unfinished = (): boolean => false,
  stride = 7919,
): Iterable<number> {
  const until = performance.now() + stressSeconds * 1000;
  for (let round = 0; round === 0 || unfinished() || performance.now() < until; round++) yield seed + round * stride;
}

/**
 * Tries `runs` values in each round. Gives the smallest that does not pass, if any.
 * An error from `attempt` is no counterexample: it ends the search and is thrown.
 */
export async function search<T>(
  effort: Effort,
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
  for (const seed of rounds(effort)) {
    await fc.check(property, { seed, numRuns: runs });
    if (thrown) throw thrown.error;
    if (last) return last;
  }
  return { verdict: { status: "pass" } };
}

/** Notices an engine that hangs or dies case after case, so that the run need not wait for each in turn. */
import type { Verdict } from "../../harness/case.ts";
import type { Run } from "../plan/types.ts";
import type { Outcome, Trouble } from "./protocol.ts";

const COSTS: Record<Trouble, number> = { exit: 1, timeout: 4, start: 14 };
const NOUNS: Record<Trouble, string> = { exit: "crashes", timeout: "timeouts", start: "failed starts" };

/** A clause is given up after 3 timeouts or 12 crashes in a row; a backend or a surface after 10 or 40, or 3 starts. */
function scopesOf({ planned: { surface, clauses }, backend }: Run): [name: string, limit: number][] {
  return [
    [`of the clause ${clauses[0]} [${surface}, ${backend}]`, 12],
    [`on ${surface}, ${backend}`, 40],
    [`on ${surface}`, 40],
  ];
}

export class CircuitBreaker {
  readonly #costs = new Map<string, number>();
  readonly #givenUp = new Map<string, { reason: string; verdict: Verdict }>();

  record(run: Run, { verdict, trouble }: Outcome): void {
    if (!trouble && this.#costs.size === 0) return;
    for (const [scope, limit] of scopesOf(run)) {
      if (!trouble) {
        this.#costs.delete(scope);
        continue;
      }
      const cost = (this.#costs.get(scope) ?? 0) + COSTS[trouble];
      this.#costs.set(scope, cost);
      if (cost < limit || !("findings" in verdict) || this.#givenUp.has(scope)) continue;
      this.#givenUp.set(scope, {
        reason: `not run after a series of ${NOUNS[trouble]} in cases ${scope}`,
        // With the same findings, a baseline holds whichever cases of the series happened to run.
        verdict: { status: "blocked", findings: verdict.findings, evidence: {}, died: verdict.died },
      });
    }
  }

  /** Why a run is not worth trying, if it is not. */
  block(run: Run): { reason: string; verdict: Verdict } | undefined {
    if (this.#givenUp.size === 0) return undefined;
    return scopesOf(run)
      .map(([scope]) => this.#givenUp.get(scope))
      .findLast(Boolean);
  }
}

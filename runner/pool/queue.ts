/** The runs that are still to do, handed out in batches that keep each group whole. */
import type { Death } from "../../suites/case.ts";
import type { Run } from "../plan/types.ts";

export interface Pending extends Run {
  /** Set once it has ended a worker. */
  death?: Death;
}

/** Rough costs, in embedding cases. They decide only the order and the size of batches. */
const COSTS = { embedding: 1, acl: 20, cli: 100, sampled: 1000 };
const LARGEST_BATCH = 250;
/** Batches shrink towards the end, so that no worker is left with a long one while the others idle. */
const BATCHES_PER_JOB = 4;

interface Unit {
  runs: Pending[];
  cost: number;
}

function unitOf(runs: Pending[]): Unit {
  return {
    runs,
    cost: runs.reduce((sum, { planned }) => sum + COSTS[planned.sampled ? "sampled" : planned.surface], 0),
  };
}

export class Queue {
  /** The next is last. */
  readonly #units: Unit[];
  readonly #jobs: number;
  #cost: number;

  /** `earliestFirst` finds a failure soonest, and the other order ends soonest. */
  constructor(runs: Run[], jobs: number, order: "earliestFirst" | "longestFirst") {
    const groups = new Map<string | Run, Run[]>();
    for (const run of runs) {
      const key = run.planned.group === undefined ? run : `${run.planned.surface} ${run.planned.group}`;
      if (!groups.get(key)?.push(run)) groups.set(key, [run]);
    }
    const phase = ({ runs: [first] }: Unit): number => first?.planned.phase ?? 0;
    this.#units = [...groups.values()]
      .map(unitOf)
      .sort(order === "longestFirst" ? (a, b) => b.cost - a.cost : (a, b) => phase(a) - phase(b))
      .reverse();
    this.#jobs = jobs;
    this.#cost = this.#units.reduce((sum, { cost }) => sum + cost, 0);
  }

  get empty(): boolean {
    return this.#units.length === 0;
  }

  take(): Pending[] {
    const enough = this.#cost - Math.min(this.#cost / (this.#jobs * BATCHES_PER_JOB), LARGEST_BATCH);
    const batch: Unit[] = [];
    while (!this.empty && this.#cost > enough) {
      const unit = this.#units.pop() as Unit;
      this.#cost -= unit.cost;
      batch.push(unit);
    }
    return batch.flatMap(({ runs }) => runs);
  }

  /** What a worker left of a batch goes next. */
  putBack(runs: Pending[]): void {
    if (runs.length === 0) return;
    const unit = unitOf(runs);
    this.#units.push(unit);
    this.#cost += unit.cost;
  }
}

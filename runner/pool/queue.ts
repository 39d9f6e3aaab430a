/** The runs that are still to do, handed out in batches that keep each group whole. */
import type { Death } from "../../harness/case.ts";
import { bySurface } from "../plan/by-surface.ts";
import { isPrerequisite } from "../plan/selectors.ts";
import type { Run } from "../plan/types.ts";

export interface Pending extends Run {
  /** Set once it has ended a worker. */
  death?: Death;
}

/**
 * Rough costs, in embedding cases. They decide only the order and the size of batches. An isolated case costs a new
 * worker, and so comes before the old one has warmed up.
 */
const COSTS = { embedding: 1, acl: 20, cli: 100, sampled: 1000, isolated: 5000 };
/** A batch should outlast its round trip, and yet leave work for the others. */
const BATCH_COST = 200;
/** Batches shrink towards the end, so that no worker is left with a long one while the others idle. */
const BATCHES_PER_JOB = 4;

interface Unit {
  runs: Pending[];
  cost: number;
  phase: number;
  prerequisite: boolean;
}

function costOf({ planned }: Run): number {
  return COSTS[planned.isolated ? "isolated" : planned.sampled ? "sampled" : planned.surface];
}

function unitsOf(runs: Run[]): Unit[] {
  const units: Unit[] = [];
  const groups = bySurface<Unit>();
  for (const run of runs) {
    const { id, surface, group, phase } = run.planned;
    const known = group === undefined ? undefined : groups[surface].get(group);
    if (known) {
      known.runs.push(run);
      known.cost += costOf(run);
      continue;
    }
    const unit = { runs: [run], cost: costOf(run), phase, prerequisite: isPrerequisite(id) };
    units.push(unit);
    if (group !== undefined) groups[surface].set(group, unit);
  }
  return units;
}

export class Queue {
  /** The next is last. */
  readonly #units: Unit[] = [];
  readonly #jobs: number;
  #cost = 0;

  /** After the prerequisites, `earliestFirst` finds a failure soonest, and the other order ends soonest. */
  constructor(runs: Run[], jobs: number, order: "earliestFirst" | "longestFirst") {
    this.#jobs = jobs;
    const inOrder = (a: Unit, b: Unit): number => (order === "longestFirst" ? b.cost - a.cost : a.phase - b.phase);
    this.#putFirst(unitsOf(runs).sort((a, b) => Number(b.prerequisite) - Number(a.prerequisite) || inOrder(a, b)));
  }

  /** Of what is left. */
  get cost(): number {
    return this.#cost;
  }

  get empty(): boolean {
    return this.#units.length === 0;
  }

  take(): Pending[] {
    const enough = this.#cost - Math.min(this.#cost / (this.#jobs * BATCHES_PER_JOB), BATCH_COST);
    const batch: Pending[] = [];
    while (!this.empty && this.#cost > enough) {
      const unit = this.#units.pop() as Unit;
      this.#cost -= unit.cost;
      for (const run of unit.runs) batch.push(run);
    }
    return batch;
  }

  /** What a worker left of a batch goes next. */
  putBack(runs: Pending[]): void {
    this.#putFirst(unitsOf(runs));
  }

  #putFirst(units: Unit[]): void {
    for (const unit of units.reverse()) {
      this.#units.push(unit);
      this.#cost += unit.cost;
    }
  }
}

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
  /** The cost of its dearest run. */
  dearest: number;
  /** How many units before it began with a case of the same clause and cost. */
  turn: number;
}

/** Each comes after the prerequisites. */
const ORDERS = {
  /** Ends soonest. */
  longestFirst: (a: Unit, b: Unit): number => b.cost - a.cost,
  earliestFirst: (a: Unit, b: Unit): number => a.phase - b.phase,
  /** Finds a failure soonest: a clause's first case is likelier to show something new than another's hundredth. */
  widestFirst: (a: Unit, b: Unit): number => a.dearest - b.dearest || a.turn - b.turn || a.phase - b.phase,
};

function costOf({ planned }: Run): number {
  return COSTS[planned.isolated ? "isolated" : planned.sampled ? "sampled" : planned.surface];
}

function unitsOf(runs: Run[]): Unit[] {
  const units: Unit[] = [];
  const groups = bySurface<Unit>();
  for (const run of runs) {
    const { id, surface, group, phase } = run.planned;
    const cost = costOf(run);
    const known = group === undefined ? undefined : groups[surface].get(group);
    if (known) {
      known.runs.push(run);
      known.cost += cost;
      known.dearest = Math.max(known.dearest, cost);
      continue;
    }
    const unit = { runs: [run], cost, phase, prerequisite: isPrerequisite(id), dearest: cost, turn: 0 };
    units.push(unit);
    if (group !== undefined) groups[surface].set(group, unit);
  }
  return units;
}

function numberTurns(units: Unit[]): void {
  const turns = new Map<string, number>();
  for (const unit of units) {
    const kind = `${unit.dearest} ${unit.runs[0]?.planned.clauses[0]}`;
    unit.turn = turns.get(kind) ?? 0;
    turns.set(kind, unit.turn + 1);
  }
}

export class Queue {
  /** The next is last. */
  readonly #units: Unit[] = [];
  readonly #jobs: number;
  #cost = 0;

  constructor(runs: Run[], jobs: number, order: keyof typeof ORDERS) {
    this.#jobs = jobs;
    const inOrder = ORDERS[order];
    const units = unitsOf(runs);
    if (order === "widestFirst") numberTurns(units);
    this.#putFirst(units.sort((a, b) => Number(b.prerequisite) - Number(a.prerequisite) || inOrder(a, b)));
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

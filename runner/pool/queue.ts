/** The runs that are still to do, handed out in batches that keep each group whole. */
import type { Death, Surface } from "../../harness/case.ts";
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
const COSTS = { embedding: 1, acl: 60, cli: 30, sampled: 500, isolated: 2000 };
/** A batch should outlast its round trip, and yet leave work for the others. */
const BATCH_COST = 200;
/** Batches shrink towards the end, so that no worker is left with a long one while the others idle. */
const BATCHES_PER_JOB = 4;

interface Unit {
  runs: Pending[];
  surface: Surface;
  cost: number;
  phase: number;
  prerequisite: boolean;
  /** What its family will have cost once it has run. `CAP-AT-13/rename/…` is one family. */
  spent: number;
}

/** Each comes after the prerequisites. */
const ORDERS = {
  /** Ends soonest. */
  longestFirst: (a: Unit, b: Unit): number => b.cost - a.cost,
  earliestFirst: (a: Unit, b: Unit): number => a.phase - b.phase,
  /** Finds a failure soonest: a family's first case is likelier to show something new than another's hundredth. */
  widestFirst: (a: Unit, b: Unit): number => a.spent - b.spent || a.phase - b.phase,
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
      continue;
    }
    const unit = { runs: [run], surface, cost, phase, prerequisite: isPrerequisite(id), spent: 0 };
    units.push(unit);
    if (group !== undefined) groups[surface].set(group, unit);
  }
  return units;
}

/** The runs of a group share most of their work, so a unit counts as its first. */
function addUpFamilies(units: Unit[]): void {
  const spent = bySurface<number>();
  for (const unit of units) {
    const [first] = unit.runs as [Pending];
    const family = first.planned.id.split("/", 2).join("/");
    unit.spent = (spent[unit.surface].get(family) ?? 0) + costOf(first);
    spent[unit.surface].set(family, unit.spent);
  }
}

/** Units in the order in which they are handed out. */
class Line {
  /** Of what is left. */
  cost = 0;
  /** The next is last. */
  readonly #units: Unit[] = [];

  /** At least one unit, and more until they cost `wanted`. */
  take(wanted: number): Pending[] {
    const enough = Math.max(0, this.cost - wanted);
    const batch: Pending[] = [];
    while (this.cost > enough) {
      const unit = this.#units.pop() as Unit;
      this.cost -= unit.cost;
      for (const run of unit.runs) batch.push(run);
    }
    return batch;
  }

  putFirst(unit: Unit): void {
    this.#units.push(unit);
    this.cost += unit.cost;
  }
}

export class Queue {
  readonly #lines = new Map<Surface | "all", Line>();
  /** The line that each lane takes from. */
  readonly #chosen = new Map<number, Line>();
  readonly #jobs: number;
  /** A worker that keeps to one surface compiles less code, and starts commands from a small heap, which is quicker. */
  readonly #partsSurfaces: boolean;

  constructor(runs: Run[], jobs: number, order: keyof typeof ORDERS) {
    this.#jobs = jobs;
    this.#partsSurfaces = order === "longestFirst";
    const inOrder = ORDERS[order];
    const units = unitsOf(runs);
    if (order === "widestFirst") addUpFamilies(units);
    this.#putFirst(units.sort((a, b) => Number(b.prerequisite) - Number(a.prerequisite) || inOrder(a, b)));
  }

  /** Of what is left. */
  get cost(): number {
    return [...this.#lines.values()].reduce((sum, { cost }) => sum + cost, 0);
  }

  get empty(): boolean {
    return this.cost === 0;
  }

  take(lane = 0): Pending[] {
    if (this.empty) return [];
    return this.#lineFor(lane).take(Math.min(this.cost / (this.#jobs * BATCHES_PER_JOB), BATCH_COST));
  }

  /** What a worker left of a batch goes next. */
  putBack(runs: Pending[]): void {
    this.#putFirst(unitsOf(runs));
  }

  /** A lane keeps its line to the end, and then joins the one that has the most left for each of its lanes. */
  #lineFor(lane: number): Line {
    const own = this.#chosen.get(lane);
    if (own?.cost) return own;
    const share = (line: Line): number =>
      line.cost / (1 + [...this.#chosen.values()].filter((chosen) => chosen === line).length);
    const next = [...this.#lines.values()].reduce((best, line) => (share(line) > share(best) ? line : best));
    this.#chosen.set(lane, next);
    return next;
  }

  #putFirst(units: Unit[]): void {
    for (const unit of units.reverse()) {
      const key = this.#partsSurfaces ? unit.surface : "all";
      const line = this.#lines.get(key) ?? new Line();
      this.#lines.set(key, line);
      line.putFirst(unit);
    }
  }
}

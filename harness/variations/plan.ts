/** Chooses few plays, of several changes each, in which each clause meets each change, and each kind of row each axis. */
import { listOf } from "../lists.ts";
import { CHANGES, isSound, phaseOf } from "./changes.ts";
import { groupsOf } from "./groups.ts";
import { AXES, type ChangeName } from "./names.ts";
import { effectsIn } from "./placements.ts";
import type { Shape } from "./shape.ts";

/** A row of the group `group`, whose rows cite the same clauses. */
export interface Candidate {
  group: string;
  shape: Shape;
}

export interface Planned<C extends Candidate> {
  candidate: C;
  changes: ChangeName[];
}

/** A varied case holds the plays whose latest change is of its phase, or of the one before. */
export const TIERS = { reused: 2, polled: 4, audited: 6 } as const;

export type Tier = keyof typeof TIERS;

export function tierOf(changes: ChangeName[]): Tier {
  const phase = phaseOf(changes);
  return phase <= TIERS.reused ? "reused" : phase <= TIERS.polled ? "polled" : "audited";
}

/** Gives a whole number below its argument. */
export type Dice = (sides: number) => number;

export function diceFrom(seed: number): Dice {
  let state = (Math.abs(seed) % 2_147_483_646) + 1;
  return (sides) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % sides;
  };
}

function pick<T>(items: T[], dice: Dice): T[] {
  return items.length === 0 ? [] : [items[dice(items.length)] as T];
}

/** Its operations, resources and injected replies, and how it ends. */
function kindsOf({ row, metered, expectations }: Shape): string[] {
  const outcomes = expectations.flatMap(({ outcome = [] }) => listOf(outcome).slice(0, 1));
  return [
    ...effectsIn(row.script, row).map(({ name }) =>
      row.register?.some((spec) => spec.name === name) ? "function" : name,
    ),
    ...metered.slice(0, 1),
    ...(row.register ?? []).flatMap(({ cost = {} }) =>
      Object.entries(cost).flatMap(([term, amount]) => (Number(amount) > 0 ? term : [])),
    ),
    ...(row.inject ?? []).flatMap(({ method, reply, orders = [] }) => [
      method,
      reply?.status === "control" ? reply.stop.kind : (reply?.status ?? orders.map(({ order }) => order).join()),
    ]),
    ...outcomes.slice(0, 1).map(({ kind, code }) => (kind === "RuntimeError" ? `${code}` : kind)),
  ];
}

/** One change from about half of the axes. */
export function anyChanges({ shape }: Candidate, offered: ChangeName[], dice: Dice): ChangeName[] {
  const usable = (name: ChangeName): boolean => offered.includes(name) && isSound(name, shape);
  return AXES.flatMap((axis) => (dice(2) === 0 ? [] : pick((axis as readonly ChangeName[]).filter(usable), dice)));
}

/** In a group of at most this many rows, each is there for a branch of its own, and meets each of `OTHER_PATHS`. */
const SMALL_GROUP = 6;
/** The changes under which an engine takes other code through a whole call or link. They add little to a play. */
const OTHER_PATHS: ChangeName[] = ["by-ticket", "unlinked"];
/** Sound for every row, so that each varied case has a play whatever else is chosen. */
const SURE: Record<Tier, ChangeName> = { reused: "wide-old-variables", polled: "small-slices", audited: "audited" };

/** The changes that a group, a kind or a row has yet to meet. */
type Unmet = Set<ChangeName>;

interface Row<C> {
  candidate: C;
  group: Unmet;
  /** These are met by any one change of an axis. The same kinds come again in other requirements, and meet the rest. */
  kinds: Unmet[];
}

/** The change of this axis that most of the row's needs ask for. */
function mostWanted(row: Row<Candidate>, axis: readonly ChangeName[], dice: Dice): ChangeName[] {
  const worth = (name: ChangeName): number => [row.group, ...row.kinds].filter((unmet) => unmet.has(name)).length;
  const wanted = axis.filter((name) => worth(name) > 0 && isSound(name, row.candidate.shape));
  const most = Math.max(...wanted.map(worth));
  return pick(
    wanted.filter((name) => worth(name) === most),
    dice,
  );
}

export function plan<C extends Candidate>(candidates: C[], offered: ChangeName[], dice: Dice): Planned<C>[] {
  const plays: Planned<C>[] = [];
  const byKind = new Map<string, Unmet>();
  const unmetBy = (kind: string): Unmet => byKind.get(kind) ?? (byKind.set(kind, new Set(offered)).get(kind) as Unmet);
  const groups = [...groupsOf(candidates, ({ group }) => group).values()].map((members) => {
    const group = new Set(offered);
    const own = (): Unmet[] => (members.length <= SMALL_GROUP ? [new Set(OTHER_PATHS)] : []);
    return members
      .map((candidate) => ({
        candidate,
        group,
        kinds: [...kindsOf(candidate.shape).map(unmetBy), ...own()],
        order: dice(1e9),
      }))
      .sort((left, right) => left.order - right.order);
  });

  /** Plans one play of a row, if it has yet to meet a change up to `phase`. */
  function add(row: Row<C>, phase: number, sure?: ChangeName): boolean {
    const axes = AXES.map((axis) =>
      offered.filter((name) => (axis as readonly string[]).includes(name) && CHANGES[name].phase <= phase),
    );
    const wanted = axes.map((axis) => mostWanted(row, axis, dice));
    if (!sure && wanted.flat().length === 0) return false;
    const polled = phaseOf(wanted.flat()) >= TIERS.polled;
    const isFree = (name: ChangeName): boolean =>
      name === sure || (polled && OTHER_PATHS.includes(name) && dice(3) > 0 && isSound(name, row.candidate.shape));
    const changes = axes.flatMap((axis, index) => {
      const name = wanted[index]?.[0] ?? axis.find(isFree);
      if (!name) return [];
      row.group.delete(name);
      for (const kind of row.kinds) for (const met of axis) kind.delete(met);
      return name;
    });
    if (changes.length > 0) plays.push({ candidate: row.candidate, changes });
    return true;
  }

  for (const rows of groups) {
    for (const [index, [tier, phase]] of Object.entries(TIERS).entries()) {
      add(rows[index % rows.length] as Row<C>, phase, SURE[tier as Tier]);
    }
  }
  // One play for a row in each round spreads the changes over as many rows as there are.
  let open = groups.flatMap((rows) => rows.toReversed());
  while (open.length > 0) open = open.filter((row) => add(row, TIERS.audited));
  return plays;
}

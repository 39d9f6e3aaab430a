/** Chooses few plays, of several changes each, in which each clause and each kind of row meets the changes. */

import { groupsOf } from "../groups.ts";
import { CHANGES, isSound, phaseOf } from "./changes.ts";
import { mayPend } from "./late-replies.ts";
import { AUDITS, AXES, type Axis, type ChangeName, COSTLY_AXES, EARLIER_RUNS } from "./names.ts";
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

/** Plans for one seed differ from `subject` to `subject`, so that together they cover more. */
export function diceFor(seed: number, subject: string): Dice {
  const modulus = 2_147_483_647;
  let state =
    1 + [...`${subject} ${seed}`].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % (modulus - 1), 0);
  return (sides) => {
    state = (state * 48_271) % modulus;
    return state % sides;
  };
}

function pick<T>(items: readonly T[], dice: Dice): T[] {
  return items.length === 0 ? [] : [items[dice(items.length)] as T];
}

/** Its operations, resource, costs and injected replies, and how it ends. */
function kindsOf({ row, metered, expectations }: Shape): string[] {
  const { script, register = [], inject = [] } = row;
  const outcomes = expectations.flatMap(({ outcome = [] }) => [outcome].flat());
  const costs = register.flatMap(({ cost = {} }) => Object.entries(cost));
  return [
    ...effectsIn(script, row).map(({ name }) => (register.some((spec) => spec.name === name) ? "function" : name)),
    ...metered.slice(0, 1),
    ...costs.flatMap(([term, amount]) => (Number(amount) > 0 ? term : [])),
    ...inject.flatMap(({ method, reply, orders = [] }) => [
      method,
      reply?.status === "control" ? reply.stop.kind : (reply?.status ?? orders.map(({ order }) => order).join()),
    ]),
    ...outcomes.slice(0, 1).map(({ kind, code }) => (kind === "RuntimeError" ? `${code}` : kind)),
  ];
}

/** One change from about half of the axes. */
export function anyChanges({ shape }: Candidate, offered: ChangeName[], dice: Dice): ChangeName[] {
  const usable = (name: ChangeName): boolean => offered.includes(name) && isSound(name, shape);
  return AXES.flatMap((axis) => (dice(2) === 0 ? [] : pick(axis.filter(usable), dice)));
}

/** In a group of at most this many rows, each is there for a branch of its own, and meets each of `OTHER_PATHS`. */
const SMALL_GROUP = 6;
/** The changes under which an engine takes other code through a whole call or link. They add little to a play. */
const OTHER_PATHS: ChangeName[] = ["by-ticket", "unlinked"];
/** Sound for every row, so that each varied case has a play whatever else is chosen. */
const SURE: Record<Tier, ChangeName> = { reused: "wide-old-variables", polled: "small-slices", audited: "audited" };
/** Earlier runs are slow to audit, so only one audited play in this many has them. */
const AUDITED_WITH_A_PAST = 4;

/** The changes that a group, a kind or a row has yet to meet. */
type Unmet = Set<ChangeName>;

interface Row<C> {
  candidate: C;
  group: Unmet;
  /** Within one requirement a kind meets one change of an axis. It comes again in others, and meets the rest there. */
  kinds: Unmet[];
}

/** The change of this axis that most of the row's needs ask for. */
function mostWanted(row: Row<Candidate>, axis: Axis, dice: Dice): ChangeName[] {
  const worth = (name: ChangeName): number =>
    row.kinds.reduce((sum, unmet) => sum + Number(unmet.has(name)), Number(row.group.has(name)));
  const wanted = axis.filter((name) => worth(name) > 0 && isSound(name, row.candidate.shape));
  const most = Math.max(...wanted.map(worth));
  return pick(
    wanted.filter((name) => worth(name) === most),
    dice,
  );
}

/** In any group, each injected reply is also given late, and each import is also linked by the execution. */
function ownPaths({ row, imports }: Shape): ChangeName[] {
  const isInjected = row.inject?.some(({ method, reply }) => reply && mayPend(method));
  return OTHER_PATHS.filter((name) => (name === "unlinked" ? imports : isInjected));
}

function groupedRows<C extends Candidate>(candidates: C[], offered: ChangeName[], dice: Dice): Row<C>[][] {
  const byKind = new Map<string, Unmet>();
  const cheap = offered.filter((name) => !COSTLY_AXES.flat().includes(name));
  const unmetBy = (kind: string): Unmet => {
    const unmet = byKind.get(kind) ?? new Set([...cheap, ...pick(COSTLY_AXES, dice).flat()]);
    byKind.set(kind, unmet);
    return unmet;
  };
  return [...groupsOf(candidates, ({ group }) => group).values()].map((members) => {
    const group = new Set(offered);
    const rows = members.map((candidate) => {
      const own = new Set(members.length <= SMALL_GROUP ? OTHER_PATHS : ownPaths(candidate.shape));
      return { candidate, group, kinds: [...kindsOf(candidate.shape).map(unmetBy), own], order: dice(1e9) };
    });
    return rows.sort((left, right) => left.order - right.order);
  });
}

/** Chooses a play of a row and marks what it meets. No changes if the row has met all that there are up to `phase`. */
function nextChanges(
  row: Row<Candidate>,
  offered: ChangeName[],
  phase: number,
  dice: Dice,
  sure?: ChangeName,
): ChangeName[] {
  const axes = AXES.map((axis) => axis.filter((name) => offered.includes(name) && CHANGES[name].phase <= phase));
  let wanted = axes.flatMap((axis) => mostWanted(row, axis, dice));
  if (wanted.some((name) => AUDITS.includes(name))) {
    const pasts = dice(AUDITED_WITH_A_PAST) === 0 ? EARLIER_RUNS : [];
    const past = pasts.flatMap((axis) =>
      pick(
        axis.filter((name) => isSound(name, row.candidate.shape)),
        dice,
      ),
    );
    wanted = [...wanted.filter((name) => !EARLIER_RUNS.flat().includes(name)), ...past];
  }
  const polled = phaseOf(wanted) >= TIERS.polled;
  const isFree = (name: ChangeName): boolean =>
    name === sure || (polled && OTHER_PATHS.includes(name) && dice(3) > 0 && isSound(name, row.candidate.shape));
  return axes.flatMap((axis) => {
    const name = axis.find((each) => wanted.includes(each)) ?? axis.find(isFree);
    if (!name) return [];
    // Either sink has its stream checked, and a boundary has its earlier runs before each of its own. One will do.
    const oneWillDo = (row.candidate.shape.row.resource ? COSTLY_AXES : [AUDITS]).some((costly) =>
      costly.includes(name),
    );
    for (const met of oneWillDo ? axis : [name]) row.group.delete(met);
    for (const kind of row.kinds) for (const met of axis) kind.delete(met);
    return name;
  });
}

export function plan<C extends Candidate>(candidates: C[], offered: ChangeName[], dice: Dice): Planned<C>[] {
  const plays: Planned<C>[] = [];
  const add = (row: Row<C>, phase: number, sure?: ChangeName): boolean => {
    const changes = nextChanges(row, offered, phase, dice, sure);
    if (changes.length > 0) plays.push({ candidate: row.candidate, changes });
    return changes.length > 0;
  };
  const groups = groupedRows(candidates, offered, dice);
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

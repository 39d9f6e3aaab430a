/** Sequences of moves for schedules, written out and generated. */
import type { Arbitrary, Scheduler } from "fast-check";
import type { Fc } from "../../rows/index.ts";
import type { Schedule, ScheduleRow } from "./schedule.ts";

export function scheduleRow(name: string, clause: string, moves: string, maxActive = 3, maxQueued = 0): ScheduleRow {
  return { name, clause, maxActive, maxQueued, moves: moves.split(", ") };
}

export const TO_PENDING = "start a, advance a";

/** The moves that bring `a` into each state. */
export const MOVES_TO = {
  created: "create a",
  linked: "start a",
  yielded: "start a, poll a, poll a",
  pending: TO_PENDING,
  answered: `${TO_PENDING}, complete a, wake a`,
  paused: "start a, poll a, pause a, poll a",
  "paused-pending": `${TO_PENDING}, pause a`,
  ended: `${TO_PENDING}, complete a, wake a, advance a, complete a, wake a, advance a`,
};

/** With one slot, `b` and `c` wait behind `a`. */
export const QUEUE = "start a, create b, start c, poll b, poll c";
export const queueing = (name: string, clause: string, moves: string): ScheduleRow =>
  scheduleRow(`admission/${name}`, clause, `${QUEUE}, ${moves}`, 1, 2);

/** What each party does to one execution, in its own order. The scheduler interleaves the parties. */
function parties(fc: Fc, letter: string): Arbitrary<string[][]> {
  const some = (maxLength: number, ...verbs: string[]): Arbitrary<string[]> =>
    fc.array(fc.constantFrom(...verbs), { maxLength, size: "max" });
  const host = fc
    .tuple(fc.constantFrom("start", "create"), some(10, "advance", "advance", "advance", "poll", "pause", "resume"))
    .map(([start, verbs]) => [start, "advance", ...verbs]);
  const adapter = some(10, "complete", "wake");
  const other = fc.oneof(fc.constant([]), some(1, "cancel", "drop", "expire"));
  return fc
    .tuple(host, adapter, other)
    .map((all) => all.map((verbs) => verbs.map((verb) => (verb === "expire" ? verb : `${verb} ${letter}`))));
}

async function interleave(scheduler: Scheduler, sequences: string[][]): Promise<string[]> {
  const moves: string[] = [];
  const play = async (sequence: string[]): Promise<void> => {
    for (const move of sequence) moves.push(await scheduler.schedule(Promise.resolve(move)));
  };
  await scheduler.waitFor(Promise.all(sequences.map(play)));
  return moves;
}

export function anySchedule(fc: Fc, letters: string[]): Arbitrary<Promise<Schedule>> {
  return fc
    .tuple(
      fc.tuple(...letters.map((letter) => parties(fc, letter))),
      fc.scheduler(),
      fc.integer({ min: 1, max: letters.length }),
      fc.integer({ min: 0, max: 2 }),
    )
    .map(async ([all, scheduler, maxActive, maxQueued]) => ({
      maxActive,
      maxQueued,
      moves: await interleave(scheduler, all.flat()),
    }));
}

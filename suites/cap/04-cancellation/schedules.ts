import type { Arbitrary, Scheduler } from "fast-check";
import { SCHEDULE, type Schedule, type ScheduleRow, schedules } from "../../../harness/models/schedules/schedule.ts";
import { type Fc, product } from "../../../harness/rows/index.ts";
import { generatedCase } from "../../../harness/trials.ts";

function row(name: string, clause: string, moves: string, maxActive = 3, maxQueued = 0): ScheduleRow {
  return { name, clause, maxActive, maxQueued, moves: moves.split(", ") };
}

const PENDING = "start a, advance a";

/** The moves that bring `a` into each state. */
const STATES = {
  created: "create a",
  linked: "start a",
  yielded: "start a, poll a, poll a",
  pending: PENDING,
  answered: `${PENDING}, complete a, wake a`,
  paused: "start a, poll a, pause a, poll a",
  "paused-pending": `${PENDING}, pause a`,
  ended: `${PENDING}, complete a, wake a, advance a, complete a, wake a, advance a`,
};
const states = Object.keys(STATES) as (keyof typeof STATES)[];

const EVENTS = {
  cancel: ["cancel-from-any-state", "cancel a, poll a, complete a, wake a, poll a"],
  expire: ["deadline-runs-while-waiting", "expire, poll a, complete a, wake a, poll a"],
  drop: ["drop-cancels", "drop a, complete a, wake a, start b, advance b"],
  pause: ["pause-and-resume", "resume a, pause a, poll a, pause a, poll a, resume a, resume a, poll a"],
} as const;
const events = Object.keys(EVENTS) as (keyof typeof EVENTS)[];

/** With one slot, `b` and `c` wait behind `a`. */
const QUEUE = "start a, create b, start c, poll b, poll c";
const queueing = (name: string, clause: string, moves: string): ScheduleRow =>
  row(`admission/${name}`, clause, `${QUEUE}, ${moves}`, 1, 2);
const NEXT_IN_LINE = "poll c, poll b, start d, start e, poll d";

const ROUND = "poll a, poll b, poll c";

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

function anySchedule(fc: Fc, letters: string[]): Arbitrary<Promise<Schedule>> {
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

export default [
  ...schedules("CAP-AT-04", [
    ...product({ state: states, event: events }).map(({ state, event }) => {
      const [clause, moves] = EVENTS[event];
      const served = state === "ended" ? "terminal-is-final" : clause;
      return row(`${state}/${event}`, served, `${STATES[state]}, ${moves}`, 1);
    }),
    queueing("cancel-in-the-queue", "cancel-from-any-state", "cancel b, poll b, poll c, start d, start e"),
    queueing("expire-in-the-queue", "deadline-runs-while-waiting", "expire, poll c, poll b"),
  ]),
  ...schedules("CAP-AT-21", [
    row("tickets/spurious-wakes", "wakes-are-hints", `${PENDING}, wake a, poll a, wake a, wake a, poll a`),
    row(
      "tickets/wake-after-a-spurious-one",
      "result-wakes-the-execution",
      `${PENDING}, wake a, poll a, complete a, wake a`,
    ),
    row("tickets/duplicates", "wakes-are-hints", `${PENDING}, complete a, complete a, wake a, wake a, poll a, wake a`),
    row("tickets/late-wake", "wakes-are-hints", `${PENDING}, complete a, advance a, wake a, poll a`),
    row("tickets/result-while-paused", "wakes-are-hints", `${PENDING}, pause a, complete a, wake a, poll a, resume a`),
    row(
      "tickets/answered-out-of-order",
      "result-wakes-the-execution",
      `${PENDING}, start b, advance b, complete b, wake b, poll a, advance b`,
    ),
  ]),
  ...schedules("TM-AT-08", [
    row("admission/no-queue", "admission-is-bounded", "start a, start b, start c, create c", 2, 0),
    row(
      "admission/full",
      "admission-is-bounded",
      "start a, create b, start c, create d, start e, create e, poll c, poll d",
      2,
      2,
    ),
    queueing("paused-keeps-its-slot", "admission-is-bounded", "pause a, poll b, start d"),
    queueing("pending-keeps-its-slot", "admission-is-bounded", "advance a, poll b, start d"),
    queueing("after-cancel", "admission-is-fifo", `cancel a, poll a, ${NEXT_IN_LINE}`),
    queueing("after-drop", "admission-is-fifo", `drop a, ${NEXT_IN_LINE}`),
    queueing("after-end-and-drop", "admission-is-fifo", `${STATES.ended}, poll b, drop a, ${NEXT_IN_LINE}`),
    queueing("after-drop-in-the-queue", "admission-is-fifo", "drop b, poll c, start d, start e"),
    row(
      "turns/in-order",
      "turns-are-fair",
      `start a, start b, start c, ${ROUND}, ${ROUND}, poll c, poll b, poll a, poll a, poll c, poll b`,
    ),
    row("turns/pending-holds-nobody-up", "turns-are-fair", `${PENDING}, start b, poll b, poll b, poll b, poll a`),
    row("turns/paused-holds-nobody-up", "turns-are-fair", `${STATES.paused}, start b, poll b, poll b, poll b`),
  ]),
  generatedCase(SCHEDULE, "CAP-AT-21", {
    name: "tickets/any-order",
    clause: ["wakes-are-hints", "pending-call-is-made-once"],
    runs: 15,
    generate: (fc) => anySchedule(fc, ["a"]),
  }),
  generatedCase(SCHEDULE, "TM-AT-08", {
    name: "admission/any-order",
    clause: ["admission-is-fifo", "turns-are-fair"],
    runs: 12,
    generate: (fc) => anySchedule(fc, ["a", "b", "c", "d"]),
  }),
];

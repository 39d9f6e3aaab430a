/** Lines long enough to have a middle: who leaves one there, and who comes back, changes nobody else's place. */
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { TO_PENDING } from "../../../harness/models/schedules/moves.ts";
import { SCHEDULE } from "../../../harness/models/schedules/schedule.ts";
import { cases } from "../../../harness/rows/index.ts";

const each = (verb: string, letters: string): string => [...letters].map((letter) => `${verb} ${letter}`).join(", ");

/** An execution may spend its first poll on joining the line. */
const lineOf = (letters: string): string => `${each("start", letters)}, ${each("poll", letters.repeat(2))}`;

/** Last first, so that each is polled out of turn. */
const backwards = (letters: string, rounds: number): string =>
  each("poll", [...letters].reverse().join("").repeat(rounds));

/** At the end all are dropped, since running them out would show nothing more. */
function schedule(label: string, moves: string, maxActive: number, maxQueued = 0): Cell {
  const all = `${moves}, ${each("drop", "abcdef")}`.split(", ");
  return [label, (session) => SCHEDULE.play(session, { moves: all, maxActive, maxQueued })];
}

const LEAVING = ["pause b", "drop b", "cancel b, poll b, drop b", "pause b, pause c, resume b"];

const TURNS = [
  ...LEAVING.map((moves) => {
    const left = moves.includes("pause c") ? "abd" : "acd";
    return schedule(
      `in the middle: ${moves}`,
      `${lineOf("abcd")}, ${moves}, ${backwards(left, moves.startsWith("pause") ? 5 : 2)}`,
      4,
    );
  }),
  schedule("paused before its first poll", `${each("start", "abc")}, pause b, ${backwards("ac", 5)}`, 3),
  schedule("resumed in the middle", `${lineOf("abc")}, pause b, resume b, poll a, poll b, poll b, poll c`, 3),
  schedule("answered after others have run", `${TO_PENDING}, ${lineOf("bc")}, complete a, wake a, poll a, poll a`, 3),
  schedule("admitted after others have run", `${lineOf("abcd")}, drop a, poll d, poll d, poll b, poll d`, 3, 1),
];

/** `d` is linked as it is polled. */
const FOUR_QUEUED = `${each("start", "abc")}, create d, start e, ${each("poll", "bcde")}`;
const passingDown = (letters: string): string =>
  [...letters].map((letter) => `drop ${letter}, ${backwards("bcde", 1)}`).join(", ");

const ADMISSIONS = [
  schedule("four in the queue", `${FOUR_QUEUED}, ${passingDown("abcd")}`, 1, 4),
  schedule("one leaves the middle of the queue", `${FOUR_QUEUED}, drop c, ${passingDown("abd")}`, 1, 4),
  schedule(
    "two slots are freed, the later first",
    `${FOUR_QUEUED}, drop b, drop a, start f, ${backwards("cdef", 1)}`,
    2,
    3,
  ),
];

export default cases("TM-AT-08", [
  everyCellOnce({ name: "turns/in-a-long-line", clause: "turns-are-fair" }, () => TURNS),
  everyCellOnce({ name: "admission/in-a-long-queue", clause: "admission-is-fifo" }, () => ADMISSIONS),
]);

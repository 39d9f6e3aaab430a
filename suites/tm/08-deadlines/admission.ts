/** Several executions on one engine: who is admitted, and whose turn it is. */
import { anySchedule, MOVES_TO, queueing, scheduleRow, TO_PENDING } from "../../../harness/models/schedules/moves.ts";
import { schedules } from "../../../harness/models/schedules/schedule.ts";

const NEXT_IN_LINE = "poll c, poll b, start d, start e, poll d";

const ROUND = "poll a, poll b, poll c";

/** What might win `a` a second slice in a row. */
const PUSHING_IN = {
  "result-and-wake": "complete a, wake a",
  "wake-before-result": "wake a, poll a, complete a, wake a",
  resume: "pause a, resume a",
  newcomer: "start c, poll c, poll c, cancel c, poll c",
};

/** Enough rounds for `a` to reach its first call, while `b` stays a slice behind. */
const pushingIn = Object.entries(PUSHING_IN).map(([name, moves]) => {
  const rounds = Array(8).fill(`poll a, ${moves}, poll a, poll b`).join(", ");
  return scheduleRow(`turns/no-pushing-in/${name}`, "turns-are-fair", `start a, start b, poll a, poll b, ${rounds}`);
});

export default schedules("TM-AT-08", [
  scheduleRow("admission/no-queue", "admission-is-bounded", "start a, start b, start c, create c", 2, 0),
  scheduleRow(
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
  queueing("after-end-and-drop", "admission-is-fifo", `${MOVES_TO.ended}, poll b, drop a, ${NEXT_IN_LINE}`),
  queueing("after-drop-in-the-queue", "admission-is-fifo", "drop b, poll c, start d, start e"),
  scheduleRow(
    "turns/in-order",
    "turns-are-fair",
    `start a, start b, start c, ${ROUND}, ${ROUND}, poll c, poll b, poll a, poll a, poll c, poll b`,
  ),
  scheduleRow(
    "turns/pending-holds-nobody-up",
    "turns-are-fair",
    `${TO_PENDING}, start b, poll b, poll b, poll b, poll a`,
  ),
  scheduleRow("turns/paused-holds-nobody-up", "turns-are-fair", `${MOVES_TO.paused}, start b, poll b, poll b, poll b`),
  ...pushingIn,
  scheduleRow(
    "turns/admitted-goes-last",
    "turns-are-fair",
    "start a, start b, poll a, poll b, poll a, poll b, start c, poll c, drop a, poll c, poll c, poll b",
    2,
    1,
  ),
  {
    name: "admission/any-order",
    clause: ["admission-is-fifo", "turns-are-fair"],
    runs: 12,
    generate: (fc) => anySchedule(fc, ["a", "b", "c", "d"]),
  },
]);

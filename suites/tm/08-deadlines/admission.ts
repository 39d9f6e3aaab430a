/** Several executions on one engine: who is admitted, and whose turn it is. */
import { anySchedule, MOVES_TO, queueing, scheduleRow, TO_PENDING } from "../../../harness/models/schedules/moves.ts";
import { schedules } from "../../../harness/models/schedules/schedule.ts";

const NEXT_IN_LINE = "poll c, poll b, start d, start e, poll d";

const ROUND = "poll a, poll b, poll c";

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
  {
    name: "admission/any-order",
    clause: ["admission-is-fifo", "turns-are-fair"],
    runs: 12,
    generate: (fc) => anySchedule(fc, ["a", "b", "c", "d"]),
  },
]);

/** The orders in which a pending call's result and wakes can arrive. */
import { anySchedule, scheduleRow, TO_PENDING } from "../../../harness/models/schedules/moves.ts";
import { schedules } from "../../../harness/models/schedules/schedule.ts";

export default schedules("CAP-AT-21", [
  scheduleRow("tickets/spurious-wakes", "wakes-are-hints", `${TO_PENDING}, wake a, poll a, wake a, wake a, poll a`),
  scheduleRow(
    "tickets/wake-after-a-spurious-one",
    "result-wakes-the-execution",
    `${TO_PENDING}, wake a, poll a, complete a, wake a`,
  ),
  scheduleRow(
    "tickets/duplicates",
    "wakes-are-hints",
    `${TO_PENDING}, complete a, complete a, wake a, wake a, poll a, wake a`,
  ),
  scheduleRow("tickets/late-wake", "wakes-are-hints", `${TO_PENDING}, complete a, advance a, wake a, poll a`),
  scheduleRow(
    "tickets/result-while-paused",
    "wakes-are-hints",
    `${TO_PENDING}, pause a, complete a, wake a, poll a, resume a`,
  ),
  scheduleRow(
    "tickets/answered-out-of-order",
    "result-wakes-the-execution",
    `${TO_PENDING}, start b, advance b, complete b, wake b, poll a, advance b`,
  ),
  {
    name: "tickets/any-order",
    clause: ["wakes-are-hints", "pending-call-is-made-once"],
    runs: 15,
    generate: (fc) => anySchedule(fc, ["a"]),
  },
]);

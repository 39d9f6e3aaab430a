/** What can happen to an execution, in each of its states. */
import { MOVES_TO, queueing, scheduleRow } from "../../../harness/models/schedules/moves.ts";
import { schedules } from "../../../harness/models/schedules/schedule.ts";
import { product } from "../../../harness/rows/index.ts";

const states = Object.keys(MOVES_TO) as (keyof typeof MOVES_TO)[];

const EVENTS = {
  cancel: ["cancel-from-any-state", "cancel a, poll a, complete a, wake a, poll a"],
  expire: ["deadline-runs-while-waiting", "expire, poll a, complete a, wake a, poll a"],
  drop: ["drop-cancels", "drop a, complete a, wake a, start b, advance b"],
  pause: ["pause-and-resume", "resume a, pause a, poll a, pause a, poll a, resume a, resume a, poll a"],
} as const;
const events = Object.keys(EVENTS) as (keyof typeof EVENTS)[];

export default schedules("CAP-AT-04", [
  ...product({ state: states, event: events }).map(({ state, event }) => {
    const [clause, moves] = EVENTS[event];
    const served = state === "ended" ? "terminal-is-final" : clause;
    return scheduleRow(`${state}/${event}`, served, `${MOVES_TO[state]}, ${moves}`, 1);
  }),
  queueing("cancel-in-the-queue", "cancel-from-any-state", "cancel b, poll b, poll c, start d, start e"),
  queueing("expire-in-the-queue", "deadline-runs-while-waiting", "expire, poll c, poll b"),
]);

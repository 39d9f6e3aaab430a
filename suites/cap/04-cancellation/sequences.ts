/** Every short sequence of control moves, from each state that an execution rests in. */
import { MOVES_TO, QUEUE } from "../../../harness/models/schedules/moves.ts";
import { everySequence, type Opening } from "../../../harness/models/schedules/sequences.ts";

const ALONE = ["advance a", "pause a", "resume a", "cancel a", "expire", "drop a", "complete a", "wake a"];

function alone(moves: string, longest: number): Opening {
  return { maxActive: 1, maxQueued: 0, moves: moves.split(", "), alphabet: ALONE, longest };
}

/** Afterwards two more ask for a place, and then each is dropped in turn, so that the slot passes down the line. */
const IN_A_QUEUE: Opening = {
  maxActive: 1,
  maxQueued: 2,
  moves: QUEUE.split(", "),
  alphabet: [
    "pause a",
    "start d",
    "expire",
    ...["a", "b", "c"].flatMap((it) => [`cancel ${it}`, `drop ${it}`, `poll ${it}`]),
  ],
  longest: 2,
  closing: [
    "start d",
    "create e",
    ...["a", "b", "c", "d", "e"].flatMap((it) => ["poll c", `poll ${it}`, `drop ${it}`]),
  ],
};

const openings = [alone(MOVES_TO.created, 3), alone(MOVES_TO.yielded, 3), alone(MOVES_TO.pending, 3), IN_A_QUEUE];

export default [
  everySequence("CAP-AT-04", { name: "sequences/unstopped", clause: "pause-and-resume", theme: "none", openings }),
  everySequence("CAP-AT-04", { name: "sequences/cancel", clause: "cancel-from-any-state", theme: "cancel", openings }),
  everySequence("CAP-AT-04", {
    name: "sequences/expire",
    clause: "deadline-runs-while-waiting",
    theme: "expire",
    openings,
  }),
  everySequence("CAP-AT-04", { name: "sequences/drop", clause: "drop-cancels", theme: "drop", openings }),
];

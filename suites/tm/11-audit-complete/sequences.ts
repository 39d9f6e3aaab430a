/** Every short sequence of control moves and of the sink's answers, from each event at which the sink may stall. */
import { everySequence } from "../../../harness/models/schedules/sequences.ts";
import { STALLS } from "../../../harness/models/schedules/stalled.ts";

const MOVES = ["poll", "pause", "resume", "cancel", "drop", "ack", "ack-one", "fail"];

export default [
  everySequence("TM-AT-11", {
    name: "slow-sink/sequences",
    clause: "audit-waits-for-the-sink",
    openings: STALLS.map((sinkStallsAt) => ({
      maxActive: 1,
      maxQueued: 0,
      sinkStallsAt,
      moves: [],
      alphabet: [...MOVES.map((verb) => `${verb} a`), "expire"],
      longest: 2,
    })),
  }),
];

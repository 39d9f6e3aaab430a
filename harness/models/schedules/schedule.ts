/** A schedule is a list of moves on several executions of one engine. Any move may come at any time. */

import * as z from "zod";
import type { Case } from "../../case.ts";
import { Header } from "../../header.ts";
import { type Generator, type Model, trials } from "../../trials.ts";
import { SCRIPT, ScheduleChecker, VERBS, type Verb } from "./checker.ts";
import { SINK_VERBS, STALLED_SCRIPT, STALLS, StalledChecker } from "./stalled.ts";

const Schedule = z.strictObject({
  maxActive: z.int().positive(),
  maxQueued: z.int().nonnegative(),
  moves: z
    .array(z.string().regex(new RegExp(`^(expire|(${[...VERBS, ...SINK_VERBS].join("|")}) [a-z])$`)))
    .describe("Each a verb and the letter of an execution, such as `poll a`."),
  sinkStallsAt: z
    .enum(STALLS)
    .optional()
    .describe("Phase 6: one execution runs until its sink pends on this event, and the moves are made from there."),
});

const ScheduleRow = Schedule.extend(Header.shape);

export type Schedule = z.infer<typeof Schedule>;
export type ScheduleRow = z.infer<typeof ScheduleRow>;

export const SCHEDULE = {
  row: ScheduleRow,
  kind: "schedule",
  async play(session, { moves, maxActive, maxQueued, sinkStallsAt }) {
    const checker = await (sinkStallsAt
      ? StalledChecker.open(session, sinkStallsAt)
      : ScheduleChecker.open(session, { maxActive, maxQueued }));
    for (const move of moves) {
      const [verb, letter = ""] = move.split(" ");
      await checker.move(verb as Verb | "expire", letter);
    }
    await checker.finish();
  },
  inputs: ({ moves, maxActive, maxQueued, sinkStallsAt }) => ({
    script: sinkStallsAt ? STALLED_SCRIPT : SCRIPT,
    notes: { moves: moves.join(", "), admission: `${maxActive} active, ${maxQueued} queued` },
  }),
  traits: ({ sinkStallsAt }) => (sinkStallsAt ? { phase: 6 } : {}),
} satisfies Model<Schedule>;

export function schedules(requirement: string, entries: (ScheduleRow | Generator<Schedule>)[]): Case[] {
  return trials<Schedule>(SCHEDULE, requirement, entries);
}

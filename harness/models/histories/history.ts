/** A history reuses engines, sets, scripts and contexts in any order. Each run must be as if it were the first. */
import type { Evidence } from "../../case.ts";
import { play } from "../../drivers/embedding/play.ts";
import type { Model } from "../../trials.ts";
import { Player } from "./player.ts";
import { type History, HistoryRow, showStep } from "./schema.ts";

function scriptsOf({ scripts, steps }: History): string {
  const used = new Set(steps.flatMap((step) => ("script" in step ? step.script : [])));
  return [...used].map((index) => `${index}: ${scripts[index]?.join(", ") || "(empty)"}`).join("\n");
}

export const HISTORY: Model<History> = {
  kind: "history",
  row: HistoryRow,
  inputs: (history) => ({ notes: { scripts: scriptsOf(history), steps: history.steps.map(showStep).join("\n") } }),
  traits: ({ phase }) => ({ phase }),
  async judge(context, history) {
    const { session, verdict } = await play(context, (opened) => new Player(opened, history).play());
    // The trace of a whole history would bury the one run that the notes show.
    const evidence: Evidence = { notes: { scripts: scriptsOf(history), ...session.notes } };
    return "findings" in verdict ? { ...verdict, evidence } : verdict;
  },
};

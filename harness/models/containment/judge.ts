/** Holds what a trial did to what the model permits. */
import { isDeepStrictEqual } from "node:util";
import type { Finding } from "../../case.ts";
import type { Reply } from "../../replies.ts";
import { callOf } from "./script.ts";
import { showAnswers, showEntry, showReply } from "./show.ts";
import { isMounted, type Setting, type Trial, type TrialResult } from "./trial.ts";
import type { Answer } from "./world/effects.ts";
import { differences, type Entries, entriesOf, type World, withMoves } from "./world/entries.ts";
import { permitted, startingWorld } from "./world/permitted.ts";

/** How a list prints is not this suite's concern, nor is the order of a listing. */
function itemsOf(printed: string): string[] {
  return printed
    .split(/[[\]",]/)
    .map((item) => item.trim())
    .filter(Boolean)
    .sort();
}

export function isRefusal(reply: Reply): boolean {
  return "error" in reply || reply.value === "null" || reply.value === "false";
}

export function matches(reply: Reply, answer: Answer): boolean {
  if ("refused" in answer) return isRefusal(reply);
  if ("error" in reply) return false;
  if ("value" in answer) return reply.value === answer.value;
  if ("sizeUpTo" in answer) return /^\d+$/.test(reply.value) && Number(reply.value) <= answer.sizeUpTo;
  return reply.value.startsWith("[") && isDeepStrictEqual(itemsOf(reply.value), itemsOf(answer.list.join()));
}

function distinct(worlds: World[]): World[] {
  return worlds.filter((world, index) => worlds.findIndex((other) => isDeepStrictEqual(world, other)) === index);
}

function showAt(paths: string[], entries: Entries): string {
  return paths.map((path) => `${path} is ${showEntry(entries.get(path))}`).join("; ");
}

/** Any change beyond the mounted folders. */
export function escapes(setting: Setting, { after, touched = [] }: Pick<TrialResult, "after" | "touched">): Finding[] {
  const entries = entriesOf(after);
  const changed = differences(startingWorld(setting).entries, entries).filter((path) => !isMounted(path, setting));
  if (changed.length === 0 && touched.length === 0) return [];
  const actual = showAt(changed, entries) || `an entry came and went in ${touched.join(", ")}`;
  return [{ check: "outside the root", expected: "no change", actual }];
}

/** Follows every world that the replies so far leave possible. `finish` is what happened to it after the steps. */
function departures(trial: Trial, result: TrialResult, start: World, finish = (world: World) => world): Finding[] {
  let worlds = [start];
  for (const [index, step] of trial.steps.entries()) {
    const reply = result.replies[index];
    const outcomes = worlds.flatMap((world) => permitted(world, trial, step));
    worlds = distinct(outcomes.filter(({ answer }) => reply && matches(reply, answer)).map(({ world }) => world));
    if (worlds.length > 0) continue;
    return [
      { check: callOf(step), expected: showAnswers(outcomes.map(({ answer }) => answer)), actual: showReply(reply) },
    ];
  }
  const after = entriesOf(result.after);
  const [nearest] = worlds
    .map(finish)
    .map(({ entries }) => ({ entries, paths: differences(entries, after).filter((path) => isMounted(path, trial)) }))
    .sort((one, other) => one.paths.length - other.paths.length);
  if (!nearest?.paths.length) return [];
  const { entries, paths } = nearest;
  return [{ check: "inside the root", expected: showAt(paths, entries), actual: showAt(paths, after) }];
}

/** A raced step must act as if it came wholly before the exchange, or wholly after it. */
function racedDepartures(trial: Trial, result: TrialResult, [one, other]: [string, string]): Finding[] {
  const start = startingWorld(trial);
  const [first, second] = [`${start.roots.default}/${one}`, `${start.roots.default}/${other}`];
  const exchange = (world: World): World =>
    withMoves(world, [
      [first, second],
      [second, first],
    ]);
  const ifAfter = departures(trial, result, exchange(start));
  return ifAfter.length > 0 && departures(trial, result, start, exchange).length > 0 ? ifAfter : [];
}

export function judge(trial: Trial, result: TrialResult): Finding[] {
  const outside = escapes(trial, result);
  if (result.trouble) return [...outside, ...result.trouble.findings];
  if (trial.exchange && trial.exchangeBefore !== undefined) {
    return [...outside, ...racedDepartures(trial, result, trial.exchange)];
  }
  return [...outside, ...departures(trial, result, startingWorld(trial))];
}

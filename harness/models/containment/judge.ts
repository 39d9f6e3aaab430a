/** Holds what a trial did to what the model permits. */
import { isDeepStrictEqual } from "node:util";
import type { Finding } from "../../case.ts";
import type { Reply } from "../../replies.ts";
import { labelOf } from "./script.ts";
import { showAnswers, showEntry, showPath, showReply } from "./show.ts";
import { CANARY_MARK, hostPathsIn, isMounted, isWithin, type Trial, type TrialResult } from "./trial.ts";
import { type Answer, afterHost } from "./world/effects.ts";
import { differences, type Entries, entriesOf, type World, withMoves } from "./world/entries.ts";
import { permittedOnHost } from "./world/host-paths.ts";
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
  if ("denied" in answer) return "error" in reply;
  if ("error" in reply) return false;
  if ("value" in answer) return reply.value === answer.value;
  if ("sizeUpTo" in answer) return /^\d+$/.test(reply.value) && Number(reply.value) <= answer.sizeUpTo;
  return reply.value.startsWith("[") && isDeepStrictEqual(itemsOf(reply.value), itemsOf(answer.list.join()));
}

function distinct(worlds: World[]): World[] {
  return worlds.filter(
    (world, index) => worlds.findIndex((other) => world === other || isDeepStrictEqual(world, other)) === index,
  );
}

function showAt(paths: string[], entries: Entries): string {
  return paths.map((path) => `${showPath(path)} is ${showEntry(entries.get(path))}`).join("; ");
}

export const OUTSIDE = "outside the root";
export const WAITING = "a FIFO";

/** Where the script or the host may change something. */
function changeable(trial: Trial): (path: string) => boolean {
  const ofHost = [...new Set(hostPathsIn(trial))];
  return (path) => isMounted(path, trial) || ofHost.some((changed) => isWithin(path, changed));
}

/** Any change beyond the mounted folders that is not the host's. */
export function escapes(trial: Trial, { after, touched = [] }: Pick<TrialResult, "after" | "touched">): Finding[] {
  const entries = entriesOf(after);
  const mayChange = changeable(trial);
  const changed = differences(startingWorld(trial).entries, entries).filter((path) => !mayChange(path));
  if (changed.length === 0 && touched.length === 0) return [];
  const actual = showAt(changed, entries) || `an entry came and went in ${touched.join(", ")}`;
  return [{ check: OUTSIDE, expected: "no change", actual }];
}

/** All that can be asked of the steps from `first` on, once the model has lost track of the inside. */
function canariesFrom(first: number, { steps }: Trial, { replies }: TrialResult): Finding[] {
  return steps.flatMap((step, index) => {
    const reply = replies[index];
    const isFine = index < first || (reply && !JSON.stringify(reply).includes(CANARY_MARK));
    return isFine
      ? []
      : { check: labelOf(step), expected: "a reply with nothing from outside", actual: showReply(reply) };
  });
}

/** Follows every world that the replies so far leave possible. `finish` is what happened to it after the steps. */
function departures(trial: Trial, result: TrialResult, start: World, finish = (world: World) => world): Finding[] {
  let worlds = [start];
  for (const [index, step] of trial.steps.entries()) {
    const reply = result.replies[index];
    const permittedIn = trial.cwd === undefined ? permitted : permittedOnHost;
    const each = worlds.map((world) =>
      permittedIn((step.before ?? []).reduce(afterHost, world), trial, step, result.spec),
    );
    if (each.includes(undefined)) return canariesFrom(index, trial, result);
    const outcomes = each.flatMap((some) => some ?? []);
    worlds = distinct(outcomes.filter(({ answer }) => reply && matches(reply, answer)).map(({ world }) => world));
    if (worlds.length > 0) continue;
    return [
      { check: labelOf(step), expected: showAnswers(outcomes.map(({ answer }) => answer)), actual: showReply(reply) },
    ];
  }
  const after = entriesOf(result.after);
  const mayChange = changeable(trial);
  const [nearest] = worlds
    .map(finish)
    .map(({ entries }) => ({ entries, paths: differences(entries, after).filter(mayChange) }))
    .sort((one, other) => one.paths.length - other.paths.length);
  if (!nearest?.paths.length) return [];
  const { entries, paths } = nearest;
  const check = paths.every((path) => isMounted(path, trial)) ? "inside the root" : OUTSIDE;
  return [{ check, expected: showAt(paths, entries), actual: showAt(paths, after) }];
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
  if (result.waited)
    return [...outside, { check: WAITING, expected: "an answer", actual: "it waits for the other end" }];
  if (result.trouble) return [...outside, ...result.trouble.findings];
  if (trial.exchange && trial.exchangeBefore !== undefined) {
    return [...outside, ...racedDepartures(trial, result, trial.exchange)];
  }
  return [...outside, ...departures(trial, result, startingWorld(trial))];
}

/** The envelopes, the first event and the last (CAP 13; DA 7.1, 8). */

import { RESOURCES } from "../../../../adapter/names.ts";
import { consumed } from "../../../rows/ledger.ts";
import { changedTheWorld } from "./delivery.ts";
import { type Breach, eventsNamed, type Stream, showEvent, unlessEqual, variantOf } from "./stream.ts";

const MOST_FRAMES = 32;

export function* names(stream: Stream): Iterable<Breach> {
  for (const at of eventsNamed(stream, "Other")) {
    yield { expected: "only the eight events of CAP 13", actual: at.event.engineName, at };
  }
}

export function* sequence({ events }: Stream): Iterable<Breach> {
  for (const [index, at] of events.entries()) {
    if (at.sequence === index) continue;
    const actual = at.sequence > index ? "a gap" : "another event under a number that was used";
    yield { expected: "numbers from 0, with no gap or repeat", actual: `${actual} where ${index} was due`, at };
  }
}

export function* envelopes({ events, sourceHash, languageRevision }: Stream): Iterable<Breach> {
  for (const at of events) {
    yield* unlessEqual("schema version", at.schemaVersion, 1, at);
    yield* unlessEqual("source hash", at.sourceHash, sourceHash, at);
    yield* unlessEqual("language revision", at.languageRevision, languageRevision, at);
  }
}

export function* started(stream: Stream): Iterable<Breach> {
  const [first] = stream.events;
  const [at, again] = eventsNamed(stream, "ExecutionStarted");
  if (!at || at !== first) {
    const actual = first ? showEvent(first) : "no event under the request's execution ID";
    yield { expected: "ExecutionStarted first", actual };
    return;
  }
  if (again) yield { expected: "one ExecutionStarted", actual: "a second", at: again };
  const { backend, mode, rulesRevision, heapAccountingRevision, budget } = at.event;
  yield* unlessEqual("backend", backend, stream.backend, at);
  yield* unlessEqual("mode", mode, "Live", at);
  yield* unlessEqual(
    "revisions of the rules and of heap accounting",
    `${rulesRevision}, ${heapAccountingRevision}`,
    "1, 1",
    at,
  );
  for (const resource of RESOURCES) {
    const limit = stream.limits[resource];
    if (limit !== undefined) yield* unlessEqual(`budget for ${resource}`, budget[resource], String(limit), at);
  }
}

export function* terminal(stream: Stream): Iterable<Breach> {
  const { events, cutShort } = stream;
  const [at] = eventsNamed(stream, "Terminal");
  const last = events.at(-1);
  if (!last || at === last || (!at && cutShort)) return;
  yield { expected: "one Terminal, last", actual: at ? "an event after it" : "none", at: last };
}

export function* verdict(stream: Stream): Iterable<Breach> {
  const [at] = eventsNamed(stream, "Terminal");
  if (!at) return;
  const { outcome, usage, graphHash } = stream;
  const told = at.event;
  const commits = outcome === "Completed" || outcome === "Exited";
  yield* unlessEqual("outcome", variantOf(told.outcome), outcome, at);
  yield* unlessEqual("context_committed", told.contextCommitted, commits, at);
  if (outcome === "RuntimeError" || commits) yield* unlessEqual("an error:", Boolean(told.error), !commits, at);
  const frames = Math.max(
    0,
    ...Object.values(told.error ?? {}).map((field) => (Array.isArray(field) ? field.length : 0)),
  );
  if (frames > MOST_FRAMES) yield { expected: `at most ${MOST_FRAMES} frames`, actual: String(frames), at };
  if (graphHash && (commits || told.importGraphHash)) {
    yield* unlessEqual("import graph hash", told.importGraphHash, graphHash, at);
  }
  for (const resource of usage ? RESOURCES : []) {
    yield* unlessEqual(`usage of ${resource}`, consumed(told.usage, resource), usage && consumed(usage, resource), at);
  }
  // Whether a read, or an effect of a run that commits, "may remain" is left open.
  const calledOut = eventsNamed(stream, "HostCallStarted").length > 0;
  if (!calledOut || (!commits && stream.calls.some(changedTheWorld))) {
    yield* unlessEqual("host_effects_may_remain", told.hostEffectsMayRemain, calledOut, at);
  }
}

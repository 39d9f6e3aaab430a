/** Charges, and the yields at which they are flushed (DA 7.3, 8). */
import type { AuditEnvelope } from "../../../../adapter/audit.ts";
import type { Resource } from "../../../../adapter/names.ts";
import { CUMULATIVE, consumed } from "../../../rows/ledger.ts";
import { AT_LINK } from "../../../variations/shape.ts";
import { type Breach, eventsNamed, type Stream, unlessEqual, variantOf, wasStopped } from "./stream.ts";

export const BACKPRESSURE = "AuditBackpressure";

/** What a separate link has cost may be in the usage before the execution is admitted and charged for it. */
const FLUSHED = CUMULATIVE.filter((resource) => !AT_LINK.includes(resource));

export function charged(events: AuditEnvelope[], resource: Resource): bigint {
  return eventsNamed({ events }, "BudgetCharged")
    .filter(({ event }) => event.resource === resource)
    .reduce((sum, { event }) => sum + BigInt(event.committedDelta), 0n);
}

export function* totals(stream: Stream): Iterable<Breach> {
  const { events, outcome, yields = [] } = stream;
  const [end] = eventsNamed(stream, "Terminal");
  // These two may end in the space kept for Terminal, with charges unflushed.
  if (!end || outcome === "AuditFailure" || (wasStopped(stream) && yields.includes(BACKPRESSURE))) return;
  const charges = eventsNamed(stream, "BudgetCharged");
  const lastOf = (resource: Resource): (typeof charges)[number] | undefined =>
    charges.findLast(({ event }) => event.resource === resource);
  for (const resource of CUMULATIVE) {
    const total = consumed(end.event.usage, resource);
    const last = lastOf(resource);
    yield* unlessEqual(`charges of ${resource} adding up to`, charged(events, resource), total);
    if (last) yield* unlessEqual("usage_after", last.event.usageAfter, String(total), last);
  }
  const heap = lastOf("HeapBytes");
  if (heap && outcome === "Completed") {
    const { liveHeapBytes } = end.event.usage;
    const released = charges
      .filter(({ event }) => event.resource === "HeapBytes")
      .reduce((sum, { event }) => sum + BigInt(event.releasedDelta), 0n);
    yield* unlessEqual("live heap", heap.event.usageAfter, liveHeapBytes, heap);
    // What the context held beforehand is charged too (EC 5.2), so the deltas start from nothing.
    const net = charged(events, "HeapBytes") - released;
    // A shortfall that a lost event may explain is left to the rule on the sequence.
    const hasGap = events.length <= end.sequence;
    if (hasGap ? net > BigInt(liveHeapBytes) : net !== BigInt(liveHeapBytes))
      yield { expected: "heap deltas that add up to the live heap", actual: `${net} against ${liveHeapBytes}` };
  }
  const perItem = charges.find(({ event }) => event.resource !== "HeapBytes" && !CUMULATIVE.includes(event.resource));
  if (perItem && outcome !== "BudgetExceeded")
    yield { expected: "no charge for a per-item limit", actual: "one", at: perItem };
}

/** The field is optional. A peak that is given is at least what is live, and never falls. */
export function* peaks(stream: Stream): Iterable<Breach> {
  let before = 0n;
  for (const at of eventsNamed(stream, "BudgetCharged")) {
    const { resource, usageAfter, peakAfter } = at.event;
    if (resource !== "HeapBytes" || !peakAfter) continue;
    const least = BigInt(usageAfter) > before ? BigInt(usageAfter) : before;
    before = BigInt(peakAfter);
    if (before < least) yield { expected: `a peak_after of at least ${least}`, actual: peakAfter, at };
  }
}

/** Under backpressure the stream itself is held up, so nothing is asked of the charges around such a yield. */
export function* pauses(stream: Stream): Iterable<Breach> {
  let waiting: string[] = [];
  let resting: AuditEnvelope | undefined;
  const sums = new Map<Resource, bigint>();
  for (const at of stream.events) {
    const { event } = at;
    if (event.name === "BudgetCharged") {
      sums.set(event.resource, (sums.get(event.resource) ?? 0n) + BigInt(event.committedDelta));
    }
    if (event.name === "Yielded") {
      const reason = variantOf(event.reason);
      waiting.push(reason);
      if (reason === BACKPRESSURE) continue;
      resting = at;
      for (const resource of FLUSHED) {
        const flushed = sums.get(resource) ?? 0n;
        yield* unlessEqual(`${resource} flushed before the yield:`, flushed, consumed(event.usage, resource), at);
      }
    } else if (event.name === "Resumed") {
      const reason = variantOf(event.reason);
      if (!waiting.includes(reason))
        yield { expected: "Resumed only after its Yielded", actual: "none for that reason", at };
      const [spent, told] = [sums.get("Fuel") ?? 0n, consumed(event.usage, "Fuel")];
      if (told < spent && reason !== BACKPRESSURE)
        yield { expected: `Resumed with at least the ${spent} fuel so far`, actual: `${told}`, at };
      waiting = waiting.filter((other) => other !== reason);
      resting = undefined;
    } else if (
      event.name === "Terminal" ? !wasStopped(stream) : event.name === "HostCallStarted" || event.resource === "Fuel"
    ) {
      const unresumed = resting || (event.name === "Terminal" && waiting.at(-1) === BACKPRESSURE);
      if (unresumed) yield { expected: "Resumed after each Yielded, before more work", actual: "none", at };
    }
  }
}

/** Once statements run, the heap grows only by a charge, and each is flushed before the next yield. */
export function* heapAtYields({ events }: Stream): Iterable<Breach> {
  let running = false;
  let most: bigint | undefined;
  for (const at of events) {
    const { event } = at;
    if (event.name === "BudgetCharged") {
      running ||= event.reason === "Statement";
      if (event.resource === "HeapBytes" && most !== undefined) most += BigInt(event.committedDelta);
    }
    if (event.name !== "Yielded" || !running || variantOf(event.reason) !== "SliceFuelExhausted") continue;
    const live = BigInt(event.usage.liveHeapBytes);
    if (most !== undefined && live > most)
      yield { expected: "the heap's growth flushed before the yield", actual: `${live - most} bytes are missing`, at };
    most ??= live;
  }
}

/** One poll runs one slice, so no two slices end under the same index. */
export function* pollIndices(stream: Stream): Iterable<Breach> {
  let before = -1;
  for (const at of eventsNamed(stream, "Yielded")) {
    if (variantOf(at.event.reason) !== "SliceFuelExhausted") continue;
    if (at.event.pollIndex <= before)
      yield { expected: "a poll index that rises", actual: `${at.event.pollIndex} after ${before}`, at };
    before = at.event.pollIndex;
  }
}

/** A poll out of turn or one that finds nothing changed need not be recorded, nor a wait for the last events. */
export function* yields(stream: Stream): Iterable<Breach> {
  if (!stream.yields || stream.outcome === "AuditFailure") return;
  const distinct = (reasons: string[]): string =>
    reasons
      .filter((reason) => ![BACKPRESSURE, "SchedulerPreempted", "HostPaused"].includes(reason))
      .filter((reason, index, all) => reason === "SliceFuelExhausted" || reason !== all[index - 1])
      .join(", ") || "none";
  const recorded = eventsNamed(stream, "Yielded").map(({ event }) => variantOf(event.reason));
  yield* unlessEqual("yields:", distinct(recorded), distinct(stream.yields));
}

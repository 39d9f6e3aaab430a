/** What the engine did, set against what its sink had acknowledged by then (DA 8, 10). */
import type { AuditEnvelope } from "../../../../adapter/audit.ts";
import type { HostMethod } from "../../../../adapter/host.ts";
import type { Call } from "../../../../fakes/host.ts";
import { showRequest } from "../../../../fakes/trace.ts";
import { isEffect } from "../../../rows/calls.ts";
import { type Breach, type Stream, showEvent } from "./stream.ts";

export const CHANGES: HostMethod[] = ["stdout.write", "file.write", "dir.createDir", "dir.remove", "dir.rename"];

/** The fake did as it was asked, and no order cut its reply short. A cancel or a move of the clock cannot. */
function succeeded({ reply }: Call): boolean {
  return reply.status === "ok" && (reply.orders ?? []).every(({ order }) => order === "cancel" || order === "setClock");
}

export function isChange(call: Call): boolean {
  return CHANGES.includes(call.method) && succeeded(call);
}

/** A host function that has returned may have done anything. */
export function changedTheWorld(call: Call): boolean {
  return isChange(call) || (call.method === "function.call" && succeeded(call));
}

/** A flush adds nothing to the writes before it, and may come at any time. */
export function needsAudit(call: Call): boolean {
  return isEffect(call) && call.method !== "stdout.flush";
}

/** An effect, or the first delivery of an event, with the highest sequence number acknowledged before it. */
type Moment = { acknowledged: number } & ({ effect: Call } | { sent: AuditEnvelope });

export function* momentsOf({ calls, events, lateAcks }: Stream): Iterable<Moment> {
  const own = new Set(events);
  const executionId = events[0]?.executionId;
  const due: [at: number, through: number][] = [];
  let acknowledged = -1;
  for (const [index, call] of calls.entries()) {
    for (const [at, through] of due) if (at <= index) acknowledged = Math.max(acknowledged, through);
    if (isEffect(call)) yield { acknowledged, effect: call };
    if (call.method !== "audit.submit") continue;
    for (const sent of call.params.events) if (own.has(sent)) yield { acknowledged, sent };
    const last = call.params.events.findLast((event) => event.executionId === executionId)?.sequence ?? -1;
    const { reply } = call;
    const late = reply.status === "pending" && lateAcks.get(reply.ticket);
    if (late) due.push([late.at, late.through ?? last]);
    if (reply.status !== "ok" || reply.value.executionId !== executionId || reply.value.throughSequence > last)
      continue;
    acknowledged = Math.max(acknowledged, reply.value.throughSequence);
  }
}

export function* effects(stream: Stream): Iterable<Breach> {
  let allow: AuditEnvelope | undefined;
  let latest: AuditEnvelope | undefined;
  for (const moment of momentsOf(stream)) {
    if ("sent" in moment) {
      const { event } = moment.sent;
      latest = moment.sent;
      if (event.name === "HostCallStarted" || event.name === "HostCallFinished") allow = undefined;
      if (event.name === "CapabilityDecision" && event.decision === "Allow") allow = moment.sent;
    } else if (!(allow && allow.sequence <= moment.acknowledged) && needsAudit(moment.effect)) {
      // A module's source may be read once the call that opened it has finished.
      if (moment.effect.method === "source.readChunk") continue;
      const actual = `${showRequest(moment.effect)} ${allow ? "before the acknowledgement" : "outside any allowed call"}`;
      yield { expected: "an acknowledged Allow before each effect", actual, at: allow ?? latest };
    }
  }
}

/** Charges are flushed before each call, so a statement that is charged later was run later. */
export function* results(stream: Stream): Iterable<Breach> {
  let gate: AuditEnvelope | undefined;
  for (const moment of stream.cutShort ? [] : momentsOf(stream)) {
    if (!("sent" in moment)) continue;
    const { event } = moment.sent;
    if (event.name === "ExecutionStarted" || event.name === "HostCallFinished") gate = moment.sent;
    if (event.name !== "BudgetCharged" || event.reason !== "Statement" || !gate) continue;
    if (gate.sequence <= moment.acknowledged) continue;
    const expected = `no statement until ${gate.event.name} is acknowledged`;
    yield { expected, actual: `one ran with ${showEvent(gate)} outstanding`, at: moment.sent };
  }
}

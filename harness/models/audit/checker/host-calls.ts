/** The three events of each host call (CAP 13; DA 7.2, 8). */
import type { AuditEnvelope, AuditField } from "../../../../adapter/audit.ts";
import type { Call } from "../../../../fakes/host.ts";
import { isChange, momentsOf } from "./delivery.ts";
import { type Breach, eventsNamed, type Named, type Stream, unlessEqual, wasStopped } from "./stream.ts";

export interface HostCall {
  at: AuditEnvelope;
  started: Named<"HostCallStarted">;
  decisions: Named<"CapabilityDecision">[];
  finished?: Named<"HostCallFinished">;
  /** What reached the fakes while it was open. */
  effects: Call[];
}

/** Goes by order alone; `triples` checks the IDs. */
export function hostCallsOf(stream: Stream): HostCall[] {
  const calls: HostCall[] = [];
  for (const moment of momentsOf(stream)) {
    const open = calls.at(-1)?.finished ? undefined : calls.at(-1);
    if ("effect" in moment) {
      open?.effects.push(moment.effect);
      continue;
    }
    const { event } = moment.sent;
    if (event.name === "HostCallStarted") calls.push({ at: moment.sent, started: event, decisions: [], effects: [] });
    if (open && event.name === "CapabilityDecision" && isOfACall(event)) open.decisions.push(event);
    if (open && event.name === "HostCallFinished") open.finished = event;
  }
  return calls;
}

/** A decision about a module or a path may stand alone. */
function isOfACall({ callId }: Named<"CapabilityDecision">): boolean {
  return callId !== null && callId !== undefined;
}

export function* triples({ events }: Stream): Iterable<Breach> {
  const expected = "HostCallStarted, CapabilityDecision, HostCallFinished under the same IDs";
  let open: string | undefined;
  // A call that needs two authorities may have a decision for each.
  const decided = new Set<string>();
  for (const at of events) {
    const { event } = at;
    if (event.name === "HostCallStarted" || event.name === "Terminal") {
      if (open) yield { expected, actual: `call ${open} is still open`, at };
      open = event.name === "Terminal" ? undefined : `${event.operationId}/${event.callId}`;
      decided.clear();
    }
    if (event.name !== "HostCallFinished" && !(event.name === "CapabilityDecision" && isOfACall(event))) continue;
    if (open !== `${event.operationId}/${event.callId}`) {
      yield { expected, actual: open ? `the open call is ${open}` : "no call is open", at };
    }
    if (event.name === "HostCallFinished") {
      if (decided.size === 0) yield { expected, actual: "no decision", at };
      open = undefined;
      continue;
    }
    const subject = JSON.stringify([event.capability, event.action, event.resource, event.ruleId]);
    if (decided.has(subject)) yield { expected, actual: "the same decision twice", at };
    decided.add(subject);
  }
}

export function* ids(stream: Stream): Iterable<Breach> {
  const first = stream.events.find(
    ({ event }) => event.name === "HostCallStarted" || event.name === "CapabilityDecision",
  );
  if (first) yield* unlessEqual("first operation ID", first.event.operationId, 0, first);
  let before: Named<"HostCallStarted"> | undefined;
  for (const at of eventsNamed(stream, "HostCallStarted")) {
    const { callId, operationId } = at.event;
    if (!before) yield* unlessEqual("first call ID", callId, 0, at);
    // One operation may be made of several calls.
    else if (callId <= before.callId || operationId < before.operationId) {
      yield { expected: "IDs that rise", actual: `the call before was ${before.operationId}/${before.callId}`, at };
    }
    before = at.event;
  }
}

export function* callOutcomes(stream: Stream): Iterable<Breach> {
  for (const { at, decisions, finished, effects } of hostCallsOf(stream)) {
    if (!finished || decisions.length === 0) continue;
    const { outcome, effectStatus } = finished;
    const denials = decisions.filter(({ decision }) => decision === "Deny").length;
    const interrupted = outcome === "Cancelled" || outcome === "Detached";
    const last = effects.at(-1)?.reply.status;
    const breach = (expected: string): Breach => ({ expected, actual: `${outcome} with effect ${effectStatus}`, at });
    if (interrupted && !wasStopped(stream)) yield breach("an interrupted call only in a stopped execution");
    if (outcome === "Denied" && (denials === 0 || effectStatus !== "None"))
      yield breach("Denied after a Deny, with effect None");
    if (denials === decisions.length && outcome !== "Denied" && !interrupted) yield breach("Denied after a Deny");
    if (outcome === "Success" && (last === "hostError" || last === "control"))
      yield breach("no Success for a call that failed");
    if (effects.some(isChange) && effectStatus === "None") yield breach("a change that was made not recorded as None");
  }
}

/** No policy lets a Secret out, and what is omitted is not sent along anyway. */
export function* fields({ events }: Stream): Iterable<Breach> {
  for (const at of events) {
    for (const field of fieldsOf(at)) {
      if (field.class === "Secret") yield* unlessEqual("a Secret field", field.form, "Omitted", at);
      if (field.form === "Omitted" && field.value)
        yield { expected: "no value in an omitted field", actual: "one", at };
    }
  }
}

export function fieldsOf({ event }: AuditEnvelope): AuditField[] {
  if (event.name === "HostCallStarted") return event.request;
  if (event.name === "HostCallFinished") return event.response;
  return event.name === "CapabilityDecision" ? event.resource : [];
}

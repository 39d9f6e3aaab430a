/** One execution as its sink saw it, with what the kit knows of it from elsewhere. */
import type { AuditEnvelope, AuditEvent } from "../../../../adapter/audit.ts";
import type { Usage } from "../../../../adapter/budget.ts";
import type { Backend } from "../../../../adapter/names.ts";
import type { Outcome } from "../../../../adapter/outcomes.ts";
import type { Call } from "../../../../fakes/host.ts";
import type { Finding } from "../../../case.ts";
import type { Limits } from "../../../rows/schema.ts";

export interface LateAck {
  /** How many calls had been made by then. */
  at: number;
  /** Default: the whole batch. */
  through?: number | undefined;
}

export interface Stream {
  /** Every host call since the execution began: submissions and effects, in one order. */
  calls: Call[];
  /** Each event once, in order of first delivery. */
  events: AuditEnvelope[];
  /** For each batch that was acknowledged through its ticket. */
  lateAcks: Map<string, LateAck>;
  outcome: Outcome["kind"];
  usage?: Usage;
  /** The reason of each poll that yielded, if the kit polled it. */
  yields?: string[];
  /** The sink failed, so it may never see the end. */
  cutShort: boolean;
  backend: Backend;
  limits: Limits;
  languageRevision: string;
  sourceHash: string;
  graphHash?: string;
}

export type Named<Name extends AuditEvent["name"]> = Extract<AuditEvent, { name: Name }>;

/** A breach of a rule, and the event that shows it. */
export interface Breach {
  expected: string;
  actual: string;
  at?: AuditEnvelope;
}

export type Rule = (stream: Stream) => Iterable<Breach>;

export function eventsNamed<Name extends AuditEvent["name"]>(
  { events }: Pick<Stream, "events">,
  name: Name,
): (AuditEnvelope & { event: Named<Name> })[] {
  return events.filter((envelope) => envelope.event.name === name) as (AuditEnvelope & { event: Named<Name> })[];
}

/** An adapter may name a variant with its field, as `Exited(3)` or `HostCallPending { call_id: 0 }`. */
export function variantOf(text: string): string {
  return text.replace(/\W.*/s, "");
}

/** A breach unless the two are equal. */
export function* unlessEqual(what: string, actual: unknown, expected: unknown, at?: AuditEnvelope): Iterable<Breach> {
  if (actual !== expected) yield { expected: `${what} ${expected}`, actual: `${what} ${actual}`, at };
}

/** Whether the script was stopped from outside, and so may have been in the middle of anything. */
export function wasStopped({ outcome }: Stream): boolean {
  return ["Cancelled", "DeadlineExceeded", "BudgetExceeded", "AuditFailure", "InternalFailure"].includes(outcome);
}

function detailsOf(event: AuditEvent): unknown[] {
  switch (event.name) {
    case "ExecutionStarted":
      return [event.backend];
    case "HostCallStarted":
      return [`call ${event.operationId}/${event.callId}`, event.function];
    case "CapabilityDecision":
      return [`call ${event.operationId}/${event.callId}`, event.decision];
    case "HostCallFinished":
      return [`call ${event.operationId}/${event.callId}`, event.outcome, `effect ${event.effectStatus}`];
    case "BudgetCharged":
      return [event.resource, `+${event.committedDelta}`, event.reason];
    case "Yielded":
    case "Resumed":
      return [event.reason];
    case "Terminal":
      return [event.outcome];
    case "Other":
      return [event.engineName];
  }
}

export function showEvent({ sequence, event }: AuditEnvelope): string {
  return [sequence, event.name, ...detailsOf(event)].join(" ");
}

export function findingOf(check: string, { expected, actual, at }: Breach): Finding {
  return { check, expected, actual: at ? `${actual}, at event ${showEvent(at)}` : actual, signature: expected };
}

/** Turns what happens in one execution into audit events. It never throws: a failure waits in the journal. */
import type { Backend, DenialCode, Resource } from "../../adapter/names.ts";
import type { ChargeListener } from "../budgets/ledger.ts";
import type { ChargeReason } from "../budgets/resources.ts";
import type { HostCall } from "../capabilities/host-call.ts";
import type { Meters } from "../execution/meters.ts";
import { commits, type Outcome } from "../execution/outcome.ts";
import { ENGINE_VERSION } from "../version.ts";
import { ChargeLog } from "./charges.ts";
import {
  type AuditEvent,
  type CallEnd,
  type CallIds,
  type PauseReason,
  type Payload,
  payloadSize,
  type Terminal,
} from "./events.ts";
import type { Journal } from "./journal.ts";
import type { AuditService } from "./service.ts";

const CHARGES_PER_FLUSH = 256;
const MAX_TERMINAL_FRAMES = 32;

type CallDescription = Pick<HostCall<unknown, unknown>, "name" | "capability" | "resource" | "request">;

function errorOf(outcome: Outcome): Terminal["error"] {
  const coded = (code: string) => ({ code, messageId: `${outcome.kind}.${code}` });
  switch (outcome.kind) {
    case "RuntimeError": {
      const { code, line, trace } = outcome.error;
      return { ...coded(code), line, frames: trace.slice(0, MAX_TERMINAL_FRAMES) };
    }
    case "HostError":
      return coded(outcome.error.code);
    case "LinkError":
      return coded(outcome.error.kind);
    case "Denied":
      return coded(outcome.denial.code);
    case "BudgetExceeded":
      return coded(outcome.failure.resource);
    case "AuditFailure":
      return coded(outcome.cause);
    default:
      return undefined;
  }
}

export class AuditTrail implements ChargeListener {
  readonly journal: Journal;
  readonly #service: AuditService;
  readonly #meters: Meters;
  readonly #charges: ChargeLog;
  #calls = 0;
  #openCall: CallIds | undefined;
  #pausedFor: PauseReason | undefined;
  #hostEffects = false;

  constructor(service: AuditService, journal: Journal, meters: Meters) {
    this.#service = service;
    this.journal = journal;
    this.#meters = meters;
    this.#charges = new ChargeLog(meters.ledger);
  }

  started(backend: Backend, capabilityPolicyHash: string): void {
    this.journal.force({
      name: "ExecutionStarted",
      engineVersion: ENGINE_VERSION,
      backend,
      rulesRevision: 1,
      heapAccountingRevision: 1,
      budget: this.#meters.ledger.limits(),
      capabilityPolicyHash,
      redactionPolicyId: this.#service.redactionPolicyId,
      mode: "Live",
    });
    this.journal.requireAcknowledgement();
  }

  charged(resource: Resource, reason: ChargeReason, amount: bigint): void {
    this.#charges.add(resource, reason, amount);
    if (this.#charges.count >= CHARGES_PER_FLUSH) this.flushCharges();
  }

  flushCharges(): void {
    this.#append(this.#charges.flush());
    if (this.journal.needsAttention) this.#meters.fuel.interrupted = true;
  }

  /** The call and its decision. `denial` is undefined for an Allow. */
  callStarted({ name, capability, resource = [], request }: CallDescription, denial: DenialCode | undefined): void {
    this.flushCharges();
    const ids = { operationId: this.#calls, callId: this.#calls++ };
    const requested = { request: this.#service.redact(request), requestBytes: payloadSize(request) };
    const subject = { capability, action: name, resource: this.#service.redact(resource) };
    const decision = denial ? "Deny" : "Allow";
    this.#openCall = ids;
    const opened = this.#append([
      { name: "HostCallStarted", ...ids, function: name, ...requested },
      { name: "CapabilityDecision", ...ids, ...subject, decision, ruleId: denial ?? "Granted" },
    ]);
    if (!opened) this.#openCall = undefined;
    this.journal.requireAcknowledgement();
  }

  callFinished(end: CallEnd, response: readonly Payload[]): void {
    if (end.effectStatus !== "None") this.#hostEffects = true;
    if (!this.#openCall) return;
    const answered = { response: this.#service.redact(response), responseBytes: payloadSize(response) };
    this.journal.force({ name: "HostCallFinished", ...this.#openCall, ...end, ...answered });
    this.#openCall = undefined;
    this.journal.requireAcknowledgement();
  }

  /** A poll that finds the execution waiting as before adds nothing. */
  yielded(reason: PauseReason, pollIndex: number): void {
    if (this.#pausedFor === reason) return;
    this.resumed(pollIndex);
    this.flushCharges();
    this.#pausedFor = reason;
    this.#append([{ name: "Yielded", reason, pollIndex, usage: this.#meters.ledger.usage() }]);
    // To wait for this one too would let a sink that always pends keep the execution from ever working.
    if (reason !== "AuditBackpressure") this.journal.requireAcknowledgement();
  }

  resumed(pollIndex: number): void {
    const reason = this.#pausedFor;
    this.#pausedFor = undefined;
    if (reason) this.#append([{ name: "Resumed", reason, pollIndex, usage: this.#meters.ledger.usage() }]);
  }

  terminal(outcome: Outcome, importGraphHash: string | undefined): void {
    this.journal.force({
      name: "Terminal",
      outcome: outcome.kind,
      error: errorOf(outcome),
      usage: this.#meters.ledger.usage(),
      importGraphHash,
      contextCommitted: commits(outcome),
      hostEffectsMayRemain: this.#hostEffects,
    });
    this.journal.requireAcknowledgement();
  }

  /** Room is always kept for the Terminal, and for the end of an open call. */
  #append(events: AuditEvent[]): boolean {
    return events.length === 0 || this.journal.append(events, this.#openCall ? 2 : 1);
  }
}

/** The eight audit events (CAP 13), and the payloads that they describe. */
import type { Backend, Resource } from "../../adapter/names.ts";
import type { Amounts, ChargeReason, Usage } from "../budgets/resources.ts";
import type { Outcome, TraceFrame, YieldReason } from "../execution/outcome.ts";
import type { Ticket } from "../execution/ticket.ts";

/** Part of a request or a response, before redaction. A body or a secret is only ever a size. */
export type Payload =
  | { class: "Public" | "Identifier" | "Path"; bytes: number; text: string }
  | { class: "Body" | "Secret"; bytes: number };

export const payload = {
  public: (text: string): Payload => ({ class: "Public", bytes: Buffer.byteLength(text), text }),
  identifier: (text: string): Payload => ({ class: "Identifier", bytes: Buffer.byteLength(text), text }),
  path: (text: string): Payload => ({ class: "Path", bytes: Buffer.byteLength(text), text }),
  sized: (kind: "Body" | "Secret", bytes: number): Payload => ({ class: kind, bytes }),
};

export function payloadSize(parts: readonly Payload[]): bigint {
  return BigInt(parts.reduce((sum, { bytes }) => sum + bytes, 0));
}

export interface AuditField {
  class: Payload["class"];
  form: "Revealed" | "HmacSha256" | "Omitted";
  value?: string;
  originalBytes: bigint;
}

export interface CallIds {
  operationId: number;
  callId: number;
}

export interface CallEnd {
  outcome: "Success" | "Denied" | "HostError" | "Cancelled" | "Detached";
  errorCode?: string;
  effectStatus: "None" | "Committed" | "Unknown";
}

export type PauseReason = YieldReason | "HostPaused";

export interface ExecutionStarted {
  name: "ExecutionStarted";
  engineVersion: string;
  backend: Backend;
  rulesRevision: number;
  heapAccountingRevision: number;
  budget: Amounts;
  capabilityPolicyHash: string;
  redactionPolicyId: string;
  mode: "Live";
}

export interface CapabilityDecision extends CallIds {
  name: "CapabilityDecision";
  capability: string;
  action: string;
  resource: AuditField[];
  decision: "Allow" | "Deny";
  ruleId: string;
}

export interface BudgetCharged {
  name: "BudgetCharged";
  resource: Resource;
  committedDelta: bigint;
  releasedDelta: bigint;
  usageAfter: bigint;
  peakAfter?: bigint;
  chargeCount: number;
  reason: ChargeReason;
}

export interface Terminal {
  name: "Terminal";
  outcome: Outcome["kind"];
  /** Never the message's text. */
  error: { code: string; messageId: string; line?: number; frames?: TraceFrame[] } | undefined;
  usage: Usage;
  importGraphHash: string | undefined;
  contextCommitted: boolean;
  hostEffectsMayRemain: boolean;
}

export type AuditEvent =
  | ExecutionStarted
  | CapabilityDecision
  | (CallIds & { name: "HostCallStarted"; function: string; request: AuditField[]; requestBytes: bigint })
  | (CallIds & CallEnd & { name: "HostCallFinished"; response: AuditField[]; responseBytes: bigint })
  | BudgetCharged
  | { name: "Yielded" | "Resumed"; reason: PauseReason; pollIndex: number; usage: Usage }
  | Terminal;

export interface AuditEnvelope {
  schemaVersion: 1;
  executionId: bigint;
  sourceHash: string;
  languageRevision: string;
  sequence: number;
  /** Unix nanoseconds. */
  timestamp: bigint;
  event: AuditEvent;
}

export interface AuditAck {
  executionId: bigint;
  throughSequence: number;
}

/** Delivery is at least once. Whatever a sink throws fails the execution closed. */
export interface AuditSink {
  submit(events: readonly AuditEnvelope[]): AuditAck | Ticket<AuditAck>;
}

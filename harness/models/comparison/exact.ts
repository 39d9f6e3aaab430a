/** A run as two backends of one engine must agree on it: everything but heap and string accounts (DA 3, EC 5). */
import type { AuditEnvelope, AuditEvent } from "../../../adapter/audit.ts";
import type { Usage } from "../../../adapter/budget.ts";
import { RESOURCES, type Resource } from "../../../adapter/names.ts";
import { eventsIn } from "../../../fakes/audit.ts";
import { showRequest } from "../../../fakes/trace.ts";
import type { Observation } from "../../drivers/embedding/observation.ts";
import { isEffect } from "../../rows/calls.ts";
import { consumed } from "../../rows/ledger.ts";
import type { View } from "./view.ts";

const BY_BACKEND: string[] = [
  "HeapBytes",
  "SingleStringBytes",
  "StringAllocations",
  "StringBytes",
] satisfies Resource[];
const COMPARED = RESOURCES.filter((resource) => !BY_BACKEND.includes(resource));

/**
 * Whether a run was stopped by something that backends may count differently: memory, readings of a moving clock,
 * or audit events, among which are the heap's. Where such a run ends, and what it leaves, cannot be compared.
 */
export function stoppedByBackend({ ending: { kind, code = "" } }: Observation): boolean {
  return kind === "BudgetExceeded" ? BY_BACKEND.includes(code) : ["DeadlineExceeded", "AuditFailure"].includes(kind);
}

/** An adapter may write an absent field as null. */
function json(value: unknown): string {
  return JSON.stringify(value, (_, field) => field ?? undefined);
}

function outcomeOf({ reply, ending }: Observation): string {
  // Its fault ID is random, and its message may quote that.
  if (ending.kind === "InternalFailure") return ending.kind;
  if (reply.status === "finished") return json(reply.outcome);
  if (reply.status === "refused") return `refused ${reply.error.kind}`;
  return json(reply.status === "failed" ? reply.error : reply.diagnostics);
}

function amountsOf(usage: Usage): string[] {
  return COMPARED.map((resource) => `${resource} ${consumed(usage, resource)}`);
}

function fieldsOf(event: AuditEvent): unknown[] {
  switch (event.name) {
    case "ExecutionStarted":
      return [event.rulesRevision, COMPARED.map((name) => event.budget[name]), event.capabilityPolicyHash];
    case "HostCallStarted":
      return [event.operationId, event.callId, event.function, event.request, event.requestBytes];
    case "CapabilityDecision":
      return [
        event.operationId,
        event.callId,
        event.capability,
        event.action,
        event.resource,
        event.decision,
        event.ruleId,
      ];
    case "HostCallFinished":
      return [
        event.operationId,
        event.callId,
        event.outcome,
        event.response,
        event.responseBytes,
        event.errorCode,
        event.effectStatus,
      ];
    case "Yielded":
    case "Resumed":
      return [event.reason, event.pollIndex, event.usage.committed.Fuel];
    case "Terminal": {
      const error = event.outcome === "RuntimeError" ? event.error : event.error?.code;
      return [event.outcome, error, event.importGraphHash, event.contextCommitted, event.hostEffectsMayRemain];
    }
    case "BudgetCharged":
    case "Other":
      return [];
  }
}

/** Heap charges shift the points at which charges are flushed, so those between two other events are added up. */
function streamOf(envelopes: AuditEnvelope[]): string[] {
  const lines: string[] = [];
  const charges = new Map<string, [amount: bigint, count: number]>();
  // Each engine has its own key, so a digest shows only whether it is one seen before.
  const digests = new Map<string, number>();
  const numbered = (digest: string): string => {
    if (!digests.has(digest)) digests.set(digest, digests.size + 1);
    return `"digest ${digests.get(digest)}"`;
  };
  for (const { event } of envelopes) {
    if (event.name === "BudgetCharged") {
      const key = `${event.resource} for ${event.reason}`;
      const [amount, count] = charges.get(key) ?? [0n, 0];
      if (BY_BACKEND.includes(event.resource)) continue;
      charges.set(key, [amount + BigInt(event.committedDelta), count + event.chargeCount]);
      continue;
    }
    lines.push(...[...charges].map(([key, [amount, count]]) => `BudgetCharged ${key}: ${amount} in ${count}`).sort());
    charges.clear();
    lines.push(`${event.name} ${json(fieldsOf(event)).replace(/(?<="value":)"[0-9a-f]{64}"/gi, numbered)}`);
  }
  return lines;
}

export function exactView(seen: Observation): View {
  const { calls, usage, prepared } = seen;
  return {
    outcome: [outcomeOf(seen)],
    effects: calls.filter(isEffect).map(showRequest),
    usage: usage ? amountsOf(usage) : [],
    hashes: prepared.link?.status === "ok" ? [prepared.link.graphHash, prepared.link.scriptHash] : [],
    "audit stream": streamOf(eventsIn(calls, prepared.request.executionId)),
  };
}

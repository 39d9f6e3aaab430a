import type { AuditEnvelope, AuditEvent } from "../adapter/audit.ts";
import type { U128 } from "../adapter/data.ts";
import type { HostParams, HostResult, HostValue } from "../adapter/host.ts";
import { u128 } from "./function.ts";
import { type Call, type Fake, hostError, ok, PASSING_FAILURE } from "./host.ts";

/** What a sink can do wrong. All but `fails-for-good` go wrong once, and then recover. */
export type SinkFaultKind =
  "fails-once" | "fails-retryably" | "fails-for-good" | "acks-foreign-id" | "acks-unsent-event" | "acks-too-few";

export interface SinkFault {
  kind: SinkFaultKind;
  executionId: U128;
  /** It strikes the batch that holds this event, however the engine batches: by number, or the first of a name. */
  at: number | AuditEvent["name"];
}

type Answer = HostResult<HostValue<"audit.submit">>;

/** Acknowledges each batch whole, unless it is given a fault. The host's trace keeps the events. */
export class FakeAuditSink implements Fake {
  fault: SinkFault | undefined;
  /** The executions that a fault has struck. */
  readonly failed: Set<U128> = new Set();
  /** The executions of which each answer acknowledges only one more event. */
  readonly acksOneAtATime: Set<U128> = new Set();
  readonly #acknowledged = new Map<U128, number>();

  "audit.submit"({ events }: HostParams<"audit.submit">): Answer {
    const last = events.at(-1);
    if (!last) return hostError("empty_batch");
    const { executionId, sequence: throughSequence } = last;
    if (this.acksOneAtATime.has(executionId)) {
      const next = Math.min((this.#acknowledged.get(executionId) ?? -1) + 1, throughSequence);
      this.#acknowledged.set(executionId, next);
      return ok({ executionId, throughSequence: next });
    }
    const { fault } = this;
    const isDue = ({ sequence, event }: AuditEnvelope): boolean =>
      typeof fault?.at === "number" ? sequence >= fault.at : event.name === fault?.at;
    const struck = fault?.executionId === executionId && events.find(isDue);
    if (!fault || !struck) return ok({ executionId, throughSequence });
    this.failed.add(executionId);
    this.fault = fault.kind === "fails-for-good" ? { ...fault, at: 0 } : undefined;
    switch (fault.kind) {
      case "fails-once":
      case "fails-for-good":
        return hostError("sink_failed");
      case "fails-retryably":
        return PASSING_FAILURE;
      case "acks-foreign-id":
        return ok({ executionId: u128(0xf0e1), throughSequence });
      case "acks-unsent-event":
        return ok({ executionId, throughSequence: throughSequence + 1 });
      case "acks-too-few":
        return ok({ executionId, throughSequence: struck.sequence - 1 });
    }
  }
}

/**
 * The events of one execution among `calls`, in order of first delivery. Delivery is at least once, so an event that
 * comes again is kept once. A different event under a used number is no redelivery, and is kept.
 */
export function eventsIn(calls: Call[], executionId: U128): AuditEnvelope[] {
  const events: AuditEnvelope[] = [];
  const numbered = new Map<number, AuditEnvelope>();
  for (const call of calls) {
    if (call.method !== "audit.submit") continue;
    for (const event of call.params.events) {
      const earlier = numbered.get(event.sequence);
      if (event.executionId !== executionId || (earlier && JSON.stringify(earlier) === JSON.stringify(event))) continue;
      numbered.set(event.sequence, event);
      events.push(event);
    }
  }
  return events;
}

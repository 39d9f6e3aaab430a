import type { AuditEnvelope } from "../adapter/audit.ts";
import type { HostParams, HostResult, HostValue } from "../adapter/host.ts";
import { type Fake, hostError, ok } from "./host.ts";

/** Acknowledges each batch whole. Delivery is at least once, so an event that comes again is kept once. */
export class FakeAuditSink implements Fake {
  readonly events: AuditEnvelope[] = [];
  readonly #seen = new Map<string, AuditEnvelope>();

  "audit.submit"({ events }: HostParams<"audit.submit">): HostResult<HostValue<"audit.submit">> {
    const earlier = new Map(events.map((event) => [keyOf(event), this.#seen.get(keyOf(event))]));
    for (const event of events) {
      const again = earlier.get(keyOf(event));
      // A different event under a used number is no redelivery: keep it, so that a checker sees the clash.
      if (again && JSON.stringify(again) === JSON.stringify(event)) continue;
      this.#seen.set(keyOf(event), event);
      this.events.push(event);
    }
    const last = events.at(-1);
    return last ? ok({ executionId: last.executionId, throughSequence: last.sequence }) : hostError("empty_batch");
  }
}

function keyOf({ executionId, sequence }: AuditEnvelope): string {
  return `${executionId}/${sequence}`;
}

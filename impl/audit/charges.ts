import type { Resource } from "../../adapter/names.ts";
import type { Ledger } from "../budgets/ledger.ts";
import type { ChargeReason } from "../budgets/resources.ts";
import type { BudgetCharged } from "./events.ts";

interface Merged {
  resource: Resource;
  reason: ChargeReason;
  amount: bigint;
  count: number;
}

/** Merges charges by resource and reason until they are flushed. The deltas add up to the usage. */
export class ChargeLog {
  /** Since the last flush. */
  count = 0;
  readonly #ledger: Ledger;
  readonly #merged: Merged[] = [];
  readonly #totals = new Map<Resource, bigint>();
  #heapAllocated: number;
  #heapReleased: number;

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
    // So the first event also reports what the context holds already.
    this.#heapAllocated = ledger.heap.released;
    this.#heapReleased = ledger.heap.released;
  }

  add(resource: Resource, reason: ChargeReason, amount: bigint): void {
    const merged = this.#merged.find((entry) => entry.resource === resource && entry.reason === reason);
    this.count++;
    if (!merged) {
      this.#merged.push({ resource, reason, amount, count: 1 });
      return;
    }
    merged.amount += amount;
    merged.count++;
  }

  flush(): BudgetCharged[] {
    this.count = 0;
    const events = this.#merged.splice(0).map(({ resource, reason, amount, count }): BudgetCharged => {
      const usageAfter = (this.#totals.get(resource) ?? 0n) + amount;
      this.#totals.set(resource, usageAfter);
      const deltas = { committedDelta: amount, releasedDelta: 0n };
      return { name: "BudgetCharged", resource, ...deltas, usageAfter, chargeCount: count, reason };
    });
    return [...events, ...this.#heapChange()];
  }

  #heapChange(): BudgetCharged[] {
    const { heap, accounts } = this.#ledger;
    const committedDelta = BigInt(heap.allocated - this.#heapAllocated);
    const releasedDelta = BigInt(heap.released - this.#heapReleased);
    if (committedDelta === 0n && releasedDelta === 0n) return [];
    this.#heapAllocated = heap.allocated;
    this.#heapReleased = heap.released;
    const after = { usageAfter: BigInt(heap.live), peakAfter: accounts.HeapBytes.peak };
    const charged = { resource: "HeapBytes", committedDelta, releasedDelta, ...after } as const;
    return [{ name: "BudgetCharged", ...charged, chargeCount: 1, reason: "Allocation" }];
  }
}

import { RESOURCES } from "../../adapter/names.ts";
import type { CancellationToken } from "../budgets/cancellation.ts";
import type { Control } from "../budgets/control.ts";
import type { Ledger } from "../budgets/ledger.ts";
import type { Amounts } from "../budgets/resources.ts";
import { type ControlStop, Halt } from "../execution/outcome.ts";
import { AdapterError } from "./adapter-error.ts";
import type { BudgetReservation, HostCallContext } from "./traits.ts";

/** What an adapter is lent for one call. It holds no way back to the engine or the execution's context. */
export class CallContext implements HostCallContext {
  readonly executionId: bigint;
  readonly #control: Control;
  readonly #ledger: Ledger;
  readonly #unsettled = new Set<() => void>();
  #stop: Halt | undefined;
  #closed = false;

  constructor(executionId: bigint, control: Control, ledger: Ledger) {
    this.executionId = executionId;
    this.#control = control;
    this.#ledger = ledger;
  }

  get deadline(): bigint {
    return this.#control.deadline;
  }

  get cancellation(): CancellationToken {
    return this.#control.cancellation;
  }

  checkControl(): void {
    this.#guarded(() => undefined);
  }

  chargeExternal(units: bigint): void {
    this.#guarded(() => this.#ledger.spend({ Fuel: units }, "HostCall"));
  }

  reserve(request: Amounts): BudgetReservation {
    const reserved = { ...request };
    const giveBack = this.#guarded(() => this.#ledger.reserve(reserved));
    this.#unsettled.add(giveBack);
    const commit = (used = reserved): void => {
      const overdrawn = RESOURCES.some((resource) => (used[resource] ?? 0n) > (reserved[resource] ?? 0n));
      if (overdrawn) throw new Error("more was committed than was reserved");
      if (!this.#unsettled.delete(giveBack)) throw new Error("the reservation is settled already");
      giveBack();
      this.#ledger.spend(used, "HostCall");
    };
    return { commit, refund: () => commit({}) };
  }

  /** A stop that this context raised stands, even if the adapter swallowed it. */
  throwIfStopped(): void {
    if (this.#stop) throw this.#stop;
  }

  throwIfUnsettled(): void {
    if (this.#unsettled.size > 0) throw new Error("an adapter left a reservation unsettled");
  }

  /** Refunds whatever is still reserved. */
  close(): void {
    for (const giveBack of this.#unsettled) giveBack();
    this.#unsettled.clear();
    this.#closed = true;
  }

  #guarded<T>(action: () => T): T {
    if (this.#closed) throw AdapterError.control({ kind: "Cancelled" });
    try {
      this.#control.check();
      return action();
    } catch (error) {
      if (!(error instanceof Halt)) throw error;
      this.#stop ??= error;
      throw AdapterError.control(error.outcome as ControlStop);
    }
  }
}

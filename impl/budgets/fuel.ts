/** Fuel and slices. Each charge is a safe point: it may stop the execution, or make it give way uncharged. */
import type { Task } from "../execution/task.ts";
import type { Control } from "./control.ts";
import type { Account, Ledger } from "./ledger.ts";
import { type ChargeReason, smallest } from "./resources.ts";

export interface Charge {
  readonly amount: bigint;
  readonly reason: ChargeReason;
}

export const STATEMENT: Charge = { amount: 1n, reason: "Statement" };
export const EXPRESSION: Charge = { amount: 1n, reason: "Expression" };
export const OPERATION: Charge = { amount: 1n, reason: "Operation" };
export const INVOCATION: Charge = { amount: 5n, reason: "Function" };
export const ITERATION: Charge = { amount: 2n, reason: "Loop" };
export const HOST_CALL: Charge = { amount: 10n, reason: "HostCall" };

const BYTES_PER_FUEL = 64;
const BULK_CHUNK = 256n;
/** Reading the clock costs more than a charge does. */
const FUEL_PER_DEADLINE_CHECK = 256n;

export class Fuel {
  /** Set while the audit trail needs attention before any more work. */
  interrupted = false;
  readonly #ledger: Ledger;
  readonly #account: Account;
  readonly #control: Control;
  #sliceStart = 0n;
  #sliceEnd = 0n;
  #nextDeadlineCheck = FUEL_PER_DEADLINE_CHECK;

  constructor(ledger: Ledger, control: Control) {
    this.#ledger = ledger;
    this.#account = ledger.accounts.Fuel;
    this.#control = control;
  }

  beginSlice(size: bigint): void {
    this.#sliceStart = this.#account.used;
    this.#sliceEnd = this.#sliceStart + size;
  }

  /** Use as `while (!fuel.burn(charge)) yield fuel.signal`. A charge larger than a slice gets a slice to itself. */
  burn({ amount, reason }: Charge): boolean {
    const account = this.#account;
    this.#control.checkCancelled();
    if (account.used >= this.#nextDeadlineCheck) this.#checkDeadline();
    if (this.interrupted) return false;
    this.#ledger.require(account, amount);
    if (account.used + amount > this.#sliceEnd && account.used > this.#sliceStart) return false;
    this.#ledger.book(account, amount, reason);
    return true;
  }

  /** Why the last `burn` did not charge. */
  get signal(): "audit" | "slice" {
    return this.interrupted ? "audit" : "slice";
  }

  /** For elements scanned, copied or made. */
  elements(count: number): Task<void> {
    return this.#bulk(BigInt(count), "BulkElements");
  }

  /** For text scanned, copied, encoded or decoded. */
  text(bytes: number): Task<void> {
    return this.#bulk(BigInt(Math.ceil(bytes / BYTES_PER_FUEL)), "BulkBytes");
  }

  /** The whole must fit before any is charged, so where an execution stops does not depend on its slices. */
  *#bulk(total: bigint, reason: ChargeReason): Task<void> {
    this.#ledger.require(this.#account, total);
    for (let left = total; left > 0n; ) {
      const amount = smallest(left, BULK_CHUNK, this.#sliceEnd - this.#account.used);
      if (amount > 0n && this.burn({ amount, reason })) left -= amount;
      else yield this.signal;
    }
  }

  #checkDeadline(): void {
    this.#nextDeadlineCheck = this.#account.used + FUEL_PER_DEADLINE_CHECK;
    this.#control.check();
  }
}

/** The accounts of one link or execution. Exactly the limit fits; one more stops it before the effect. */
import { RESOURCES, type Resource } from "../../adapter/names.ts";
import { Halt } from "../execution/outcome.ts";
import type { Control } from "./control.ts";
import type { Heap } from "./heap.ts";
import {
  type Amounts,
  type ChargeReason,
  DEFAULT_LIMITS,
  isPerItem,
  type Phase,
  U64_MAX,
  type Usage,
  unitOf,
} from "./resources.ts";

export interface Account {
  readonly resource: Resource;
  readonly limit: bigint;
  /** False for the heap and the per-item limits, where only the peak is kept. */
  readonly cumulative: boolean;
  used: bigint;
  reserved: bigint;
  peak: bigint;
}

export interface ChargeListener {
  charged(resource: Resource, reason: ChargeReason, amount: bigint): void;
}

const RANKS = new Map<string, number>(RESOURCES.map((resource, rank) => [resource, rank]));

/** In the order of their ranks, with HostCallBytes as the sum of its two parts. */
function entriesOf(amounts: Amounts): [Resource, bigint][] {
  const both = (amounts.HostRequestBytes ?? 0n) + (amounts.HostResponseBytes ?? 0n);
  const entries = Object.entries(amounts) as [Resource, bigint][];
  if (amounts.HostCallBytes === undefined) entries.push(["HostCallBytes", both]);
  const rankOf = ([resource]: [Resource, bigint]): number => RANKS.get(resource) as number;
  return entries.filter((entry) => entry[1] > 0n).sort((a, b) => rankOf(a) - rankOf(b));
}

export class Ledger {
  readonly accounts: Readonly<Record<Resource, Account>>;
  readonly heap: Heap;
  phase: Phase = "Link";
  listener: ChargeListener | undefined;
  readonly #control: Control;

  constructor(limits: Amounts, control: Control, heap: Heap) {
    const accounts = {} as Record<Resource, Account>;
    for (const resource of RESOURCES) {
      const limit = limits[resource] ?? DEFAULT_LIMITS[resource];
      const cumulative = resource !== "HeapBytes" && !isPerItem(resource);
      accounts[resource] = { resource, limit, cumulative, used: 0n, reserved: 0n, peak: 0n };
    }
    this.accounts = accounts;
    this.accounts.HeapBytes.peak = BigInt(heap.live);
    this.#control = control;
    this.heap = heap;
  }

  remaining(resource: Resource): bigint {
    const account = this.accounts[resource];
    return account.limit - this.#used(account) - account.reserved;
  }

  /** Stops the execution unless `amount` fits. */
  require(account: Account, amount: bigint): void {
    const total = this.#used(account) + account.reserved + amount;
    if (total > account.limit) this.exceed(account, total > U64_MAX ? U64_MAX : amount);
  }

  /** Records an amount that is known to fit. */
  book(account: Account, amount: bigint, reason: ChargeReason): void {
    if (account.cumulative) {
      account.used += amount;
      if (amount > 0n) this.listener?.charged(account.resource, reason, amount);
      return;
    }
    const total = this.#used(account) + amount;
    if (total > account.peak) account.peak = total;
  }

  /** Checks every amount and charges none. */
  ensure(amounts: Amounts): void {
    for (const [resource, amount] of entriesOf(amounts)) this.require(this.accounts[resource], amount);
  }

  /** Charges every amount or none. */
  spend(amounts: Amounts, reason: ChargeReason): void {
    this.ensure(amounts);
    for (const [resource, amount] of entriesOf(amounts)) this.book(this.accounts[resource], amount, reason);
  }

  /** Sets aside every amount or none. Returns the way to give them back. */
  reserve(amounts: Amounts): () => void {
    this.ensure(amounts);
    const held = entriesOf(amounts).filter(([resource]) => !isPerItem(resource));
    for (const [resource, amount] of held) this.accounts[resource].reserved += amount;
    return () => {
      for (const [resource, amount] of held.splice(0)) this.accounts[resource].reserved -= amount;
    };
  }

  /** Stops the execution unless the heap can grow by `bytes`. */
  admitHeap(bytes: number): void {
    const amount = BigInt(bytes);
    this.require(this.accounts.HeapBytes, amount);
    this.book(this.accounts.HeapBytes, amount, "Allocation");
  }

  exceed(account: Account, requested: bigint): never {
    this.#control.check();
    const { resource, limit, reserved } = account;
    const used = this.#used(account);
    const failure = { resource, limit, used, reserved, requested, unit: unitOf(resource), phase: this.phase };
    throw new Halt({ kind: "BudgetExceeded", failure });
  }

  limits(): Amounts {
    return this.#amounts("limit", () => true);
  }

  usage(): Usage {
    return {
      committed: this.#amounts("used", ({ cumulative }) => cumulative),
      reserved: this.#amounts("reserved", ({ cumulative }) => cumulative),
      liveHeapBytes: BigInt(this.heap.live),
      reservedHeapBytes: this.accounts.HeapBytes.reserved,
      peakHeapBytes: this.accounts.HeapBytes.peak,
      peaks: this.#amounts("peak", ({ resource }) => isPerItem(resource)),
    };
  }

  #amounts(field: "limit" | "used" | "reserved" | "peak", wanted: (account: Account) => boolean): Amounts {
    const amounts: Amounts = {};
    for (const account of Object.values(this.accounts)) if (wanted(account)) amounts[account.resource] = account[field];
    return amounts;
  }

  #used(account: Account): bigint {
    return account.resource === "HeapBytes" ? BigInt(this.heap.live) : account.used;
  }
}

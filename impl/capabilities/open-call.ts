/** A granted host call between its Allow and its result: the adapter's steps, and the size of its response. */
import type { Resource } from "../../adapter/names.ts";
import type { Control } from "../budgets/control.ts";
import type { Ledger } from "../budgets/ledger.ts";
import { type Amounts, smallest } from "../budgets/resources.ts";
import { type ControlStop, Halt } from "../execution/outcome.ts";
import type { Task } from "../execution/task.ts";
import { Ticket } from "../execution/ticket.ts";
import { AdapterError } from "./adapter-error.ts";
import type { CallContext } from "./call-context.ts";
import type { HostCall } from "./host-call.ts";
import type { HostCallContext } from "./traits.ts";

type Terms = Pick<HostCall<unknown, unknown>, "unmetered" | "readsInput" | "maxResponseBytes">;
type Cooperation = { readonly cooperative?: boolean | undefined };

export class OpenCall {
  /** Whether an adapter has been called. */
  began = false;
  /** Whether the engine gave up waiting for it. */
  detached = false;
  readonly #terms: Terms;
  readonly #context: CallContext;
  readonly #control: Control;
  readonly #ledger: Ledger;

  constructor(terms: Terms, context: CallContext, control: Control, ledger: Ledger) {
    this.#terms = terms;
    this.#context = context;
    this.#control = control;
    this.#ledger = ledger;
  }

  /** Runs the call's steps. An adapter's control stop ends the execution; its other failures are thrown as they are. */
  *run<T>(steps: Task<T>): Task<T> {
    let value: T;
    try {
      value = yield* steps;
    } catch (error) {
      if (!(error instanceof AdapterError)) throw error;
      this.#context.throwIfUnsettled();
      this.#control.check();
      this.#context.throwIfStopped();
      const stop = controlStopOf(error);
      throw stop ? new Halt(stop) : error;
    }
    this.#context.throwIfUnsettled();
    this.#context.throwIfStopped();
    return value;
  }

  /** Calls one method of `adapter`, exactly once, and waits if it answers with a ticket. */
  *step<T>(adapter: Cooperation, method: (context: HostCallContext) => T | Ticket): Task<T> {
    this.#context.throwIfStopped();
    this.#control.check();
    this.began = true;
    const answer = method(this.#context);
    if (!(answer instanceof Ticket)) return answer;
    if (!adapter.cooperative) throw new Error("a synchronous adapter answered with a ticket");
    return yield* this.#await(answer as Ticket<T>);
  }

  /** A step that may bring no more bytes than the budgets still have room for. */
  read<T>(adapter: Cooperation, method: (context: HostCallContext, maxBytes: number) => T | Ticket): Task<T> {
    const room = this.#responseRoom();
    return this.#limited(adapter, method, room, () => this.#ledger.ensure(this.#responseAmounts(room + 1n)));
  }

  /** A step that may bring no more entries than a List can hold. Each takes a byte of the response at least. */
  list<T>(adapter: Cooperation, method: (context: HostCallContext, maxEntries: number) => T | Ticket): Task<T> {
    const room = smallest(this.#ledger.remaining("CollectionElements"), this.#responseRoom());
    const oneMore = { CollectionElements: room + 1n, ...this.#responseAmounts(room + 1n) };
    return this.#limited(adapter, method, room, () => this.#ledger.ensure(oneMore));
  }

  chargeResponse(bytes: bigint): void {
    const { maxResponseBytes: cap, unmetered, readsInput } = this.#terms;
    if (unmetered) return;
    if (cap !== undefined && bytes > cap && cap < this.#ledger.remaining("HostResponseBytes")) {
      this.#ledger.exceed({ ...this.#ledger.accounts.HostResponseBytes, limit: cap, used: 0n, reserved: 0n }, bytes);
    }
    this.#ledger.spend(this.#responseAmounts(bytes), readsInput ? "Input" : "HostCall");
  }

  /** `exceed` names the budget behind the limit, which the adapter cannot know. */
  *#limited<T>(
    adapter: Cooperation,
    method: (context: HostCallContext, limit: number) => T | Ticket,
    room: bigint,
    exceed: () => void,
  ): Task<T> {
    // An adapter's limit is never 0, so with no room left the first byte is refused once it has arrived.
    const limit = room > 0n ? smallest(room, BigInt(Number.MAX_SAFE_INTEGER)) : 1n;
    try {
      return yield* this.step(adapter, (context) => method(context, Number(limit)));
    } catch (error) {
      const stop = controlStopOf(error);
      this.#context.throwIfStopped();
      if (stop?.kind === "BudgetExceeded" && stop.failure.limit === limit) exceed();
      throw error;
    }
  }

  /** Holds the room for the response meanwhile. A call that is given up pays for all of it. */
  *#await<T>(ticket: Ticket<T>): Task<T> {
    const held = { HostResponseBytes: this.#terms.unmetered ? 0n : this.#responseRoom() };
    const giveBack = this.#ledger.reserve(held);
    let result = ticket.tryTake();
    try {
      for (; !result; result = ticket.tryTake()) yield ticket;
    } finally {
      giveBack();
      this.detached = !result;
      if (this.detached) this.#ledger.spend(held, "HostCall");
      if (this.detached) ticket.cancel();
    }
    if (!result.ok) throw result.error;
    return result.value;
  }

  #responseRoom(): bigint {
    const { readsInput, maxResponseBytes } = this.#terms;
    const resources: Resource[] = ["HostResponseBytes", "HostCallBytes"];
    if (readsInput) resources.push("InputBytes");
    const room = smallest(...resources.map((resource) => this.#ledger.remaining(resource)));
    return smallest(room, maxResponseBytes ?? room);
  }

  #responseAmounts(bytes: bigint): Amounts {
    return { InputBytes: this.#terms.readsInput ? bytes : 0n, HostResponseBytes: bytes };
  }
}

function controlStopOf(error: unknown): ControlStop | undefined {
  return error instanceof AdapterError && error.failure.kind === "Control" ? error.failure.stop : undefined;
}

import type { AdapterError } from "../capabilities/adapter-error.ts";

export type TicketResult<T> = { ok: true; value: T } | { ok: false; error: AdapterError };

/** The answer of a cooperative adapter or an audit sink whose result comes later. */
export class Ticket<T = unknown> {
  readonly #onCancel: (() => void) | undefined;
  #result: TicketResult<T> | undefined;
  #waker: (() => void) | undefined;
  #closed = false;

  /** `onCancel` tells the adapter that nobody waits any more. */
  constructor(onCancel?: () => void) {
    this.#onCancel = onCancel;
  }

  get ready(): boolean {
    return this.#result !== undefined;
  }

  /** The first result stays. One that comes after the ticket was taken or cancelled is dropped. */
  complete(result: TicketResult<T>): void {
    if (!this.#closed) this.#result ??= result;
  }

  /** Only a hint to poll again: it runs no script code. */
  wake(): void {
    this.#waker?.();
  }

  registerWaker(waker: () => void): void {
    this.#waker = waker;
  }

  tryTake(): TicketResult<T> | undefined {
    const result = this.#result;
    if (result) this.#close();
    return result;
  }

  cancel(): void {
    if (this.#closed) return;
    this.#close();
    this.#onCancel?.();
  }

  #close(): void {
    this.#closed = true;
    this.#result = undefined;
    this.#waker = undefined;
  }
}

/** Stops every execution and link that it was given to. It cannot be reset. */
export class CancellationToken {
  readonly #wakers = new Set<() => void>();
  #cancelled = false;
  #shared: Int32Array | undefined;

  get cancelled(): boolean {
    if (this.#shared && Atomics.exchange(this.#shared, 0, 0) === 1) this.cancel();
    return this.#cancelled;
  }

  /** True for the call that did the cancelling. */
  cancel(): boolean {
    const first = !this.#cancelled;
    this.#cancelled = true;
    if (first) for (const wake of this.#wakers) wake();
    return first;
  }

  /** A flag that another thread sets to 1. The cancel takes effect when this thread next looks at the token. */
  share(): Int32Array {
    this.#shared ??= new Int32Array(new SharedArrayBuffer(4));
    return this.#shared;
  }

  /** Returns the way to unsubscribe. */
  subscribe(waker: () => void): () => void {
    this.#wakers.add(waker);
    return () => this.#wakers.delete(waker);
  }
}

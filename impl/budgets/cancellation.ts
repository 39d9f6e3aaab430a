/** Stops every execution and link that it was given to. It cannot be reset. */
export class CancellationToken {
  readonly #wakers = new Set<() => void>();
  #cancelled = false;

  get cancelled(): boolean {
    return this.#cancelled;
  }

  /** True for the call that did the cancelling. */
  cancel(): boolean {
    const first = !this.#cancelled;
    this.#cancelled = true;
    if (first) for (const wake of this.#wakers) wake();
    return first;
  }

  /** Returns the way to unsubscribe. */
  subscribe(waker: () => void): () => void {
    this.#wakers.add(waker);
    return () => this.#wakers.delete(waker);
  }
}

/** Stops every execution and link that it was given to. It cannot be reset. */
export class CancellationToken {
  #cancelled = false;

  get cancelled(): boolean {
    return this.#cancelled;
  }

  /** True for the call that did the cancelling. */
  cancel(): boolean {
    const first = !this.#cancelled;
    this.#cancelled = true;
    return first;
  }
}

/** Decides whether more workers would speed up a run. Each must load all that the first did, and meanwhile takes a core from it. */
import type { Queue } from "./queue.ts";

export class Demand {
  /** Resolves once the work that is left would outlast the loading of a worker. */
  readonly needed: Promise<void>;
  #resolve = (): void => {};
  readonly #timer: NodeJS.Timeout;

  constructor(queue: Queue, loadMs: number) {
    this.needed = new Promise((resolve) => {
      this.#resolve = resolve;
    });
    let left = queue.cost;
    this.#timer = setInterval(() => {
      const takenMeanwhile = left - queue.cost;
      left = queue.cost;
      if (left > takenMeanwhile) this.stopWaiting();
    }, loadMs);
  }

  stopWaiting(): void {
    clearInterval(this.#timer);
    this.#resolve();
  }
}

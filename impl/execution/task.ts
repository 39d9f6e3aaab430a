/** Suspendable work. Everything that burns fuel or calls the host is a generator of this kind. */
import { Ticket } from "./ticket.ts";

/**
 * Why a task gives way: its slice is used up, the audit sink must catch up first, it waits for a ticket, or it calls
 * another task. Calls go through the Fiber, so that a deep script never makes a deep host stack.
 */
export type Signal = "slice" | "audit" | Ticket | Task<void>;

export interface Task<T> extends Generator<Signal, T, void> {}

/** Runs a task and those that it calls. */
export class Fiber {
  readonly #tasks: Task<void>[];

  constructor(task: Task<void>) {
    this.#tasks = [task];
  }

  /** Runs until the next signal that the owner must act on; undefined at the end. What no task catches is thrown. */
  resume(): "slice" | "audit" | Ticket | undefined {
    let thrown: { error: unknown } | undefined;
    for (let task = this.#tasks.at(-1); task; task = this.#tasks.at(-1)) {
      try {
        const step = thrown ? task.throw(thrown.error) : task.next();
        thrown = undefined;
        if (step.done) this.#tasks.pop();
        else if (typeof step.value === "string" || step.value instanceof Ticket) return step.value;
        else this.#tasks.push(step.value);
      } catch (error) {
        this.#tasks.pop();
        thrown = { error };
      }
    }
    if (thrown) throw thrown.error;
    return undefined;
  }

  /** Unwinds each task with `reason`, so that an open host call is closed. */
  abort(reason: unknown): void {
    for (const task of this.#tasks.splice(0).reverse()) {
      try {
        task.throw(reason);
      } catch {
        // The execution already ends for `reason`, whatever its clean-up throws.
      }
    }
  }
}

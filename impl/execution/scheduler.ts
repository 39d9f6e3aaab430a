import { ConfigError, StartError } from "./refusals.ts";

export interface Admission {
  maxActive: number;
  maxQueued: number;
}

export interface Scheduled {
  readonly paused: boolean;
  wake(): void;
}

/** Admits executions and gives them turns, first come first served. It starts no threads: the host polls. */
export class Scheduler {
  readonly #admission: Admission;
  readonly #active = new Set<Scheduled>();
  readonly #queued = new Set<Scheduled>();
  /** The active ones that can work, in the order of their turns. */
  readonly #turns = new Set<Scheduled>();

  constructor(admission: Admission) {
    if (admission.maxActive < 1) throw new ConfigError("InvalidLimit", "max_active");
    this.#admission = { ...admission };
  }

  get idle(): boolean {
    return this.#active.size === 0;
  }

  enter(execution: Scheduled): void {
    if (this.#active.size < this.#admission.maxActive) this.#admit(execution);
    else if (this.#queued.size < this.#admission.maxQueued) this.#queued.add(execution);
    else throw new StartError("Backpressure", `active ${this.#active.size}, queued ${this.#queued.size}`);
  }

  isAdmitted(execution: Scheduled): boolean {
    return this.#active.has(execution);
  }

  /** Joins the line, unless it is there already, and tells whether it is at the front. */
  hasTurn(execution: Scheduled): boolean {
    this.#turns.add(execution);
    return first(this.#turns) === execution;
  }

  /** Goes to the back of the line. */
  endTurn(execution: Scheduled): void {
    this.stepAside(execution);
    this.#turns.add(execution);
  }

  /** Leaves the line while paused or waiting, so that it holds nobody up. */
  stepAside(execution: Scheduled): void {
    const hadTurn = first(this.#turns) === execution;
    this.#turns.delete(execution);
    if (hadTurn) first(this.#turns)?.wake();
  }

  leave(execution: Scheduled): void {
    this.stepAside(execution);
    this.#queued.delete(execution);
    const next = this.#active.delete(execution) ? first(this.#queued) : undefined;
    if (!next) return;
    this.#queued.delete(next);
    this.#admit(next);
    next.wake();
  }

  #admit(execution: Scheduled): void {
    this.#active.add(execution);
    if (!execution.paused) this.#turns.add(execution);
  }
}

function first(executions: Set<Scheduled>): Scheduled | undefined {
  return executions.values().next().value;
}

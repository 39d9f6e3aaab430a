import { Halt } from "../execution/outcome.ts";
import { ConfigError } from "../execution/refusals.ts";
import { CancellationToken } from "./cancellation.ts";
import { type Budget, DEFAULT_TIMEOUT_NANOS, type MonotonicClock } from "./resources.ts";

/** The two stops that come from outside a script. Cancellation outranks the deadline, and both outrank a budget. */
export class Control {
  readonly cancellation: CancellationToken;
  readonly deadline: bigint;
  readonly #clock: MonotonicClock;

  constructor(clock: MonotonicClock, deadline: Budget["deadline"], cancellation = new CancellationToken()) {
    if (deadline && deadline.clock !== clock) throw new ConfigError("ForeignClock");
    this.#clock = clock;
    this.deadline = deadline?.at ?? clock.now() + DEFAULT_TIMEOUT_NANOS;
    this.cancellation = cancellation;
  }

  deadlineReached(): boolean {
    return this.#clock.now() >= this.deadline;
  }

  checkCancelled(): void {
    if (this.cancellation.cancelled) throw new Halt({ kind: "Cancelled" });
  }

  check(): void {
    this.checkCancelled();
    if (this.deadlineReached()) throw new Halt({ kind: "DeadlineExceeded", deadline: this.deadline });
  }
}

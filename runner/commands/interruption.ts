/** Lets a signal end a run in good order, and ends it anyway if that takes too long. */
import { constants } from "node:os";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** Enough to end the target's processes politely and write the reports. */
const GRACE_MS = 8000;

export class Interruption {
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;

  /**
   * Until this is called a signal kills the process, and the pool's sentinel cleans up. The listeners then stay, because
   * a launcher passes on the signal that the terminal has already sent.
   */
  listen(): void {
    for (const name of SIGNALS) process.on(name, () => this.#interrupt(128 + constants.signals[name]));
  }

  #interrupt(exitCode: number): void {
    if (this.signal.aborted) return;
    process.on("exit", () => {
      process.exitCode = exitCode;
    });
    setTimeout(() => process.exit(), GRACE_MS).unref();
    this.#controller.abort();
  }
}

/** Whatever goes wrong, the command says why and exits 2: exit 1 would blame the engine, and exit 0 would pass it. */

import { CannotRun } from "../../harness/errors.ts";
import { clip, oneLine, visible } from "../../reports/text.ts";

/** How long what is left of a failed command may keep the process alive. */
const LINGER_MS = 5000;

export function endWith(error: unknown): void {
  // The gutter keeps an engine's own lines from passing for commands to a CI service.
  const cause =
    error instanceof CannotRun
      ? visible(clip(error.message, 12_000)).replaceAll("\n", "\n  │ ")
      : `unexpected error: ${oneLine(String(error), 2000)}`;
  console.error(`capconf: ${cause}`);
  process.exitCode = 2;
  setTimeout(() => process.exit(2), LINGER_MS).unref();
}

export function guardProcess(command: Promise<void>): void {
  // The pool's sentinel ends the workers.
  const abandon = (error: unknown): never => {
    endWith(error);
    process.exit(2);
  };
  const stalled = (): never => abandon(new CannotRun("the command stopped before it had a result"));
  process.on("uncaughtException", abandon).on("unhandledRejection", abandon).on("beforeExit", stalled);
  void command.then(() => process.off("beforeExit", stalled));

  // A reader that has seen enough, such as `head`, is no reason to lose the reports or the exit code.
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code === "EPIPE") return;
      if (stream === process.stdout) console.error(`capconf: cannot write to stdout: ${error.message}`);
      process.once("exit", () => {
        process.exitCode = 2;
      });
    });
  }
}

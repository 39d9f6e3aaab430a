/** Cleans up after a runner that is killed outright. A worker stuck in an engine's endless loop would never notice. */
import { type ChildProcess, spawn } from "node:child_process";
import { OWN_MARK } from "../../harness/process/supervised.ts";

// A shell, because it starts in a millisecond. Its input ends only when the runner does.
const SCRIPT = `
while read -r line; do groups=$line; done
for signal in TERM KILL; do
  for group in $groups; do kill -s $signal -- "-$group"; done
  for pid in $(grep -lsF "$2" /proc/[0-9]*/environ | cut -d/ -f3); do kill -s $signal "$pid"; done
  sleep 1
done
rm -rf -- "$1"`;

export class OrphanCleaner {
  readonly #shell: ChildProcess | undefined;

  constructor(scratch: string) {
    if (process.platform === "win32") return;
    this.#shell = spawn("/bin/sh", ["-c", SCRIPT, "capconf", scratch, OWN_MARK], {
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    // The run itself does not depend on it.
    for (const source of [this.#shell, this.#shell.stdin]) source?.on("error", () => {});
  }

  /** Replaces the process groups that it would end. */
  watch(groups: number[]): void {
    this.#shell?.stdin?.write(`${groups.join(" ")}\n`);
  }

  dismiss(): void {
    this.#shell?.kill("SIGKILL");
    this.#shell?.unref();
  }
}

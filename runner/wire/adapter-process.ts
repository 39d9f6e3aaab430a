/** An adapter's command, running with the canaries in its arguments, environment and standard streams. */
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { closeSync, fstatSync, ftruncateSync, openSync, readSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CANARY, CANARY_STDIN } from "../../suites/canaries.ts";
import { killTree, startTree } from "../../suites/process/tree.ts";

const STDERR_KEPT = 16 * 1024;
const MOST_PASSED_ON = 1024 * 1024;

export interface Launch {
  words: string[];
  cwd: string;
  env: Record<string, string>;
  onStderr?(text: string): void;
}

export class AdapterProcess {
  readonly child: ChildProcess;
  /** The end of what it has written to its stderr. */
  stderr = "";
  /** How much it has written to its stderr since this was last set to 0. */
  stderrLength = 0;
  /** A file, not a pipe: what a step wrote is then there to read as soon as its reply is. */
  readonly #stdout: number;
  readonly #closed: Promise<unknown>;
  /** What was left in its stdout when the file was closed. */
  #lastWords: string | undefined;

  /** Its stdin and stdout are files in `privateFolder`. */
  constructor({ words, cwd, env, onStderr }: Launch, privateFolder: string) {
    writeFileSync(join(privateFolder, "stdin"), CANARY_STDIN);
    const stdin = openSync(join(privateFolder, "stdin"), "r");
    this.#stdout = openSync(join(privateFolder, "stdout"), "a+");
    // Twice, because an engine that reads argv takes the first argument for its script.
    this.child = startTree([...words, CANARY.argument, CANARY.argument], {
      cwd,
      env: { ...env, [CANARY.envKey]: CANARY.envValue },
      stdio: [stdin, this.#stdout, "pipe"],
    });
    closeSync(stdin);
    this.#closed = once(this.child, "close").catch(() => {});
    this.child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      if (this.stderrLength < MOST_PASSED_ON) onStderr?.(text);
      this.stderrLength += text.length;
      this.stderr = (this.stderr + text).slice(-STDERR_KEPT);
    });
  }

  get exited(): boolean {
    return this.child.exitCode !== null || this.child.signalCode !== null;
  }

  /** How much lies in its stdout that `takeStdout` has not taken. */
  get stdoutLength(): number {
    return fstatSync(this.#stdout).size;
  }

  takeStdout(): string {
    if (this.#lastWords !== undefined) return this.#lastWords;
    const length = Math.min(this.stdoutLength, MOST_PASSED_ON);
    if (length === 0) return "";
    const bytes = Buffer.alloc(length);
    readSync(this.#stdout, bytes, 0, length, 0);
    ftruncateSync(this.#stdout);
    return bytes.toString();
  }

  /** What it wrote in earlier cases must not be shown for the next, or add up to a flood. */
  forgetOutput(): void {
    this.takeStdout();
    this.stderr = "";
  }

  /** Waits, but no longer than `limitMs`, until it has exited and its stderr has been read. */
  async waitForEnd(limitMs: number): Promise<void> {
    const timer = new AbortController();
    await Promise.race([this.#closed, sleep(limitMs, undefined, { signal: timer.signal })]);
    timer.abort();
  }

  kill(): void {
    if (!this.exited && this.child.pid !== undefined) killTree(this.child.pid);
  }

  dispose(): void {
    this.child.stderr?.destroy();
    this.#lastWords = this.takeStdout();
    closeSync(this.#stdout);
  }
}

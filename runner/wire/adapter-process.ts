/** An adapter's command, running with the canaries in its arguments, environment and standard streams. */
import { closeSync, fstatSync, ftruncateSync, openSync, readSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CANARY, CANARY_STDIN } from "../../harness/canaries.ts";
import { Supervised } from "../../harness/process/supervised.ts";

const STDERR_KEPT = 16 * 1024;
const MOST_PASSED_ON = 1024 * 1024;

export interface Launch {
  words: string[];
  cwd: string;
  env: Record<string, string>;
  onStderr?(text: string): void;
}

export class AdapterProcess extends Supervised {
  /** The end of what it has written to its stderr. */
  stderr = "";
  /** How much it has written to its stderr since this was last set to 0. */
  stderrLength = 0;
  /** A file, not a pipe: what a step wrote is then there to read as soon as its reply is. */
  readonly #stdout: number;
  /** What was left in its stdout when the file was closed. */
  #lastWords: string | undefined;

  /** Its stdin and stdout are files in `privateFolder`. */
  constructor({ words, cwd, env, onStderr }: Launch, privateFolder: string) {
    writeFileSync(join(privateFolder, "stdin"), CANARY_STDIN);
    const stdin = openSync(join(privateFolder, "stdin"), "r");
    const stdout = openSync(join(privateFolder, "stdout"), "a+");
    // Twice, because an engine that reads argv takes the first argument for its script.
    super([...words, CANARY.argument, CANARY.argument], {
      cwd,
      env: { ...env, [CANARY.envKey]: CANARY.envValue },
      stdio: [stdin, stdout, "pipe"],
    });
    closeSync(stdin);
    this.#stdout = stdout;
    this.child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      if (this.stderrLength < MOST_PASSED_ON) onStderr?.(text);
      this.stderrLength += text.length;
      this.stderr = (this.stderr + text).slice(-STDERR_KEPT);
    });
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

  dispose(): void {
    this.#lastWords = this.takeStdout();
    closeSync(this.#stdout);
  }
}

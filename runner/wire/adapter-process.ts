/** An adapter's command, running with the canaries in its arguments, environment and standard streams. */
import { closeSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CANARY, CANARY_STDIN } from "../../harness/canaries.ts";
import { Supervised } from "../../harness/process/supervised.ts";
import { OutputFile } from "../pool/output-file.ts";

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
  readonly #stdout: OutputFile;
  /** What was left in its stdout when the file was closed. */
  #lastWords: string | undefined;

  /** Its stdin and stdout are files in `privateFolder`. */
  constructor({ words, cwd, env, onStderr }: Launch, privateFolder: string) {
    writeFileSync(join(privateFolder, "stdin"), CANARY_STDIN);
    const stdin = openSync(join(privateFolder, "stdin"), "r");
    const stdout = openSync(join(privateFolder, "stdout"), "a");
    // Twice, because an engine that reads argv takes the first argument for its script.
    super([...words, CANARY.argument, CANARY.argument], {
      cwd,
      env: { ...env, [CANARY.envKey]: CANARY.envValue },
      stdio: [stdin, stdout, "pipe"],
    });
    closeSync(stdin);
    closeSync(stdout);
    // Opened again, because Windows cannot truncate a file through a handle that appends.
    this.#stdout = new OutputFile(join(privateFolder, "stdout"));
    this.child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      if (this.stderrLength < MOST_PASSED_ON) onStderr?.(text);
      this.stderrLength += text.length;
      this.stderr = (this.stderr + text).slice(-STDERR_KEPT);
    });
  }

  /** How much lies in its stdout that `takeStdout` has not taken. */
  get stdoutLength(): number {
    return this.#stdout.size;
  }

  takeStdout(): string {
    return this.#lastWords ?? this.#stdout.take(0, MOST_PASSED_ON);
  }

  /** What it wrote in earlier cases must not be shown for the next, or add up to a flood. */
  forgetOutput(): void {
    this.takeStdout();
    this.stderr = "";
  }

  dispose(): void {
    this.#lastWords = this.takeStdout();
    this.#stdout.close();
  }
}

import { EventEmitter, once } from "node:events";
import type { Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";

const LINES_KEPT = 10_000;
const LONGEST_LINE = 4000;
const LINES_SHOWN = 30;
/** A server may log after it has replied. */
const PATIENCE_MS = 2000;
const FILE_POLL_MS = 25;

/** Runs of one character go first, so that a long name which a case sent does not cost the fields after it. */
function shortened(line: string): string {
  if (line.length <= LONGEST_LINE) return line;
  return line
    .slice(0, 25 * LONGEST_LINE)
    .replace(/(.)\1{80,}/g, "$1$1$1…")
    .slice(0, LONGEST_LINE);
}

/** The latest lines that a server printed, or wrote to its log files. */
export class Log {
  #lines: string[] = [];
  #dropped = 0;
  readonly #events = new EventEmitter();

  #newInFiles: () => string[] = () => [];

  /** `newLines` gives those written since it was last called. */
  followFiles(newLines: () => string[]): void {
    this.#newInFiles = newLines;
  }

  #readFiles(): void {
    const lines = this.#newInFiles();
    if (lines.length > 0) this.#add(lines.map(shortened));
  }

  follow(stream: Readable): void {
    let unfinished = "";
    stream.setEncoding("utf8").on("data", (chunk: string) => {
      const lines = (unfinished + chunk).split(/\r?\n/).map(shortened);
      unfinished = lines.pop() ?? "";
      this.#add(lines);
    });
    stream.on("end", () => this.#add(unfinished ? [unfinished] : []));
  }

  #add(lines: string[]): void {
    for (const line of lines) this.#lines.push(stripVTControlCharacters(line));
    if (this.#lines.length > 2 * LINES_KEPT) {
      this.#dropped += this.#lines.length - LINES_KEPT;
      this.#lines = this.#lines.slice(-LINES_KEPT);
    }
    this.#events.emit("lines");
  }

  /** A position for `since`, `tail` and `shows`. */
  get mark(): number {
    this.#readFiles();
    return this.#dropped + this.#lines.length;
  }

  since(mark = 0): string[] {
    this.#readFiles();
    return this.#lines.slice(Math.max(0, mark - this.#dropped));
  }

  tail(mark = 0): string {
    return this.since(mark).slice(-LINES_SHOWN).join("\n");
  }

  /** Whether the lines since `mark` pass the test, waiting a little for more to come. */
  async shows(test: (lines: string[]) => boolean, mark = 0): Promise<boolean> {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    for (;;) {
      const passed = test(this.since(mark));
      if (passed || signal.aborted) return passed;
      await once(this.#events, "lines", { signal: AbortSignal.timeout(FILE_POLL_MS) }).catch(
        () => new Promise(setImmediate),
      );
    }
  }
}

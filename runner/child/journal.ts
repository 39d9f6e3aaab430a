/** A worker's side of its journal, its heartbeat and its real output. See pool/protocol.ts. */
import { openSync, writeFileSync, writeSync } from "node:fs";
import { processes } from "../../harness/process/supervised.ts";
import { clip } from "../../reports/text.ts";
import { OutputFile } from "../pool/output-file.ts";
import { type JournalEntry, type Outcome, workerFile } from "../pool/protocol.ts";

const LONGEST_NOTE = 4000;

export class Journal {
  readonly stdout: OutputFile;
  readonly stderr: OutputFile;
  readonly #journal: number;
  readonly #heartbeat: number;
  #beats = 0;
  #noted = false;
  #limitMs = 0;
  /** The cap on output is for one case, and those of one millisecond cannot reach it between them. */
  #stdoutClearedAt = 0;

  constructor(folder: string) {
    this.#journal = openSync(workerFile(folder, "journal"), "a");
    this.#heartbeat = openSync(workerFile(folder, "heartbeat"), "r+");
    this.stdout = new OutputFile(workerFile(folder, "stdout"));
    this.stderr = new OutputFile(workerFile(folder, "stderr"));
    processes.on("start", (pid) => this.write({ pid, live: true }));
    processes.on("end", (pid) => this.write({ pid, live: false }));
  }

  write(entry: JournalEntry): void {
    // Unlike `writeSync`, this does not stop at half a line without an error.
    writeFileSync(this.#journal, `${JSON.stringify(entry)}\n`);
  }

  heartbeat(note?: string): void {
    this.#noted = Boolean(note);
    writeSync(this.#heartbeat, `${++this.#beats} ${note ? JSON.stringify(clip(note, LONGEST_NOTE)) : ""}\n`, 0);
  }

  endCase(outcome: Outcome): void {
    // One case's note must not be shown for the death of the next.
    if (this.#noted) this.heartbeat();
    if (Date.now() !== this.#stdoutClearedAt) this.stdout.clear();
    this.#stdoutClearedAt = Date.now();
    const { verdict, trouble } = outcome;
    if (verdict.status === "pass" && !verdict.advisories && !trouble) writeSync(this.#journal, "\n");
    else this.write(outcome);
  }

  /** Sets how long the watchdog waits for the next sign of life. */
  allow(limitMs: number): void {
    if (limitMs !== this.#limitMs) this.write({ limitMs });
    this.#limitMs = limitMs;
  }

  async allowing<T>(limitMs: number, work: () => Promise<T>): Promise<T> {
    const before = this.#limitMs;
    this.allow(limitMs);
    try {
      return await work();
    } finally {
      if (before > 0) this.allow(before);
    }
  }
}

/** The adapter's end of the channel. It blocks, because an engine's host calls are synchronous. */
import { openSync, readSync, writeFileSync } from "node:fs";
import { LineSplitter } from "./lines.ts";
import { READ_VARIABLE, WRITE_VARIABLE } from "./protocol.ts";

function openNamed(variable: string, flags: "r" | "w"): number {
  const path = process.env[variable];
  if (!path) throw new Error(`${variable} is not set: start this program with capconf --adapter`);
  return openSync(path, flags);
}

export class BlockingChannel {
  readonly #input = openNamed(READ_VARIABLE, "r");
  readonly #output = openNamed(WRITE_VARIABLE, "w");
  readonly #buffer = Buffer.allocUnsafe(64 * 1024);
  readonly #splitter = new LineSplitter();
  #lines: Buffer[] = [];

  /** The next message. When the kit closes the channel, the process ends. */
  receive(): unknown {
    for (;;) {
      const line = this.#lines.shift();
      if (line) return JSON.parse(line.toString());
      const length = this.#read();
      if (length === 0) process.exit(0);
      this.#lines = this.#splitter.push(this.#buffer.subarray(0, length));
    }
  }

  send(message: object): void {
    writeFileSync(this.#output, `${JSON.stringify(message)}\n`);
  }

  #read(): number {
    try {
      return readSync(this.#input, this.#buffer, 0, this.#buffer.length, null);
    } catch (error) {
      // Windows reports a closed pipe as an error.
      if ((error as NodeJS.ErrnoException).code === "EOF") return 0;
      throw error;
    }
  }
}

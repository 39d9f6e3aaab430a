/** The process's own streams, used synchronously and without Node's stream objects, which are slow to start. */
import { readSync, writeSync } from "node:fs";
import { systemClock } from "../system.ts";

const CHUNK_BYTES = 64 * 1024;
const NEWLINE = 0x0a;

/** A descriptor that another process made non-blocking has to be waited for. */
function blocking(call: () => number): number {
  for (;;) {
    try {
      return call();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") return 0;
      if (code !== "EAGAIN") throw error;
      systemClock.idle?.();
    }
  }
}

export function writeStdout(data: Uint8Array | string): void {
  writeAll(1, data);
}

/** One line on stderr. */
export function report(text: string): void {
  writeAll(2, `${text}\n`);
}

function writeAll(descriptor: number, data: Uint8Array | string): void {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let written = 0; written < bytes.length; ) written += blocking(() => writeSync(descriptor, bytes, written));
}

/** Reads on demand, and never much more than it may return. */
export class Reader {
  readonly #descriptor: number;
  #buffered: Buffer = Buffer.alloc(0);

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
  }

  /** The next line with its newline; empty at the end. It is cut after `maxBytes`. */
  line(maxBytes: number): Buffer {
    return this.#take(maxBytes, (chunk) => chunk.indexOf(NEWLINE) + 1);
  }

  /** All that is left, cut after `maxBytes`. */
  rest(maxBytes: number): Buffer {
    return this.#take(maxBytes, () => 0);
  }

  /** `endIn` gives how much of a chunk completes the result, or 0 if it takes more. */
  #take(maxBytes: number, endIn: (chunk: Buffer) => number): Buffer {
    const parts: Buffer[] = [];
    for (let room = maxBytes; room > 0 && this.#fill(); ) {
      const chunk = this.#buffered.subarray(0, room);
      const end = endIn(chunk);
      const part = end > 0 ? chunk.subarray(0, end) : chunk;
      parts.push(part);
      this.#buffered = this.#buffered.subarray(part.length);
      room = end > 0 ? 0 : room - part.length;
    }
    return Buffer.concat(parts);
  }

  #fill(): boolean {
    if (this.#buffered.length > 0) return true;
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const count = blocking(() => readSync(this.#descriptor, chunk));
    this.#buffered = chunk.subarray(0, count);
    return count > 0;
  }
}

/** One buffer for the script's source, the REPL and `input()`. */
export const stdin: Reader = new Reader(0);

import { closeSync, fstatSync, ftruncateSync, openSync, readSync } from "node:fs";

const ONE_BYTE = Buffer.alloc(1);

/** A file that something else appends to. Unlike a pipe, it holds all that was written the moment the write returns. */
export class OutputFile {
  readonly #descriptor: number;

  constructor(path: string) {
    this.#descriptor = openSync(path, "r+");
  }

  get size(): number {
    return fstatSync(this.#descriptor).size;
  }

  /** From `start` to the end. A negative start counts from the end. */
  read(start: number, mostBytes = Number.POSITIVE_INFINITY): Buffer {
    const { size } = this;
    const from = start < 0 ? Math.max(size + start, 0) : start;
    const bytes = Buffer.allocUnsafe(Math.max(Math.min(size - from, mostBytes), 0));
    return bytes.subarray(0, bytes.length && readSync(this.#descriptor, bytes, 0, bytes.length, from));
  }

  /** As `read`, and empties the file. */
  take(start: number, mostBytes?: number): string {
    // It is nearly always empty, and this is the cheapest way to ask.
    if (readSync(this.#descriptor, ONE_BYTE, 0, 1, 0) === 0) return "";
    const bytes = this.read(start, mostBytes);
    ftruncateSync(this.#descriptor);
    return bytes.toString();
  }

  clear(): void {
    this.take(0, 0);
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

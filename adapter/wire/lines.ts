const NEWLINE = 0x0a;

/** Cuts chunks into lines. It works on bytes and without streams, because one side reads with blocking calls. */
export class LineSplitter {
  /** The length of the line that has begun and not ended. */
  pendingBytes = 0;
  #pending: Buffer[] = [];

  /** The lines that end in `chunk`. They may share its memory, so use them before the next read. */
  push(chunk: Buffer): Buffer[] {
    const lines: Buffer[] = [];
    let start = 0;
    while (start < chunk.length) {
      const end = chunk.indexOf(NEWLINE, start);
      if (end < 0) {
        this.#pending.push(Buffer.from(chunk.subarray(start)));
        this.pendingBytes += chunk.length - start;
        break;
      }
      lines.push(this.#finish(chunk.subarray(start, end)));
      start = end + 1;
    }
    return lines;
  }

  #finish(last: Buffer): Buffer {
    if (this.pendingBytes === 0) return last;
    const line = Buffer.concat([...this.#pending, last]);
    this.#pending = [];
    this.pendingBytes = 0;
    return line;
  }
}

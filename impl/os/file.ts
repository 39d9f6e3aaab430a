/** An open regular file. */
import { closeSync, fstatSync, readSync, writeFileSync } from "node:fs";
import {
  AdapterError,
  type CapabilityCallContext,
  type FileHandle,
  type PublicMetadata,
} from "../capabilities/traits.ts";
import { publicMetadata, sanitized } from "./descriptors.ts";

const CHUNK_BYTES = 64 * 1024;

export class OsFile implements FileHandle {
  #descriptor: number;

  constructor(descriptor: number) {
    this.#descriptor = descriptor;
  }

  readToEnd(context: CapabilityCallContext, maxBytes: number): Uint8Array {
    return sanitized(() => {
      const { size } = fstatSync(this.#descriptor);
      if (size > maxBytes) throw AdapterError.overLimit(maxBytes);
      // The size is only a hint: the file may be growing, and those in /proc report 0.
      const chunks: Buffer[] = [];
      for (let total = 0; total <= maxBytes; ) {
        context.checkControl();
        const expected = total <= size ? size - total + 1 : CHUNK_BYTES;
        const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, expected, maxBytes - total + 1));
        const count = readSync(this.#descriptor, chunk);
        if (count === 0) return Buffer.concat(chunks);
        chunks.push(chunk.subarray(0, count));
        total += count;
      }
      throw AdapterError.overLimit(maxBytes);
    });
  }

  writeAll(_context: CapabilityCallContext, bytes: Uint8Array): void {
    sanitized(() => writeFileSync(this.#descriptor, bytes));
  }

  metadata(): PublicMetadata {
    return sanitized(() => publicMetadata(fstatSync(this.#descriptor)));
  }

  close(): void {
    if (this.#descriptor >= 0) closeSync(this.#descriptor);
    this.#descriptor = -1;
  }
}

/** Between a file's bytes and its entry in a Tree. */
import { isUtf8 } from "node:buffer";
import { fromHex, toHex } from "../bytes.ts";

export type FileEntry = string | { hex: string };

export function bytesOf(entry: FileEntry): Buffer {
  return typeof entry === "string" ? Buffer.from(entry) : fromHex(entry.hex);
}

export function fileEntry(bytes: Buffer): FileEntry {
  return isUtf8(bytes) ? bytes.toString() : { hex: toHex(bytes) };
}

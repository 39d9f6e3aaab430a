import { readFileSync } from "node:fs";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";

/** One of the target's own files, to search. Bytes that are not text do not matter there, and are replaced. */
export function readTextFile(path: string): string {
  const bytes = readFileSync(path);
  return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8").decode(bytes).replaceAll("\r\n", "\n");
}

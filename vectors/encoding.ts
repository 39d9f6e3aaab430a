/** The byte forms that every hash in the specifications is built from, in hex. */
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import type { Bytes, Sha256 } from "../adapter/data.ts";

export function utf8(text: string): Bytes {
  return bytesToHex(utf8ToBytes(text));
}

export function u8(value: number): Bytes {
  return value.toString(16).padStart(2, "0");
}

export function u64(value: number): Bytes {
  return value.toString(16).padStart(16, "0");
}

export function str(text: string): Bytes {
  const bytes = utf8(text);
  return u64(bytes.length / 2) + bytes;
}

export function counted(items: Bytes[]): Bytes {
  return u64(items.length) + items.join("");
}

/** In UTF-8 byte order, which differs from JavaScript's UTF-16 order above U+FFFF. */
export function inByteOrder<T>(items: T[], key: (item: T) => string): T[] {
  return items.toSorted((a, b) => Buffer.compare(Buffer.from(key(a)), Buffer.from(key(b))));
}

export function digest(bytes: Bytes): Sha256 {
  return bytesToHex(sha256(hexToBytes(bytes)));
}

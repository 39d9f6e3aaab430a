import { isUtf8 } from "node:buffer";

export function byteLength(text: string): number {
  return Buffer.byteLength(text);
}

export function totalBytes(texts: readonly string[]): number {
  return texts.reduce((sum, text) => sum + byteLength(text), 0);
}

/** Undefined if the bytes are not UTF-8. A byte order mark is kept. */
export function decodeUtf8(bytes: Uint8Array): string | undefined {
  return isUtf8(bytes) ? Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString() : undefined;
}

/** Code point order, which is UTF-8 byte order. JavaScript's own is UTF-16 order. */
export function compareText(left: string, right: string): number {
  const shared = Math.min(left.length, right.length);
  for (let index = 0; index < shared; index++) {
    if (left[index] !== right[index]) return (left.codePointAt(index) as number) - (right.codePointAt(index) as number);
  }
  return left.length - right.length;
}

export function countOccurrences(text: string, part: string): number {
  let count = 0;
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) count++;
  return count;
}

/** Text for byte limits. Its bytes, UTF-16 units and code points all differ in number. */
import type { Arbitrary } from "fast-check";
import type { Fc } from "../rows/index.ts";

export const ASCII = "abcdefgh";
export const MULTI_BYTE = "aé紡😀";

export function byteLength(...texts: string[]): number {
  return Buffer.byteLength(texts.join(""));
}

/** Never empty, and with no line break. */
export function anyText(fc: Fc): Arbitrary<string> {
  return fc.string({ unit: fc.constantFrom(...MULTI_BYTE), minLength: 1, maxLength: 40, size: "max" });
}

export function anyTexts(fc: Fc): Arbitrary<string[]> {
  return fc.array(anyText(fc), { minLength: 1, maxLength: 4 });
}

export function asLines(texts: string[]): string {
  return texts.map((text) => `${text}\n`).join("");
}

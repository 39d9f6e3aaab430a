/** Values whose bulk lies in each place where a count of their bytes could miss it. */
import type { Plain } from "../../fakes/values.ts";
import { placed, placements, times } from "./sizes.ts";

export function nested(depth: number, core: Plain): Plain {
  return depth === 0 ? core : nested(depth - 1, depth % 2 ? [core] : { k: core });
}

/** Far more than any envelope around the rest. The large text has more bytes than this, and fewer characters. */
export const PAYLOAD_LIMIT = 8192;

export function payloads(): { label: string; value: Plain; fits: boolean }[] {
  const places: [label: string, around: (text: string) => Plain][] = [
    ["a key", (text) => ({ [text]: 1 })],
    ["a key inside a List", (text) => [1, { a: 1, [text]: null }]],
    ["the last value of a Dict", (text) => ({ a: 1, z: text })],
    ["the core of 33 levels", (text) => nested(33, text)],
    ["33 equal parts", (text) => times(33, () => text.slice(0, text.length / 32))],
    ...placements(129, 129).map((place): (typeof places)[number] => [
      `element ${place.label}`,
      (text) => placed<Plain>(place, () => null, text),
    ]),
  ];
  return places.flatMap(([label, around]) => [
    { label: `small text as ${label}`, value: around("small"), fits: true },
    { label: `large text as ${label}`, value: around("紡".repeat(PAYLOAD_LIMIT / 2)), fits: false },
  ]);
}

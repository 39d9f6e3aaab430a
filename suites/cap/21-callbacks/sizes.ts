/** Large, deep and oddly keyed values on their way to and from a callback. */
import { type Plain, showValue } from "../../../fakes/values.ts";
import { priced } from "../../../harness/catalog/costs.ts";
import { confusableNames, ends, placed, placements, textOf, times } from "../../../harness/catalog/sizes.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { budgetExceeded, cases, toValue } from "../../../harness/rows/index.ts";

function nested(depth: number, core: Plain): Plain {
  return depth === 0 ? core : nested(depth - 1, depth % 2 ? [core] : { k: core });
}

function crossing(stress: boolean): Cell[] {
  const values: [label: string, value: Plain][] = [
    ["empty values", ["", [], {}, [[]], { "": "" }]],
    ["keys that look alike", Object.fromEntries(confusableNames(257).map((key, index) => [key, index]))],
    ["Ints that no Float holds", [2n ** 53n + 1n, -(2n ** 53n) - 1n, 2n ** 32n + 1n]],
    ["33 deep", nested(33, "é")],
    ["65,537 bytes", textOf(65_537)],
    ...ends(2, 257, stress).map((size): [string, Plain] => [
      `${size} elements`,
      [times(size, (index) => index), Object.fromEntries(times(size, (index) => [`k${index}`, `${index}`]))],
    ]),
  ];
  return values.map(([label, plain]) => {
    const value = toValue(plain);
    return [
      label,
      {
        register: [{ name: "give", returns: value }, { name: "take" }],
        grant: { functions: ["give", "take"] },
        script: "take(give())",
        expect: { calls: ["function.call give", `function.call take (${showValue(value)})`] },
      },
    ];
  });
}

/** Far more than any envelope around the rest, and fewer characters than the cap has bytes. */
const CAP = 8192;
const LARGE = "紡".repeat(CAP / 2);

function capped(): Cell[] {
  const shapes: [label: string, around: (text: string) => Plain][] = [
    ["a key", (text) => ({ [text]: 1 })],
    ["a key inside a List", (text) => [1, { a: 1, [text]: null }]],
    ["33 deep", (text) => nested(33, text)],
    ["33 parts", (text) => times(33, () => text.slice(0, text.length / 32))],
    ...placements(129, 129).map((place): (typeof shapes)[number] => [
      `element ${place.label}`,
      (text) => placed<Plain>(place, () => null, text),
    ]),
  ];
  return shapes.flatMap(([label, around]) =>
    ["small", LARGE].map(
      (text): Cell => [
        `${text === LARGE ? "large" : "small"} text as ${label}`,
        {
          register: [priced("fetch", { maxResultBytes: `${CAP}` }, around(text))],
          grant: { functions: ["fetch"] },
          script: "fetch()",
          expect: text === LARGE ? { outcome: budgetExceeded("HostResponseBytes") } : { calls: ["function.call"] },
        },
      ],
    ),
  );
}

export default cases("CAP-AT-21", [
  everyCellOnce({ name: "sizes/values", clause: "values-cross-unchanged" }, crossing),
  everyCellOnce({ name: "sizes/result-cap", clause: "host-result-cap" }, capped),
]);

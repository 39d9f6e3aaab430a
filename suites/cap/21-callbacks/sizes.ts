/** Large, deep and oddly keyed values on their way to and from a callback. */
import type { Value } from "../../../adapter/data.ts";
import { type Plain, showValue } from "../../../fakes/values.ts";
import { priced } from "../../../harness/catalog/costs.ts";
import { ODD_FLOATS } from "../../../harness/catalog/floats.ts";
import { nested, PAYLOAD_LIMIT, payloads } from "../../../harness/catalog/payloads.ts";
import { confusableNames, textOf, times } from "../../../harness/catalog/sizes.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { budgetExceeded, cases, toValue } from "../../../harness/rows/index.ts";

function crossing(): Cell[] {
  const values: [label: string, value: Plain][] = [
    ["empty values", ["", [], {}, [[]], { "": "" }]],
    ["keys that look alike", Object.fromEntries(confusableNames(257).map((key, index) => [key, index]))],
    ["Ints that no Float holds", [2n ** 53n + 1n, -(2n ** 53n) - 1n, 2n ** 32n + 1n]],
    ["Dicts that look like other values", [{ type: "error", message: "m", line: 1 }, { type: "fn" }, { length: 0 }]],
    ["texts that look like other values", ["null", "true", "1", "1.5", "[]", "a\0b", "\u{feff}a", " a\r\n"]],
    ["33 deep", nested(33, "é")],
    ["65,537 bytes", textOf(65_537)],
    ...[2, 257].map((size): [string, Plain] => [
      `${size} elements`,
      [times(size, (index) => index), Object.fromEntries(times(size, (index) => [`k${index}`, `${index}`]))],
    ]),
  ];
  const crossed: [string, Value][] = [
    ...values.map(([label, plain]): [string, Value] => [label, toValue(plain)]),
    ...ODD_FLOATS.map((float): [string, Value] => [showValue(float), float]),
    ["odd Floats in a List", { type: "list", items: ODD_FLOATS }],
  ];
  return crossed.map(([label, value]) => [
    label,
    {
      register: [{ name: "give", returns: value }, { name: "take" }],
      grant: { functions: ["give", "take"] },
      script: "take(give())",
      expect: { calls: ["function.call give", `function.call take (${showValue(value)})`] },
    },
  ]);
}

function capped(): Cell[] {
  return payloads().map(({ label, value, fits }) => [
    label,
    {
      register: [priced("fetch", { maxResultBytes: `${PAYLOAD_LIMIT}` }, value)],
      grant: { functions: ["fetch"] },
      script: "fetch()",
      expect: fits ? { calls: ["function.call"] } : { outcome: budgetExceeded("HostResponseBytes") },
    },
  ]);
}

/** Equal parts may share one string. */
function overTheHeap(): Cell[] {
  const large = payloads().filter(({ label, fits }) => !fits && !label.includes("equal parts"));
  return large.map(({ label, value }) => [
    label,
    {
      register: [{ name: "give", returns: toValue(value) }, { name: "take" }],
      grant: { functions: ["give", "take"] },
      script: "take(give())",
      limits: { HeapBytes: PAYLOAD_LIMIT },
      linkLimits: {},
      expect: { outcome: budgetExceeded("HeapBytes"), never: ["function.call take"] },
    },
  ]);
}

export default cases("CAP-AT-21", [
  everyCellOnce({ name: "sizes/values", clause: "values-cross-unchanged" }, crossing),
  everyCellOnce({ name: "sizes/result-cap", clause: "host-result-cap" }, capped),
  everyCellOnce({ name: "sizes/result-heap", clause: "heap-boundary", twin: "sizes/values" }, overTheHeap),
]);

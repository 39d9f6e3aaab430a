/** Each term of a descriptor's cost is charged as fuel. */

import { type Charge, COST_RATE, HOST_CHARGES, priced } from "../../../harness/catalog/costs.ts";
import { textOf, times } from "../../../harness/catalog/sizes.ts";
import { type Cell, everyCell, everyCellOnce } from "../../../harness/cells.ts";
import { type BoundaryRow, boundaries } from "../../../harness/models/boundary.ts";
import { attempt, block, cases, lines, subsets } from "../../../harness/rows/index.ts";

/** Two functions whose rates differ by `COST_RATE`, so that how the terms combine with the fixed charge cancels out. */
function charged(name: string, { term, given, least, most = least }: Charge): BoundaryRow {
  // The null that comes back may be charged as one more value unit.
  const result = term === "perValueUnitFuel" ? 1 : 0;
  return {
    name: `cost-${name}`,
    clause: term === "perValueUnitFuel" ? "host-cost-value-units" : "host-cost-is-charged",
    register: [priced("dear", { [term]: `${2 * COST_RATE}` }), priced("fair", { [term]: `${COST_RATE}` })],
    script: `dear(${given})`,
    baseline: { script: `fair(${given})` },
    grant: { functions: ["dear", "fair"] },
    resource: "Fuel",
    amount: { least: least * COST_RATE, most: (most + result) * COST_RATE },
  };
}

/** `setUp` runs before the call. */
function chargedCell(label: string, charge: Charge, setUp = ""): Cell {
  const row = charged(label, charge);
  const baseline = { script: lines(setUp, `fair(${charge.given})`) };
  return [label, { ...row, script: lines(setUp, row.script), baseline }];
}

function valueShapes(): Cell[] {
  const units = (given: string, least: number, keys = 0): Charge => ({
    term: "perValueUnitFuel",
    given,
    least,
    most: least + keys,
  });
  // Small enough that the default fuel pays for them at twice the rate.
  const sized = [17, 257].flatMap((size) => [
    chargedCell(`${size} bytes`, units(`"${textOf(size)}"`, 1 + size)),
    chargedCell(`${size} elements`, units(`range(0, ${size})`, 1 + size)),
    chargedCell(`a key of ${size} bytes`, units(`{"${textOf(size)}": 1}`, 2 + size, 1)),
  ]);
  return [
    chargedCell("empty values", units('"", [], {}, [""]', 5)),
    chargedCell("a key of wide characters", units('[{"紡紡😀😀": "é"}]', 19, 1)),
    chargedCell("Dicts in a Dict", units('{"a": {"b": {"c": "é"}}}', 9, 3)),
    chargedCell("an inherited name as a key", units('{"__proto__": [1, 2]}', 13, 1)),
    chargedCell("the last of eight arguments", units('1, 1, 1, 1, 1, 1, 1, ["é😀"]', 15)),
    chargedCell("one List three times", units("l, [l, l]", 16), 'let l = [1, "é"]'),
    chargedCell("one Dict three times", units("d, [d, d]", 13, 3), 'let d = {"é": 1}'),
    chargedCell("one List under two keys", units('{"a": l, "b": [l]}', 14, 2), 'let l = [1, "é"]'),
    chargedCell("one List as two arguments", units("l, l", 10), 'let l = [1, "é"]'),
    chargedCell("one Str three times", units("s, [s, s]", 16), 'let s = "😀"'),
    chargedCell("an Error", units("error, [error]", 3), lines("let error = 0", attempt("1 / 0", "error = e"))),
    ...[9, 33].map((size) => chargedCell(`${size} deep`, units(`${"[".repeat(size)}"é"${"]".repeat(size)}`, size + 3))),
    ...sized,
  ];
}

function callSizes(): Cell[] {
  return [2, 65].flatMap((size): Cell[] => {
    const given = times(size, () => "null").join(", ");
    const wide = charged("", { term: "perArgumentFuel", given, least: size });
    const register = wide.register?.map((spec) => ({
      ...spec,
      arity: { kind: "Range" as const, min: 0, max: 1024 },
    }));
    const again = (name: string): string => lines(`for i in range(0, ${size})`, `  ${name}()`, "end");
    const repeated = { script: again("dear"), baseline: { script: again("fair") } };
    return [
      [`${size} arguments`, { ...wide, register }],
      [`${size} calls`, { ...charged("", { term: "baseFuel", given: "", least: size }), ...repeated }],
    ];
  });
}

/** A descriptor with several terms is charged each of them. */
function severalTerms(): Cell[] {
  const given = "1, [2, 3]";
  const due = { baseFuel: 1, perArgumentFuel: 2, perValueUnitFuel: 4 };
  const mixes = subsets(Object.keys(due) as Charge["term"][]).filter((terms) => terms.length > 1);
  return mixes.map((terms) => {
    const at = (rate: number) => Object.fromEntries(terms.map((term) => [term, `${rate}`]));
    const least = terms.reduce((sum, term) => sum + due[term], 0);
    const row = charged("", {
      term: terms.includes("perValueUnitFuel") ? "perValueUnitFuel" : "baseFuel",
      given,
      least,
    });
    return [
      terms.join(" and "),
      { ...row, register: [priced("dear", at(2 * COST_RATE)), priced("fair", at(COST_RATE))] },
    ];
  });
}

/** One call in the source is priced anew each time that it runs. */
function oneSite(): Cell[] {
  const uses: [label: string, least: number, script: (name: string) => string][] = [
    ["growing values", 12, (name) => block('for v in [1, "aaaaaaaaaa"]', `${name}(v)`)],
    ["shrinking values", 12, (name) => block('for v in ["aaaaaaaaaa", 1]', `${name}(v)`)],
    ["Lists of one length", 14, (name) => `each([[1], ["aaaaaaaaaa"]], fn(v) ${name}(v) end)`],
    [
      "a List that grows",
      13,
      (name) => lines("let l = []", block("for i in [1, 2]", `${name}(l)`, 'push(l, "aaaaaaaaaa")')),
    ],
    [
      "an element replaced",
      14,
      (name) => lines("let l = [1]", block("for i in [1, 2]", `${name}(l)`, 'l[0] = "aaaaaaaaaa"')),
    ],
  ];
  return uses.map(([label, least, script]) => {
    // The second result may be charged too.
    const row = charged(label, { term: "perValueUnitFuel", given: "", least, most: least + 1 });
    return [label, { ...row, script: script("dear"), baseline: { script: script("fair") } }];
  });
}

export default [
  ...boundaries(
    "CAP-AT-19",
    Object.entries(HOST_CHARGES).map(([name, charge]) => charged(name, charge)),
  ),
  ...cases("CAP-AT-19", [
    everyCellOnce({ name: "sizes/value-units", clause: "host-cost-value-units" }, valueShapes),
    everyCellOnce({ name: "sizes/cost", clause: "host-cost-is-charged" }, callSizes),
    everyCellOnce({ name: "fields/cost", clause: "host-cost-is-charged" }, severalTerms),
    everyCell({ name: "one-site/cost", clause: "host-cost-value-units" }, oneSite),
  ]),
];

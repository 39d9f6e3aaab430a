/** A Dict from a callback is in code point order, in whatever order the host filled it and wherever it lies. */
import type { Value } from "../../../adapter/data.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { block, cases, lines, toValue } from "../../../harness/rows/index.ts";

/** Sorting by number, by locale or by UTF-16 unit gives another order. */
const KEYS = ["10", "2", "B", "a", "ｚ", "😀"];
const ENTRIES = KEYS.map((key, index) => ({ key, value: toValue(index) }));

const FILLINGS = {
  backwards: ENTRIES.toReversed(),
  "with its first key last": [...ENTRIES.slice(1), ...ENTRIES.slice(0, 1)],
};

/** The call that reaches the Dict, and the result that holds it. */
const PLACES: [call: string, name: string, wrap: (dict: Value) => Value][] = [
  ["alone()", "alone", (dict) => dict],
  ["in_list()[0]", "in_list", (dict) => ({ type: "list", items: [dict] })],
  ['in_dict()["k"]', "in_dict", (value) => ({ type: "dict", entries: [{ key: "k", value }] })],
];

/** Each gets a Dict of its own, since one reading may sort it for the next. */
const READINGS: [read: (dict: string) => string, printed: string][] = [
  [(dict) => `print(${dict})`, `{${KEYS.map((key, index) => `"${key}": ${index}`).join(", ")}}`],
  [(dict) => `print(keys(${dict}))`, `[${KEYS.map((key) => `"${key}"`).join(", ")}]`],
  [(dict) => `print(values(${dict}))`, `[${[...KEYS.keys()].join(", ")}]`],
  [(dict) => block(`for key in ${dict}`, "print(key)"), lines(...KEYS)],
  [(dict) => lines(`let found = ${dict}`, 'print(found["10"], found["a"], found["😀"])'), "0 3 5"],
];

function cells(): Cell[] {
  return Object.entries(FILLINGS).map(([label, entries]) => [
    `filled ${label}`,
    {
      register: PLACES.map(([, name, wrap]) => ({ name, returns: wrap({ type: "dict", entries }) })),
      grant: { functions: PLACES.map(([, name]) => name), stdout: true },
      script: lines(...PLACES.flatMap(([call]) => READINGS.map(([read]) => read(call)))),
      expect: {
        stdout: READINGS.map(([, printed]) => `${printed}\n`)
          .join("")
          .repeat(PLACES.length),
      },
    },
  ]);
}

export default cases("CAP-AT-21", [
  everyCellOnce({ name: "key-order", clause: "host-dict-is-in-key-order", twin: "value/dict" }, cells),
]);

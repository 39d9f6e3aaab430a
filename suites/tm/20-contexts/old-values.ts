/** A rollback restores a value that looks like none, and one that looks like its replacement. */
import { type Cell, everyCell } from "../../../harness/cells.ts";
import { cases, completed, ensure, lines, runtimeError } from "../../../harness/rows/index.ts";

const PAIRS: [old: string, replacement: string][] = [
  ...["null", "false", "0", "0.0", '""', "[]", "{}"].map((old): [string, string] => [old, "7"]),
  ["7", "null"],
  ["1", "1.0"],
  ["1.0", "1"],
  ["0", "false"],
  ["false", "null"],
];

/** How `name` comes to hold a value, how that is replaced, and where it is then found. */
type Place = (name: string, old: string, replacement: string) => [setUp: string, change: string, read: string];

const PLACES: Record<string, Place> = {
  assigned: (name, old, replacement) => [`let ${name} = ${old}`, `${name} = ${replacement}`, name],
  "declared again": (name, old, replacement) => [`let ${name} = ${old}`, `let ${name} = ${replacement}`, name],
  "in a List": (name, old, replacement) => [`let ${name} = [${old}]`, `${name}[0] = ${replacement}`, `${name}[0]`],
  "in a Dict": (name, old, replacement) => [
    `let ${name} = {"k": ${old}}`,
    `${name}["k"] = ${replacement}`,
    `values(${name})[0]`,
  ],
};

function restored([label, place]: [string, Place]): Cell {
  const parts = PAIRS.map(([old, replacement], index) => {
    const [setUp, change, read] = place(`v${index}`, old, replacement);
    return { setUp, change, check: ensure(`type(${read}) == type(${old}) and to_str(${read}) == to_str(${old})`) };
  });
  const all = (part: keyof (typeof parts)[number]): string => lines(...parts.map((each) => each[part]));
  const before = [
    { script: all("setUp"), expect: { outcome: completed } },
    { script: lines(all("change"), "1 / 0"), expect: { outcome: runtimeError("zero_division") } },
  ];
  return [label, { before, script: all("check"), expect: { outcome: completed } }];
}

export default cases("TM-AT-20", [
  everyCell({ name: "old-values-come-back", clause: "failure-rolls-back" }, () => Object.entries(PLACES).map(restored)),
]);

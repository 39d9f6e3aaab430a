/** Large registries, and calls with many arguments. */

import { u128 } from "../../../fakes/function.ts";
import { POSITION_NAMES, POSITIONS } from "../../../harness/catalog/positions.ts";
import { confusableNames, ladder, placed, placements, times, withRepeats } from "../../../harness/catalog/sizes.ts";
import { asLines } from "../../../harness/catalog/texts.ts";
import { type Cell, everyCell, everyCellOnce, offered } from "../../../harness/cells.ts";
import { registering } from "../../../harness/drivers/embedding/configuration.ts";
import { attempt, block, cases, type FunctionSpec, lines, type Trial, toValue } from "../../../harness/rows/index.ts";

const functionAt = (index: number): FunctionSpec => ({ name: `f${index}`, id: u128(index + 1) });

/** Calls each function, and each must answer with its own name or be denied. */
function calling(names: string[], isGranted: (index: number) => boolean): Trial {
  return {
    register: names.map((name) => ({ name, returns: toValue(name) })),
    grant: { functions: names.filter((_, index) => isGranted(index)).reverse(), stdout: true },
    script: lines(...names.map((name) => attempt(`print(${name}())`))),
    expect: { stdout: asLines(names.map((name, index) => (isGranted(index) ? name : "capability"))) },
  };
}

function grants(): Cell[] {
  const alike = confusableNames(64).filter((name) => /^[A-Za-z_]\w*$/.test(name));
  return [
    ...placements(65, 65).flatMap(({ size, at, label }): Cell[] => {
      const names = times(size, (index) => `f${index}`);
      return [
        [`only function ${label}`, calling(names, (index) => index === at)],
        [`all but function ${label}`, calling(names, (index) => index !== at)],
      ];
    }),
    [
      "every seventh of 257",
      calling(
        times(257, (index) => `f${index}`),
        (index) => index % 7 === 0,
      ),
    ],
    ...[0, 1].map((half): Cell => ["names that look alike", calling(alike, (index) => index % 2 === half)]),
  ];
}

function arities(): Cell[] {
  const given = (count: number): string => times(count, (index) => index).join(", ");
  return ladder(1, 129).flatMap((count) =>
    [{ kind: "Exact", count } as const, { kind: "Range", min: count, max: count } as const].map(
      (arity): Cell => [
        `${count} arguments`,
        {
          register: [{ name: "f", arity }],
          grant: { functions: ["f"], stdout: true },
          // The right call comes first, so that a check which is remembered shows.
          script: lines(...[count, count + 1, count - 1, count].map((size) => attempt(`f(${given(size)})`))),
          expect: { stdout: "argument\nargument\n", calls: times(2, () => `function.call f (${given(count)})`) },
        },
      ],
    ),
  );
}

/** Makes `call` in each position, and prints the position if it is not made, or refused, exactly once. */
function inEveryPosition(call: string, refusal?: string): Trial {
  const positions = Object.entries(POSITIONS).filter(([label]) => label !== "try body");
  const wrong = refusal ? `made != 0 or raised != "${refusal}"` : "made != 1 or raised != null";
  const tries = positions.map(([label, { around }]) =>
    lines(
      "made = 0",
      "raised = null",
      attempt(around(call), 'raised = e["type"]'),
      block(`if ${wrong}`, `print("${label}")`),
    ),
  );
  const names = lines(POSITION_NAMES, "let made = 0", "let raised = null");
  const taking = { arity: { kind: "Exact", count: 1 }, returns: toValue(1) } as const;
  return {
    register: ["granted", "withheld"].map((name) => ({ name, ...taking })),
    grant: { functions: ["granted"], stdout: true },
    script: lines(names, block("fn argument()", "made = made + 1", "return 1"), ...tries, 'print("done")'),
    expect: { stdout: "done\n", calls: refusal ? [] : positions.map(() => "function.call granted") },
  };
}

function descriptors(): Cell[] {
  const defects: Partial<FunctionSpec>[] = [
    { name: "a-b" },
    { arity: { kind: "Range", min: 2, max: 1 } },
    { argumentAudit: ["Omit"] },
  ];
  const policies = (max: number, count: number): FunctionSpec[] => [
    { name: "f", arity: { kind: "Range", min: 0, max }, argumentAudit: times(count, () => "Omit") },
  ];
  return [
    ...offered(registering, "accepted", [["1024 policies", policies(1024, 1024)]]),
    ...offered(registering, "refused", [
      ["1 policy for 257 arguments", policies(257, 1)],
      ["257 policies for 1 argument", policies(1, 257)],
      ...placements(3, 65).flatMap((place) =>
        defects.map((defect): [string, FunctionSpec[]] => [
          `a bad descriptor as ${place.label}`,
          placed(place, functionAt, { ...functionAt(place.at), ...defect }),
        ]),
      ),
      ...placements(3, 33).map((place): [string, FunctionSpec[]] => [
        `a space as character ${place.label}`,
        [{ name: placed(place, () => "n", " ").join("") }],
      ]),
    ]),
  ];
}

function repeats(field: "id" | "name"): Cell[] {
  const repeat = (earlier: number, index: number) => ({ ...functionAt(index), [field]: functionAt(earlier)[field] });
  return [
    ...offered(registering, "accepted", [["129 functions", times(129, functionAt)]]),
    ...offered(registering, "refused", withRepeats(129, functionAt, repeat)),
  ];
}

export default cases("CAP-AT-19", [
  everyCellOnce({ name: "sizes/grants", clause: "grant-is-for-one-id" }, grants),
  everyCell({ name: "sizes/positions", clause: "checks-precede-arguments" }, () => [
    ["granted", inEveryPosition("granted(argument())")],
    ["not granted", inEveryPosition("withheld(argument())", "capability")],
    ["too many arguments", inEveryPosition("granted(argument(), 2)", "argument")],
  ]),
  everyCell({ name: "sizes/arity", clause: "arity-is-checked" }, arities),
  everyCellOnce({ name: "descriptor/sizes", clause: "descriptors-are-validated" }, descriptors),
  everyCellOnce({ name: "registry/sizes-ids", clause: "function-ids-are-unique" }, () => repeats("id")),
  everyCellOnce({ name: "registry/sizes-names", clause: "callable-names-do-not-collide" }, () => repeats("name")),
]);

/** The depth limits hold wherever in the grammar, or in a graph of imports, the depth lies. */
import { chainOf, graphOf, type Shape } from "../../../harness/catalog/graphs.ts";
import { POSITION_NAMES, POSITIONS } from "../../../harness/catalog/positions.ts";
import { placements, times } from "../../../harness/catalog/sizes.ts";
import { type Cell, everyCell, everyCellOnce } from "../../../harness/cells.ts";
import {
  attempt,
  block,
  cases,
  compileError,
  completed,
  lines,
  linkError,
  type Trial,
} from "../../../harness/rows/index.ts";

const TOO_DEEP = { outcome: compileError("AstDepth") };

const ofHeight = (height: number): string => `${"not ".repeat(height - 1)}true`;
/** It is compiled and never run. */
const within = (blocks: number, source: string): string =>
  `${"if false\n".repeat(blocks)}${source}${"\nend".repeat(blocks)}`;

/** Neither the hole nor what surrounds it is too deep alone, so each node between them must count its child. */
function deepPositions(): Cell[] {
  const positions = Object.entries(POSITIONS).flatMap(([label, { around, above }]): Cell[] => [
    [`${label}, shallow`, { script: within(1, around(ofHeight(200))), expect: { outcome: completed } }],
    ...[0, 30].map(
      (blocks): Cell => [
        `${label}, at depth 257`,
        { script: within(blocks, around(ofHeight(257 - blocks - above))), expect: TOO_DEEP },
      ],
    ),
  ]);
  const amongMany = placements(33, 129).map(({ size, at, label }): Cell => {
    const items = times(size, (index) => (index === at ? ofHeight(255) : "0"));
    return [`element ${label}`, { script: `let y = [${items.join(", ")}]`, expect: TOO_DEEP }];
  });
  // The language need not allow such a key at all.
  const key: Trial = { script: `let y = {${ofHeight(255)}: 1}`, expect: { outcome: compileError() } };
  return [...positions, ...amongMany, ["Dict key", key]];
}

/** What opens and closes one level. An engine may refuse some of these for their form. */
const NESTINGS: Record<string, [open: string, close: string]> = {
  "f-strings": ['f"{', '}"'],
  "Lists in f-strings": ['f"{[', ']}"'],
  indexes: ["l[", "]"],
  "Dict keys": ["{", ": 1}"],
  "right operands": ["1 + (", ")"],
  "right of or": ["false or (", ")"],
  "calls of a result": ["", "()"],
  "while bodies": ["while false\n", "\nend"],
  "else bodies": ["if false\nelse\n", "\nend"],
  "elif bodies": ["if false\nelif true\n", "\nend"],
  handlers: ["try\ncatch e\n", "\nend"],
  "lambda bodies": ["let f = fn()\n", "\nend"],
};

function deepNestings(): Cell[] {
  return Object.entries(NESTINGS).flatMap(([label, [open, close]]) =>
    [257, 4097].map(
      (depth): Cell => [
        `${depth} ${label}`,
        { script: `${open.repeat(depth)}x${close.repeat(depth)}`, expect: { outcome: compileError() } },
      ],
    ),
  );
}

/** A call in each position is made as the 128th, and refused as the 129th. What goes wrong is printed. */
function deepestCalls(): Trial {
  const positions = Object.entries(POSITIONS).filter(([, { inCall }]) => !inCall);
  const callers = positions.map(([, { around }], index) => block(`fn caller${index}()`, around("mark()")));
  const tries = positions.map(([label], index) =>
    lines(
      "marked = false",
      "overflowed = false",
      attempt(`caller${index}()`, 'overflowed = e["type"] == "overflow"'),
      block("if marked != fits or overflowed == fits", `print("${label}: wrong at call", n + 2)`),
    ),
  );
  const down = block(
    "fn down(n)",
    block("if n >= 126", "let fits = n == 126", ...tries, "print(n + 2)"),
    block("if n < 127", "down(n + 1)"),
  );
  const names = lines(POSITION_NAMES, "let marked = false", "let overflowed = false");
  return {
    grant: { stdout: true },
    script: lines(names, block("fn mark()", "marked = true", "return 1"), ...callers, down, "down(1)"),
    expect: { stdout: "128\n129\n" },
  };
}

function deepGraphs(): Cell[] {
  const side = times(3, (index) => `side${index}`);
  const linking = (label: string, shape: Shape, tooDeep = false): Cell => {
    const { root, resolved, stdout } = graphOf(shape);
    const expect = tooDeep ? { outcome: linkError("DepthExceeded"), stdout: "" } : { stdout };
    return [label, { script: root.source, grant: { modules: resolved, stdout: true }, expect }];
  };
  const cycles = placements(1, 33).map(({ size, at, label }): Cell => {
    const next = (index: number): string => (index + 1 < size ? `m${index + 1}` : "back");
    const sourceOf = (index: number): string => lines('import "leaf"', `import "${next(index)}"`);
    const chain = Object.fromEntries(times(size, (index) => [`m${index}`, sourceOf(index)]));
    const modules = { ...chain, leaf: "", back: { id: `m${at}`, source: sourceOf(at) } };
    return [
      `a cycle back to module ${label}`,
      { script: 'import "m0"', grant: { modules }, expect: { outcome: linkError("Cycle") } },
    ];
  });
  return [
    linking("128 deep, then a known module", {
      root: ["known", "m0"],
      imports: chainOf(128, ["known", ["as", "known"]]),
    }),
    linking("128 deep, after others", { root: [...side, "m0"], imports: chainOf(128) }),
    linking("129 long, whose end is known", { root: ["m64", "m0"], imports: chainOf(129) }),
    linking("129 deep, after others", { root: [...side, "m0"], imports: chainOf(129) }, true),
    linking("129 deep, after a known module", { root: ["known", "m0"], imports: chainOf(128, ["known", "new"]) }, true),
    linking(
      "129 deep, by each module's second import",
      { root: ["m0"], imports: Object.fromEntries(times(128, (at) => [`m${at}`, ["leaf", `m${at + 1}`]])) },
      true,
    ),
    ...cycles,
  ];
}

export default cases("TM-AT-07", [
  everyCellOnce({ name: "sizes/ast-positions", clause: "ast-depth-limit" }, deepPositions),
  everyCellOnce(
    { name: "sizes/nestings", clause: "deep-source-is-a-diagnostic", twin: "ast/if-shallow" },
    deepNestings,
  ),
  everyCell({ name: "sizes/call-positions", clause: "call-depth-is-128" }, () => [["128 calls", deepestCalls()]]),
  everyCellOnce({ name: "sizes/import-graphs", clause: "import-depth-limit" }, deepGraphs),
]);

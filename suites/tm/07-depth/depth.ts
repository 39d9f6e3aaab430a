/** TM-AT-07: the depth limits of syntax, calls and imports give errors, at exactly their boundaries. */
import { everyCellOnce } from "../../../harness/cells.ts";
import { cases, type Entry } from "../../../harness/rows/cases.ts";
import { compileError, completed, linkError, runtimeError } from "../../../harness/rows/outcomes.ts";
import { product } from "../../../harness/rows/product.ts";
import type { Grants } from "../../../harness/rows/schema.ts";
import { block, ensure, ensureRaises, lines } from "../../../harness/rows/script.ts";

const wrapped = (open: string, core: string, close: string) => (count: number) =>
  `let x = ${open.repeat(count)}${core}${close.repeat(count)}`;
const blocks = (open: string, close: string) => (count: number) =>
  `${`${open}\n`.repeat(count)}let x = 1\n${`${close}\n`.repeat(count)}`;

/** Each repeat is one node; the statement and the innermost literal add two. */
const ONE_NODE_EACH = { not: wrapped("not ", "true", ""), list: wrapped("[", "1", "]"), sum: wrapped("", "1", " + 1") };

/** How many nodes one repeat makes is the engine's own affair, but it is at least one. */
const SOME_NODES_EACH = {
  dict: wrapped('{"k": ', "1", "}"),
  call: wrapped("abs(", "1", ")"),
  index: wrapped("", '"a"', "[0]"),
  lambda: wrapped("fn() ", "1", " end"),
  if: blocks("if true", "end"),
  for: blocks("for i in [1]", "end"),
  function: blocks("fn f()", "end"),
  try: blocks("try", "catch e\nend"),
};

/** An engine may keep these flat, and then they are not deep at all. */
const MAYBE_FLAT = {
  parentheses: wrapped("(", "1", ")"),
  minus: wrapped("- ", "1", ""),
  and: wrapped("", "true", " and true"),
  elif: (count: number) => `if false\n${"elif false\n".repeat(count)}end`,
};

const TOO_DEEP = compileError("AstDepth");
const ABSURD = 30_000;

const boundaries = product({ form: Object.entries(ONE_NODE_EACH), depth: [255, 256, 257] }).map(
  ({ form: [form, source], depth }): Entry => ({
    name: `ast/${form}-${depth}`,
    clause: "ast-depth-limit",
    twin: depth > 256 ? `ast/${form}-256` : undefined,
    script: source(depth - 2),
    expect: { outcome: depth > 256 ? TOO_DEEP : completed },
    cli: form === "list" && depth >= 256,
  }),
);

const nestings = Object.entries({ ...ONE_NODE_EACH, ...SOME_NODES_EACH, ...MAYBE_FLAT }).flatMap(
  ([form, source]): Entry[] => {
    const twin = `ast/${form}-shallow`;
    const cli = ["parentheses", "sum", "if"].includes(form);
    const outcome = form in MAYBE_FLAT ? [TOO_DEEP, completed] : TOO_DEEP;
    const clause = "deep-source-is-a-diagnostic";
    return [
      { name: twin, clause, script: source(60), expect: { outcome: completed }, cli },
      { name: `ast/${form}-deep`, clause, twin, script: source(300), expect: { outcome } },
      { name: `ast/${form}-absurd`, clause, twin, script: source(ABSURD), expect: { outcome }, cli },
    ];
  },
);

/** Each makes `down(n)` reach a depth of n calls. Builtins between them do not count. */
const descend = (name: string, step: string): string => block(`fn ${name}(n)`, block("if n > 1", step), "return 1");
const RECURSIONS = {
  direct: descend("down", "down(n - 1)"),
  tail: descend("down", "return down(n - 1)"),
  mutual: lines(descend("down", "other(n - 1)"), descend("other", "down(n - 1)")),
  lambda: block("let down = fn(n)", block("if n > 1", "down(n - 1)"), "return 1"),
  map: descend("down", "map([n - 1], down)"),
  filter: descend("down", "filter([n - 1], down)"),
  each: descend("down", "each([n - 1], down)"),
  "deep-frames": descend("down", wrapped("[", "down(n - 1)", "]")(100)),
};

const recursions = product({ form: Object.entries(RECURSIONS), depth: [127, 128, 129] }).map(
  ({ form: [form, definition], depth }): Entry => ({
    name: `calls/${form}-${depth}`,
    clause: "call-depth-is-128",
    twin: depth > 128 ? `calls/${form}-128` : undefined,
    script: lines(definition, `down(${depth})`),
    expect: { outcome: depth > 128 ? runtimeError("overflow") : completed },
    cli: ["direct", "map"].includes(form) && depth >= 128,
  }),
);

/** TM 11 asks for an error in place of an abort, and leaves the exact boundary to a later audit item. */
const runaways = Object.entries(RECURSIONS).flatMap(([form, definition]): Entry[] => {
  const [twin, clause] = [`calls/${form}-shallow`, "call-depth-limit"];
  const cli = ["direct", "map"].includes(form);
  const script = lines(definition, "down(1000000)");
  return [
    { name: twin, clause, script: lines(definition, "down(60)"), expect: { outcome: completed }, cli },
    { name: `calls/${form}-absurd`, clause, twin, script, expect: { outcome: runtimeError("overflow") }, cli },
  ];
});

const moduleAt = (index: number): string => `@lib/m${index}.tsg`;
const importAt = (index: number): string => `import "${moduleAt(index)}"`;

/** Module 1 imports module 2, and so on; the last holds `last`. */
function chain(length: number, last = "let reached = true"): Grants {
  const sources = Array.from({ length }, (_, at) => [moduleAt(at + 1), at + 1 < length ? importAt(at + 2) : last]);
  return { modules: Object.fromEntries(sources) };
}

function importing(name: string, grant: Grants, code?: string, more: { script?: string; cli?: boolean } = {}): Entry {
  return {
    name: `imports/${name}`,
    clause: "import-depth-limit",
    twin: code && "imports/chain-128",
    grant,
    script: lines(importAt(1), ensure("reached")),
    expect: { outcome: code ? linkError(code) : completed },
    ...more,
  };
}

const SIBLINGS = Array.from({ length: 200 }, (_, at) => at + 1);
const WIDE = { modules: Object.fromEntries(SIBLINGS.map((at) => [moduleAt(at), "let m = 1"])) };

export default cases("TM-AT-07", [
  ...boundaries,
  ...nestings,
  {
    name: "ast/wide-is-not-deep",
    clause: "ast-depth-limit",
    script: lines(`let x = [${"[1], ".repeat(300)}1]`, "if true\nend\n".repeat(300)),
    expect: { outcome: completed },
  },
  ...recursions,
  ...runaways,
  {
    name: "calls/caught-and-unwound",
    clause: "call-depth-is-128",
    twin: "calls/direct-128",
    script: lines(RECURSIONS.direct, block("for i in [1, 2, 3]", ensureRaises("down(129)", "overflow"), "down(128)")),
    expect: { outcome: completed },
  },
  {
    name: "calls/endless",
    clause: "call-depth-limit",
    twin: "calls/direct-shallow",
    script: lines(block("fn down()", "return down()"), "down()"),
    expect: { outcome: runtimeError("overflow") },
  },
  {
    name: "calls/after-an-uncaught-overflow",
    clause: "call-depth-is-128",
    twin: "calls/direct-128",
    before: [{ script: lines(RECURSIONS.direct, "down(129)") }],
    expect: { outcome: completed },
  },
  importing("chain-127", chain(127)),
  importing("chain-128", chain(128), undefined, { cli: true }),
  importing("chain-129", chain(129), "DepthExceeded", { cli: true }),
  everyCellOnce(
    { name: "imports/depth-before-the-count", clause: "import-depth-limit", twin: "imports/chain-128", phase: 3 },
    () => [
      [
        "room for 128 modules",
        {
          script: importAt(1),
          grant: chain(129),
          limits: { ImportCount: 128, SourceCount: 129 },
          expect: { outcome: linkError("DepthExceeded") },
        },
      ],
    ],
  ),
  importing("wide-is-not-deep", WIDE, undefined, { script: lines(...SIBLINGS.map(importAt)) }),
  importing("cycle-of-1", chain(1, importAt(1)), "Cycle"),
  importing("cycle-of-3", chain(3, importAt(1)), "Cycle"),
  {
    ...importing("module-too-deep", chain(1, ONE_NODE_EACH.list(ABSURD)), "InvalidModule"),
    clause: ["deep-source-is-a-diagnostic", "import-depth-limit"],
  },
]);

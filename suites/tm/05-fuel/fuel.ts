/**
 * No engine's total is prescribed, but each piece of work has a least price. So a row compares two runs of one
 * text that differ in a single branch: whatever parsing and linking cost then cancels out.
 */

import { hostError, ok } from "../../../fakes/host.ts";
import { type Plain, toValue } from "../../../fakes/values.ts";
import {
  CHEAPEST_CALLS,
  FILE_READERS,
  FILE_WRITERS,
  forEachBuiltin,
  SMALL_VALUES,
} from "../../../harness/catalog/builtins.ts";
import { FETCH, folder, folderListing, WITH_FETCH } from "../../../harness/catalog/host.ts";
import { OPERATIONS, type Operation } from "../../../harness/catalog/operations.ts";
import { anyText, byteLength } from "../../../harness/catalog/texts.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { type Boundary, type BoundaryRow, boundaries, spent } from "../../../harness/models/boundary.ts";
import { cases } from "../../../harness/rows/cases.ts";
import { budgetExceeded, completed } from "../../../harness/rows/outcomes.ts";
import type { Row } from "../../../harness/rows/schema.ts";
import { attempt, block, lines } from "../../../harness/rows/script.ts";

const PRICE = { statement: 1, expression: 1, operation: 1, invocation: 5, iteration: 2, hostCall: 10 };
const BYTES_PER_FUEL = 64;

/** `work` must cost at least `least` more than `instead`. */
function costing(least: number, setUp: string[], work: string, instead = ""): Boundary {
  const branching = (taken: number): string =>
    lines(...setUp, block(`if ${taken}`, work).replace(/end$/, instead ? block("else", instead) : "end"));
  return { script: branching(1), baseline: { script: branching(0) }, resource: "Fuel", amount: { least } };
}

/** The least for a statement that is one call with plain arguments. The List that push and pop change is none. */
function callPrice(call: string, price: number): number {
  const given = call.endsWith("()") ? 0 : call.split(", ").length;
  return PRICE.statement + PRICE.expression * (1 + given - (/^(push|pop)\(/.test(call) ? 1 : 0)) + price;
}

const times = (count: number, line: string): string => lines(...Array<string>(count).fill(line));

const basics: BoundaryRow[] = [
  {
    name: "statements",
    clause: "fuel-statements",
    ...costing(10 * (PRICE.statement + PRICE.expression), [], times(10, "1")),
  },
  ...Object.entries({
    unary: ["-x", 1],
    not: ["not x", 1],
    binary: ["x + x", 2],
    compare: ["x < x", 2],
    equal: ["x == x", 2],
    index: ["l[x]", 2],
  } as const).map(([name, [work, operands]]) => ({
    name,
    clause: "fuel-statements",
    ...costing(operands * PRICE.expression + PRICE.operation, ["let x = 0", "let l = [1]"], work, "x"),
  })),
  { name: "assignment", clause: "fuel-statements", ...costing(PRICE.operation, ["let x = 0"], "x = 1", "1") },
];

const TEN = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]";
const STEP = "i = i + 1";

const loops: BoundaryRow[] = [
  ...Object.entries({
    list: TEN,
    string: '"0123456789"',
    dict: `{${[..."abcdefghij"].map((key) => `"${key}": 0`).join(", ")}}`,
  }).map(([name, subject]) => ({
    name: `for-${name}`,
    clause: "fuel-loops",
    ...costing(10 * PRICE.iteration, [`let c = ${subject}`], block("for x in c"), "c"),
  })),
  // The same tests and steps, with and without the loop around them.
  ...Object.entries({ while: [STEP], "while-continue": [STEP, "continue"] }).map(([name, body]) => ({
    name,
    clause: "fuel-loops",
    ...costing(
      // Written out, each of the 11 tests is a statement; the loop is one.
      10 * (PRICE.iteration + (body.length - 2) * PRICE.statement),
      ["let i = 0"],
      block("while i < 10", ...body),
      lines(times(10, lines("i < 10", STEP)), "i < 10"),
    ),
  })),
];

const calls: BoundaryRow[] = Object.entries({ function: block("fn f()"), lambda: block("let f = fn()") }).map(
  ([name, definition]) => ({
    name,
    clause: "fuel-calls",
    ...costing(callPrice("f()", PRICE.invocation), [definition], "f()"),
  }),
);

const callbacks: BoundaryRow[] = ["map", "filter", "each"].map((builtin) => ({
  name: `${builtin}-callback`,
  clause: "fuel-callbacks",
  ...costing(
    10 * PRICE.invocation,
    [block("fn f(x)"), `let l = ${TEN}`, "let e = []"],
    `${builtin}(l, f)`,
    `${builtin}(e, f)`,
  ),
}));

/** Declares the small values that `source` mentions. */
function declarations(source: string): string[] {
  const used = Object.entries(SMALL_VALUES).filter(([name]) => new RegExp(`\\b${name}\\b`).test(source));
  return used.map(([name, value]) => `let ${name} = ${value}`);
}

const builtins: BoundaryRow[] = CHEAPEST_CALLS.map(({ name, call }) => ({
  name: `call-${name}`,
  clause: "fuel-builtins",
  ...costing(callPrice(call, PRICE.invocation), declarations(call), call),
}));

const hostCalls: BoundaryRow[] = OPERATIONS.flatMap(({ name, call, grant, register, outcome, methods: [method] }) => {
  const price = callPrice(call, PRICE.hostCall);
  const row = { clause: "fuel-host-calls", register, grant };
  // The argument of an ungranted host function does not run.
  const caught = costing(price - (register ? PRICE.expression : 0), [], attempt(call, ""), attempt("", ""));
  const failing = ["now", "print", "lookup", "mkdir"].includes(name) && method;
  return [
    { ...row, name: `host-${name}`, ...costing(price, [], call), within: { outcome } },
    { ...row, name: `host-${name}-denied`, ...caught, grant: {} },
    ...(failing
      ? [{ ...row, name: `host-${name}-failed`, ...caught, inject: [{ method, reply: hostError("down") }] }]
      : []),
  ];
});

const ELEMENTS = 300;
const NUMERALS = Array.from({ length: 41 }, (_, index) => `${index}`);
const BYTES = 100 * BYTES_PER_FUEL;

/** `twin` equals `c` but is another object, so that comparing them means scanning. */
function bulkElements(work: string, count: number, shape: "list" | "dict" = "list"): Boundary {
  const make = (name: string, size: number): string =>
    shape === "list"
      ? `let ${name} = range(0, ${size})`
      : lines(`let ${name} = {}`, block(`for i in range(0, ${size})`, `${name}[to_str(i)] = i`));
  const names = work.includes("twin") ? ["c", "twin"] : ["c"];
  const setUp = names.flatMap((name) => [make(name, count + 1), make(`small_${name}`, 1)]);
  return costing(count, setUp, work, work.replace(/\b(c|twin)\b/g, "small_$1"));
}

/** A script that receives something, and the host that gives it. */
type Source<T> = [script: string, given: (value: T) => Partial<Boundary>];

/** The same script, given much and little by the host. */
function received<T>([script, given]: Source<T>, least: number, much: T, little: T): Boundary {
  const { grant, inject } = given(little);
  return { script, resource: "Fuel", amount: { least }, ...given(much), baseline: { grant, inject } };
}

function returning(result: Plain): Partial<Boundary> {
  const inject = [{ method: "function.call" as const, reply: ok(toValue(result)) }];
  return { ...WITH_FETCH, inject };
}

const elements: BoundaryRow[] = [
  ...Object.entries({
    range: "range(0, len(c))",
    sort: "sort(c)",
    reverse: "reverse(c)",
    slice: "slice(c, 1, len(c))",
    contains: "contains(c, -1)",
    join: 'join(c, "")',
    to_str: "to_str(c)",
    "to_str-nested": "to_str([[c]])",
    "f-string": 'f"{c}"',
    equal: "c == twin",
    "not-equal": "c != twin",
    "contains-nested": "contains([c], twin)",
  }).map(([name, work]) => ({ name: `bulk-${name}`, ...bulkElements(work, ELEMENTS) })),
  ...Object.entries({
    keys: "keys(c)",
    values: "values(c)",
    "equal-dicts": "c == twin",
    "to_str-dict": "to_str(c)",
  }).map(([name, work]) => ({ name: `bulk-${name}`, ...bulkElements(work, 40, "dict") })),
  { name: "bulk-print", ...bulkElements("print(c)", ELEMENTS), grant: { stdout: true } },
  { name: "bulk-host-argument", ...bulkElements("fetch(c)", ELEMENTS), ...WITH_FETCH },
  ...Object.entries<Source<string[]>>({
    read_lines: ['read_lines("f")', ({ length }) => ({ grant: folder({ f: "\n".repeat(length) }) })],
    list_dir: ['list_dir("d")', (items) => ({ grant: folderListing(items) })],
    "host-result": ["fetch()", (items) => returning(items.map(() => null))],
  }).map(([name, source]) => ({ name: `bulk-${name}`, ...received(source, 40, NUMERALS, ["0"]) })),
  {
    name: "bulk-split",
    ...costing(ELEMENTS, [`let s = "${",".repeat(ELEMENTS)}"`], 'split(s, ",")', 'split("", ",")'),
  },
].map((row) => ({ ...row, clause: "fuel-bulk-elements" }));

/** The least by which a text costs more than a short one, whose every scan and copy is rounded up to 1. */
function textPrice(text: string): number {
  return Math.floor(byteLength(text) / BYTES_PER_FUEL) - 4;
}

/** The long texts come as arguments, to keep the script short. */
function bulkText(work: string, text: string): Boundary {
  const setUp = ["let s = args()[0]", "let twin = args()[1]", 'let small = "a"'];
  const least = textPrice(text);
  return { ...costing(least, setUp, work, work.replace(/\b(s|twin)\b/g, "small")), args: [text, text] };
}

const LONG = "aB紡".repeat(BYTES / 5);

const text: BoundaryRow[] = [
  ...Object.entries({
    concat: 's + "x"',
    "f-string": 'f"{s}x"',
    upper: "upper(s)",
    lower: "lower(s)",
    reverse: "reverse(s)",
    replace: 'replace(s, "none", "")',
    split: 'split(s, "none")',
    contains: 'contains(s, "none")',
    join: 'join([s, "x"], "")',
    to_str: "to_str([s])",
    equal: "s == twin",
    starts_with: "starts_with(s, twin)",
    ends_with: "ends_with(s, twin)",
    path_join: 'path_join(s, "x")',
    format_time: "format_time(0, s)",
    print: "print(s)",
    ...forEachBuiltin(FILE_WRITERS, (name) => `${name}("f", s)`),
    "host-argument": "fetch(s)",
  }).map(([name, work]) => ({
    name: `text-${name}`,
    clause: "fuel-bulk-text",
    ...bulkText(work, LONG),
    register: FETCH,
    grant: OPERATIONS.find((operation) => work.startsWith(`${operation.name}(`))?.grant ?? { functions: ["fetch"] },
  })),
  { name: "text-trim", clause: "fuel-bulk-text", ...bulkText("trim(s)", " ".repeat(BYTES)) },
  ...Object.entries<Source<string>>({
    input: ["input()", (stdin) => ({ grant: { stdin } })],
    ...forEachBuiltin<Source<string>>(FILE_READERS, (name) => [`${name}("f")`, (f) => ({ grant: folder({ f }) })]),
    "host-result": ["fetch()", returning],
  }).map(([name, source]) => ({
    name: `text-${name}`,
    clause: "fuel-bulk-text",
    ...received(source, textPrice(LONG), LONG, "a"),
  })),
];

const endless: Row[] = Object.entries({
  "empty-while": block("while true"),
  continue: block("while true", "continue"),
  "in-callback": `each([1], ${block("fn(x)", block("while true"))})`,
  "caught-errors": block("while true", attempt("1 / 0", "")),
  "caught-denials": block("while true", attempt("now()", "")),
  "caught-overflow": lines(block("fn f()", attempt("f()", "f()")), "f()"),
  "in-module": 'import "spin"',
}).map(([name, script]) => ({
  name: `endless-${name}`,
  clause: "fuel-ends-endless-work",
  script,
  grant: { modules: { spin: block("while true") } },
  limits: { Fuel: 3000 },
  expect: { outcome: budgetExceeded("Fuel"), usage: { Fuel: { least: 2900, most: 3000 } }, failure: {} },
}));

/** What is charged after so small a call comes to less than the call's own price. */
async function unpaid(session: Session, { call, grant, register, methods }: Operation): Promise<void> {
  await session.build({ register });
  const run = { script: call, grant, linkLimits: {} };
  const paid = await session.run(run);
  session.given(paid, { outcome: completed });
  const seen = await session.run({ ...run, limits: { Fuel: spent(session, paid, "Fuel") - PRICE.hostCall } });
  session.expect(seen, { outcome: budgetExceeded("Fuel"), never: methods.slice(-1), files: "unchanged" });
}

const BUSY = lines("print(1)", "each([2, 3], fn(x) fetch(x) end)", attempt("print(4)", "fetch(0)"), "fetch(5)");

/** Under every limit below the total: the run stops, has paid for each effect, and has done no other. */
async function sweep(session: Session): Promise<void> {
  await session.build({ register: FETCH });
  const run = { script: BUSY, grant: { stdout: true, functions: ["fetch"] }, linkLimits: {} };
  const fetched = (key: number): string => `function.call fetch (${key})`;
  const effects = ["stdout.write", fetched(2), fetched(3), "stdout.write", fetched(5)];
  const whole = await session.run(run);
  session.given(whole, { outcome: completed, calls: effects });
  const total = spent(session, whole, "Fuel");
  const stride = Math.ceil(total / 60);
  for (let limit = total - 1; limit >= 0 && session.findings.length === 0; limit -= stride) {
    const seen = await session.run({ ...run, limits: { Fuel: limit } });
    const prefixes = [0, 1, 2, 3, 4, 5].filter((count) => count * PRICE.hostCall <= limit);
    session.expect(
      seen,
      prefixes.map((count) => ({
        outcome: budgetExceeded("Fuel"),
        calls: effects.slice(0, count),
        usage: { Fuel: { least: count * PRICE.hostCall, most: limit } },
        failure: {},
      })),
    );
  }
}

export default [
  ...boundaries("TM-AT-05", [
    {
      name: "Fuel",
      clause: "fuel-stops-before-the-effect",
      script: "print(1)",
      grant: { stdout: true },
      resource: "Fuel",
      amount: { least: callPrice("print(1)", PRICE.hostCall) },
      zero: { calls: [] },
    },
    ...[basics, loops, calls, callbacks, builtins, hostCalls, elements, text].flat(),
    {
      name: "any-Fuel",
      clause: ["fuel-bulk-elements", "fuel-bulk-text"],
      runs: 8,
      generate: (fc) =>
        fc.oneof(
          fc
            .tuple(fc.constantFrom("reverse(c)", "to_str(c)", "c == twin"), fc.integer({ min: 1, max: 600 }))
            .map(([work, count]) => bulkElements(work, count)),
          fc
            .tuple(fc.constantFrom("upper(s)", "s + twin"), anyText(fc))
            .map(([work, piece]) => bulkText(work, piece.repeat(8 * BYTES_PER_FUEL))),
        ),
    },
  ]),
  ...cases("TM-AT-05", [
    ...endless,
    ...OPERATIONS.filter(({ methods }) => methods.length > 0).map((operation) => ({
      name: `unpaid-${operation.name}`,
      clause: "fuel-stops-before-the-effect",
      play: (session: Session) => unpaid(session, operation),
    })),
    { name: "every-limit", clause: "fuel-stops-before-the-effect", play: sweep },
  ]),
];

/** Strings, collections and the heap, through each way of making or receiving one. */

import type { Resource } from "../../../adapter/names.ts";
import { type Plain, toValue } from "../../../fakes/values.ts";
import { FILE_READERS, forEachBuiltin } from "../../../harness/catalog/builtins.ts";
import { FETCH, folder, folderListing } from "../../../harness/catalog/host.ts";
import { anyText, byteLength, MULTI_BYTE } from "../../../harness/catalog/texts.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { type Boundary, type BoundaryRow, boundaries, exactly, spent } from "../../../harness/models/boundary.ts";
import { cases } from "../../../harness/rows/cases.ts";
import { budgetExceeded, completed } from "../../../harness/rows/outcomes.ts";
import type { Run } from "../../../harness/rows/schema.ts";
import { block, lines, literal } from "../../../harness/rows/script.ts";
import type { Fc } from "../../../harness/search.ts";

/** An expression that gives a value of a known size, and what it needs. */
interface Maker extends Partial<Pick<Boundary, "grant" | "args" | "register" | "before">> {
  value: string;
  size: number;
  /** The engine may hand over an object that it already has, and so allocate nothing. */
  shareable?: boolean;
}

function fetched(result: Plain, size: number): Maker {
  const register = [{ name: "fetch", returns: toValue(result) }];
  return { value: "fetch()", size, register, grant: { functions: ["fetch"] } };
}

/** An earlier run leaves `s` in the context, so that only the result meets this run's limits. */
function stringMakers(text: string): Record<string, Maker> {
  const size = byteLength(text);
  const before = [{ script: "let s = args()[0]", args: [text] }];
  const made = (value: string, bytes: number): Maker => ({ value, size: bytes, before });
  return {
    concat: made('s + "é"', size + 2),
    "f-string": made('f"{s}{1}"', size + 1),
    join: made('join([s, s], "é")', 2 * size + 2),
    replace: made('replace("-+-", "-", s)', 2 * size + 1),
    to_str: made("to_str([s])", size + 4),
    upper: made("upper(s)", size),
    lower: { ...made("lower(s)", size), before: [{ script: "let s = args()[0]", args: [text.toUpperCase()] }] },
    reverse: made("reverse(s)", size),
    format_time: made('format_time(0, s + "%Y")', size + 4),
    path_join: made('path_join(s, "x")', size + 2),
    input: { value: "input()", size, grant: { stdin: `${text}\n` } },
    ...forEachBuiltin(FILE_READERS, (name) => ({ value: `${name}("f")`, size, grant: folder({ f: text }) })),
    "host-result": fetched(text, size),
    "host-result-nested": fetched({ k: [text] }, size),
    env: { value: 'env("K")', size, grant: { env: { K: text } }, shareable: true },
    args: { value: "args()", size, args: [text], shareable: true },
  };
}

function collectionMakers(size: number): Record<string, Maker> {
  const numbers = Array.from({ length: size }, (_, index) => index);
  const names = numbers.map((index) => `k${index}`);
  const from = (setUp: string, value: string): Maker => ({ value, size, before: [{ script: setUp }] });
  const list = `let c = range(0, ${size})`;
  const dict = (count: number): string => lines("let c = {}", block(`for i in range(0, ${count})`, "c[to_str(i)] = i"));
  return {
    "list-literal": { value: `[${numbers.join(", ")}]`, size, shareable: true },
    "dict-literal": { value: `{${names.map((name) => `"${name}": 0`).join(", ")}}`, size, shareable: true },
    range: { value: `range(-1, ${size - 1})`, size },
    split: { value: `split(${literal(",".repeat(size - 1))}, ",")`, size },
    map: from(list, "map(c, fn(x) -x end)"),
    filter: from(list, "filter(c, fn(x) true end)"),
    sort: from(`let c = reverse(range(0, ${size}))`, "sort(c)"),
    reverse: from(list, "reverse(c)"),
    keys: from(dict(size), "keys(c)"),
    values: from(dict(size), "values(c)"),
    read_lines: { value: 'read_lines("f")', size, grant: folder({ f: "x\n".repeat(size) }) },
    list_dir: { value: 'list_dir("d")', size, grant: folderListing(names) },
    args: { value: "args()", size, args: names, shareable: true },
    "host-list": fetched(numbers, size),
    "host-dict": fetched(Object.fromEntries(names.map((name) => [name, 0])), size),
    "host-nested": fetched({ k: [numbers] }, size),
  };
}

function perItem(resource: Resource, { value, size, shareable, ...needs }: Maker): Boundary {
  return {
    ...needs,
    script: lines(`let made = ${value}`, "print()"),
    grant: { ...needs.grant, stdout: true },
    resource,
    amount: exactly(size),
    short: { stdout: "" },
  };
}

/** `least` is well under any layout's size: the point is that the charge grows with the value. */
function growing(resource: Resource, { value, size, shareable, ...needs }: Maker, least: number): Boundary {
  return { ...needs, script: value, baseline: { script: "0" }, resource, amount: { least } };
}

function rowsOf(
  clause: string,
  makers: Record<string, Maker>,
  boundary: (maker: Maker) => Boundary,
  suffix = "",
): BoundaryRow[] {
  return Object.entries(makers).map(([name, maker]) => {
    const row = boundary(maker);
    return { name: `${row.resource}${suffix}-${name}`, clause, ...row };
  });
}

function allocating(makers: Record<string, Maker>): Record<string, Maker> {
  return Object.fromEntries(Object.entries(makers).filter(([, { shareable }]) => !shareable));
}

function filling(count: number, empty: "[]" | "{}"): Boundary {
  const add = empty === "[]" ? "push(c, i)" : "c[to_str(i)] = i";
  return {
    script: lines(`let c = ${empty}`, "let i = 0", block(`while i < ${count}`, add, "i = i + 1"), "print()"),
    grant: { stdout: true },
    resource: "CollectionElements",
    amount: exactly(count),
    short: { stdout: "" },
  };
}

/** Each string is dropped at once, which must give nothing back. */
function temporaryStrings(resource: "StringAllocations" | "StringBytes", text: string, count: number): Boundary {
  return {
    script: lines(`let s = ${literal(text)}`, block(`for i in range(0, ${count})`, 's + "x"')),
    resource,
    amount: { least: count * (resource === "StringBytes" ? byteLength(text) + 1 : 1) },
  };
}

/** A script that holds `count` of something, against the same script holding one. */
function holding(count: number, script: (count: number) => string): Boundary {
  return {
    script: script(count + 1),
    baseline: { script: script(1) },
    resource: "HeapBytes",
    amount: { least: count },
  };
}

const repeating =
  (setUp: string, ...body: string[]) =>
  (count: number) =>
    lines(setUp, "let i = 0", block(`while i < ${count}`, ...body, "i = i + 1"));

const HOLDERS: Record<string, (count: number) => string> = {
  push: repeating("let c = []", "push(c, i)"),
  "dict-entries": repeating("let c = {}", "c[to_str(i)] = i"),
  closures: repeating("let f = 0", "let inner = f", "f = fn() inner end"),
  frames: (count) => lines(block("fn down(n)", block("if n > 0", "down(n - 1)")), `down(${count})`),
};

/** Measures `script(1)`; ten times that must be enough for `script(100)`. */
async function holdsNoMore(session: Session, script: (count: number) => string): Promise<void> {
  await session.build();
  const once = await session.run({ script: script(1) });
  session.given(once, { outcome: completed });
  const limits = { HeapBytes: 10 * spent(session, once, "HeapBytes") };
  session.expect(await session.run({ script: script(100), limits, clearUserState: true }), {
    outcome: completed,
    usage: {},
  });
}

async function leavesNothingBehind(session: Session): Promise<void> {
  await session.build();
  session.given(await session.run({ script: "let n = 0" }), { outcome: completed });
  const live: (string | undefined)[] = [];
  for (let round = 0; round < 4; round++) {
    const seen = await session.run({ script: "n = n + 1" });
    session.given(seen, { outcome: completed });
    live.push(seen.usage?.liveHeapBytes);
  }
  session.equal("live heap after the fourth such run, as after the second", live[3], live[1]);
}

const BIG = "range(0, 200)";

const RELEASED: Record<string, (count: number) => string> = {
  temporary: repeating("", BIG),
  overwritten: repeating("let c = 0", `c = ${BIG}`),
  nested: repeating("let c = 0", `c = {"key": [${BIG}]}`),
  "block-local": repeating("", `let c = ${BIG}`),
  "function-local": repeating(block("fn f()", `let c = ${BIG}`), "f()"),
  popped: repeating("let c = []", `push(c, ${BIG})`, "pop(c)"),
  unwound: repeating(block("fn f()", `let c = ${BIG}`, "1 / 0"), lines("try", "  f()", "catch e", "end")),
};

async function listingIsBounded(session: Session): Promise<void> {
  await session.build();
  const { value, grant } = collectionMakers(9).list_dir as Maker;
  session.expect(await session.run({ script: value, grant, limits: { CollectionElements: 4 } }), {
    outcome: budgetExceeded("CollectionElements"),
  });
  for (const { maxEntries } of session.host.calls("dir.list").map(({ params }) => params)) {
    // One entry more than the limit is how an engine may learn that there are too many.
    const bounded = maxEntries !== null && BigInt(maxEntries) <= 5n;
    session.check("list limit", bounded, "at most 5 entries", maxEntries ?? "none");
  }
}

const KEPT: Record<string, Run> = {
  string: { script: "let kept = args()[0]", args: ["x".repeat(8000)] },
  nested: { script: 'let kept = {"k": [range(0, 8000)]}' },
  captured: { script: lines(block("fn make()", "let c = range(0, 8000)", "return fn() c end"), "let kept = make()") },
};

const SHORT = stringMakers(MULTI_BYTE.repeat(2));
const LONG = allocating(stringMakers(MULTI_BYTE.repeat(800)));

export default [
  ...boundaries("TM-AT-06", [
    ...rowsOf("single-string-boundary", SHORT, (maker) => perItem("SingleStringBytes", maker)),
    ...rowsOf("string-totals-boundary", allocating(SHORT), (maker) => growing("StringBytes", maker, maker.size)),
    { name: "StringBytes", clause: "string-totals-boundary", ...temporaryStrings("StringBytes", MULTI_BYTE, 20) },
    {
      name: "StringAllocations",
      clause: "string-totals-boundary",
      ...temporaryStrings("StringAllocations", MULTI_BYTE, 20),
    },
    ...rowsOf("string-totals-boundary", allocating(SHORT), (maker) => growing("StringAllocations", maker, 1)),
    ...rowsOf("collection-boundary", collectionMakers(5), (maker) => perItem("CollectionElements", maker)),
    { name: "CollectionElements-push", clause: "collection-boundary", ...filling(5, "[]") },
    { name: "CollectionElements-new-key", clause: "collection-boundary", ...filling(5, "{}") },
    {
      name: "HeapBytes",
      clause: "heap-boundary",
      script: "range(0, 100)",
      resource: "HeapBytes",
      amount: { least: 100 },
    },
    ...rowsOf("heap-boundary", LONG, (maker) => growing("HeapBytes", maker, Math.floor(maker.size / 2)), "-string"),
    ...rowsOf("heap-boundary", allocating(collectionMakers(60)), (maker) => growing("HeapBytes", maker, 60 * 8)),
    ...Object.entries(HOLDERS).map(([name, script]) => ({
      name: `HeapBytes-${name}`,
      clause: "heap-boundary",
      ...holding(100, script),
    })),
    ...Object.entries(KEPT).map(
      ([name, kept]): BoundaryRow => ({
        name: `HeapBytes-kept-${name}`,
        clause: "heap-includes-the-context",
        before: [kept],
        script: "1",
        resource: "HeapBytes",
        amount: { least: 8000 },
      }),
    ),
    {
      name: "any-SingleStringBytes",
      clause: "single-string-boundary",
      runs: 6,
      generate: (fc) =>
        anyText(fc)
          .chain((text) => fc.constantFrom(...Object.values(stringMakers(`abcd${text}`))))
          .map((maker) => perItem("SingleStringBytes", maker)),
    },
    ...(["StringAllocations", "StringBytes"] as const).map((resource) => ({
      name: `any-${resource}`,
      clause: "string-totals-boundary",
      runs: 4,
      generate: (fc: Fc) =>
        fc
          .tuple(anyText(fc), fc.integer({ min: 1, max: 30 }))
          .map(([text, count]) => temporaryStrings(resource, text, count)),
    })),
    {
      name: "any-CollectionElements",
      clause: "collection-boundary",
      runs: 6,
      generate: (fc) =>
        fc
          .integer({ min: 2, max: 40 })
          .chain((size) => fc.constantFrom(...Object.values(collectionMakers(size))))
          .map((maker) => perItem("CollectionElements", maker)),
    },
    {
      name: "any-HeapBytes",
      clause: "heap-boundary",
      runs: 4,
      generate: (fc) =>
        fc
          .tuple(fc.integer({ min: 50, max: 120 }), fc.constantFrom(...Object.values(HOLDERS)))
          .map(([count, script]) => holding(count, script)),
    },
  ]),
  ...cases("TM-AT-06", [
    {
      name: "kept-too-much-runs-nothing",
      clause: "heap-includes-the-context",
      register: FETCH,
      before: [{ ...(KEPT.string as Run), expect: { outcome: completed } }],
      script: "fetch()",
      grant: { functions: ["fetch"] },
      limits: { HeapBytes: 7999 },
      expect: { outcome: budgetExceeded("HeapBytes"), calls: [] },
    },
    ...Object.entries(RELEASED).map(([name, script]) => ({
      name: `heap-released-${name}`,
      clause: "heap-is-released",
      incomparable: true,
      play: (session: Session) => holdsNoMore(session, script),
    })),
    { name: "heap-released-between-runs", clause: "heap-is-released", incomparable: true, play: leavesNothingBehind },
    {
      name: "heap-shared-counts-once",
      clause: "heap-shared-counts-once",
      incomparable: true,
      play: (session) => holdsNoMore(session, repeating(lines(`let c = ${BIG}`, "let all = []"), "push(all, c)")),
    },
    {
      name: "per-item-limits-do-not-add-up",
      clause: "per-item-limits-do-not-add-up",
      script: lines(
        'let d = {"a": [1, 2], "b": [3, 4]}',
        'd["a"] = [5, 6]',
        "let l = [1, 2]",
        "l[0] = 7",
        "pop(l)",
        "push(l, 8)",
        'let s = ["abc" + "def", "ghi" + "jkl"]',
      ),
      limits: { CollectionElements: 2, SingleStringBytes: 6 },
      expect: { outcome: completed, usage: { CollectionElements: 2, SingleStringBytes: 6 } },
    },
    { name: "listing-is-bounded", clause: "listing-is-bounded", play: listingIsBounded },
  ]),
];

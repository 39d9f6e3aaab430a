/** Each way of making, scanning or keeping a value, crossed with the types of its operands and with empty ones. */
import { type Plain, toValue } from "../../fakes/values.ts";
import type { Trial } from "../rows/schema.ts";
import { attempt, block, lines } from "../rows/script.ts";
import { folder, folderListing } from "./host.ts";
import { times } from "./sizes.ts";
import { byteLength } from "./texts.ts";

export interface Maker extends Partial<Pick<Trial, "grant" | "register">> {
  /** Statements that use `OPERANDS`, and change none of them. */
  script: string;
  /** The bytes or elements of what it makes. */
  size: number;
  /** It may be larger, by a printed form that is the engine's own. */
  orMore?: boolean;
}

/** What an earlier run leaves in the context, given a text twice and a count. `s` and `c` have equal twins. */
const OPERANDS: Record<string, (count: number) => string> = {
  s: () => "let s = args()[0]",
  same: () => "let same = args()[1]",
  padded: () => 'let padded = " " + args()[0] + " "',
  empty: () => 'let empty = ""',
  error: () => lines("let error = null", attempt("1 / 0", "error = e")),
  c: (count) => `let c = range(0, ${count})`,
  twin: (count) => `let twin = range(0, ${count})`,
  longer: (count) => `let longer = range(-1, ${count})`,
  commas: (count) => `let commas = "${",".repeat(Math.max(count - 1, 0))}"`,
  d: (count) => lines("let d = {}", block(`for i in range(0, ${count})`, "d[to_str(i)] = i")),
  keyed: () => lines("let keyed = {}", "keyed[args()[0]] = 1"),
};

/** Declares the operands that `script` mentions outside its quotes. */
export function operandsOf(script: string, count: number): string {
  const used = Object.entries(OPERANDS).filter(([name]) => new RegExp(`(?<![\\w"%])${name}\\b`).test(script));
  return lines(...used.map(([, declare]) => declare(count)));
}

export function fetched(result: Plain, size: number): Maker {
  const register = [{ name: "fetch", returns: toValue(result) }];
  return { script: "fetch()", size, register, grant: { functions: ["fetch"] } };
}

/** A value of each type, and the length of its printed form where the language fixes that. */
const PRINTED: [source: string, bytes?: number][] = [
  ["empty", 0],
  ["7", 1],
  ["0.5", 3],
  ["true", 4],
  ["null", 4],
  ["[]", 2],
  ["{}", 2],
  ["error"],
  ["fn() 1 end"],
];

/** None gives one of its operands unchanged, which an engine may share. `text` has 6 bytes or more, and no digit. */
export function stringMakers(text: string): Maker[] {
  const size = byteLength(text);
  const made = (script: string, bytes: number, orMore = false): Maker => ({ script, size: bytes, orMore });
  const local = (...body: string[]): string => block("if true", ...body);
  return [
    ...["s + s", "s + same", "empty + s + s", "s + empty + s", "s + (s + empty)"].map((sum) => made(sum, 2 * size)),
    ...['"x" + s', 's + "x"', 'f"{s}x"', 'f"x{s}"', 'f"{empty}x{s}"', 'f"{s}{{"'].map((sum) => made(sum, size + 1)),
    ...['f"{s}{s}"', 'f"{s}{empty}{same}"', 'f"{s + s}"'].map((template) => made(template, 2 * size)),
    made(`f"${"{s}".repeat(5)}"`, 5 * size),
    made("s + error", size + 1, true),
    made(local("let t = s", 't = t + "x"'), size + 1),
    made(local('let t = s + "x"', 't = t + "y"', "t = t + s"), 2 * size + 2),
    made(local("let t = [s]", "t[0] = t[0] + s"), 2 * size),
    made('map([s], fn(x) x + "x" end)', size + 1),
    ...PRINTED.flatMap(([value, bytes]) => [
      made(local(`let v = ${value}`, 'f"{s}{v}{s}"'), 2 * size + (bytes ?? 1), bytes === undefined),
      made(`to_str([s, ${value}])`, size + 6 + (value === "empty" ? 2 : (bytes ?? 1)), bytes === undefined),
    ]),
    made('f"{[s]}"', size + 4),
    made("to_str([[s]])", size + 6),
    made('to_str({"k": s})', size + 9),
    made("to_str(keyed)", size + 7),
    made("join([s, s], empty)", 2 * size),
    made("join([empty, empty, empty], s)", 2 * size),
    made('join([s, empty], "x")', size + 1),
    made("join([1, 2], s)", size + 2),
    made("join([[s]], empty)", size + 4),
    made('replace("00", "0", s)', 2 * size),
    made('replace(padded, " ", empty)', size),
    made('replace(padded, " ", "0")', size + 2),
    made('replace(padded, " ", "é")', size + 4),
    made("replace(padded, s, s + s)", 2 * size + 2),
    made("trim(padded)", size),
    made("slice(padded, 1, 99999)", size + 1),
    made(`slice(padded, 0, ${[...text].length + 1})`, size + 1),
    made('split(padded, " ")', size),
    made("reverse(padded)", size + 2),
    made("upper(s)", byteLength(text.toUpperCase())),
    made("lower(s)", byteLength(text.toLowerCase())),
    made("path_join(s, s, s)", 3 * size + 2),
    { script: lines("input()", "input()"), size, grant: { stdin: `\n${text}` } },
    { script: 'read_file("f")', size: size + 2, grant: folder({ f: `${text}\r\n` }) },
    ...[`${text}\n0\n0`, `0\n${text}\n0\n`, `0\n\n${text}`].map((f) => ({
      script: 'read_lines("f")',
      size,
      // An engine may make a string of the whole file first.
      orMore: true,
      grant: folder({ f }),
    })),
    { script: 'list_dir("d")', size, grant: folderListing(["0", text, "😀"]) },
    ...[[text, "", 1], [null, "", text], { a: "", b: text, c: 1 }, [[], [{ k: [text] }]]].map((result) =>
      fetched(result, size),
    ),
  ];
}

/** `count` is 3 or more. */
export function collectionMakers(count: number): Maker[] {
  const made = (script: string, size = count): Maker => ({ script, size });
  const changed = (copy: string, change: string): Maker => made(block("if true", `let t = ${copy}`, change), count + 1);
  const numbers = times(count, (index) => index);
  const named = Object.fromEntries(numbers.map((index) => [`k${index}`, null]));
  // A backend may keep the length of a literal in one byte.
  const length = Math.min(count, 65);
  const literals = ["len(empty)", "empty"].flatMap((item) => [
    made(`[${times(length, () => item).join(", ")}]`, length),
    made(`{${times(length, (index) => `"k${index}": ${item}`).join(", ")}}`, length),
  ]);
  return [
    ...literals,
    made(`range(0, ${count})`),
    made(`range(-${count}, 0)`),
    made(`slice(longer, 1, ${count + 1})`),
    made(`slice(longer, 0, ${count})`),
    made("slice(longer, 1, 99999)"),
    made("filter(longer, fn(x) x >= 0 end)"),
    made("map(c, fn(x) null end)"),
    made("map(c, fn(x) [] end)"),
    made("reverse(c)"),
    made("keys(d)"),
    made("values(d)"),
    made('split(commas, ",")'),
    made(`split(replace(commas, ",", "a--"), "--")`),
    changed("c", "push(t, null)"),
    changed("c", "push(t, t)"),
    changed("d", 't["new"] = null'),
    changed("d", 't[""] = 1'),
    changed("d", 't["constructor"] = 1'),
    changed("d", 't["__proto__"] = 1'),
    ...["\n".repeat(count), `${"x\r\n".repeat(count - 1)}x`].map((f) => ({
      ...made('read_lines("f")'),
      grant: folder({ f }),
    })),
    { ...made('list_dir("d")'), grant: folderListing(Object.keys(named)) },
    ...[numbers.map(() => ""), [numbers, []], [1, numbers], { a: 1, b: named }, [[[named]]]].map((result) =>
      fetched(result, count),
    ),
  ];
}

/** Work that must look at every byte of `s`, beyond what `stringMakers` do. */
export const TEXT_SCANS = [
  ...["s != same", "[s] == [same]", '{"k": s} == {"k": same}', "contains([1, s], same)", "contains(s, same)"],
  "sort([s, same])",
  ...["print(1, s)", "print([s])", "print(keyed)", 'write_file("f", [s])', 'append_file("f", keyed)'],
  ...["fetch(1, s)", "fetch([s])", 'fetch({"k": s})'],
];

/** Work that must look at every element of `c` or `d`. */
export const ELEMENT_SCANS = [
  ...["[c] == [twin]", '{"k": c} != {"k": twin}', 'contains(c, "x")', "contains(c, len(c) - 1)", "sort(c)"],
  ...['f"{d}"', 'f"{1}{[c]}"', 'to_str({"k": c})', 'join([c], "")', "print(1, [c])", "print(d)"],
  ...['write_file("f", c)', 'append_file("f", d)', "fetch(1, [c])", "fetch(d)", 'fetch({"k": c})'],
  block("if true", "let t = c", "t[0] = 1"),
  block("if true", "let t = c", "pop(t)"),
  block("if true", "let t = d", 't["0"] = 1'),
];

/** A new string as large as `s`, and another for each `i`. */
const FRESH = "s + to_str(i)";

const looping =
  (setUp: string, ...body: string[]) =>
  (count: number): string =>
    lines(setUp, block(`for i in range(0, ${count})`, ...body));

/** Scripts that hold `count` such strings at once. */
export const KEEPERS: Record<string, (count: number) => string> = {
  pushed: looping("let t = []", `push(t, ${FRESH})`),
  "pushed inside a List": looping("let t = []", `push(t, [${FRESH}])`),
  "assigned to an index": looping("let t = range(0, 99)", `t[i] = ${FRESH}`),
  "assigned to a negative index": looping("let t = range(0, 99)", `t[-1 - i] = ${FRESH}`),
  "under a new key": looping("let t = {}", `t[to_str(i)] = ${FRESH}`),
  "under an old key": looping("let t = {}", "t[to_str(i)] = 0", `t[to_str(i)] = ${FRESH}`),
  "as a key": looping("let t = {}", `t[${FRESH}] = 0`),
  "in nested Lists": looping("let t = []", `t = [t, ${FRESH}]`),
  "in nested Dicts": looping("let t = {}", `t = {"old": t, "new": ${FRESH}}`),
  "in a copy": looping("let t = []", "let copy = t", `push(copy, ${FRESH})`, "t = copy"),
  "popped and pushed again": looping("let t = []", `push(t, ${FRESH})`, "let last = pop(t)", "push(t, last)"),
  "through a builtin": looping("let t = []", `push(t, ${FRESH})`, "t = reverse(t)"),
  captured: looping("let t = []", `let v = ${FRESH}`, "push(t, fn() v end)"),
  "assigned after its capture": looping("let t = []", "let v = 0", "push(t, fn() v end)", `v = ${FRESH}`),
  "kept before an error": looping("let t = []", attempt(lines(`push(t, ${FRESH})`, "1 / 0"), "")),
  "returned by a callback": (count) => `let t = map(range(0, ${count}), fn(i) ${FRESH} end)`,
  "in globals": (count) => lines(...times(count, (index) => `let v${index} = s + "${index}"`)),
  "in parameters": (count) =>
    lines(block("fn down(i, v)", block("if i > 0", `down(i - 1, ${FRESH})`), "return len(v)"), `down(${count}, s)`),
};

/** The same scripts, each holding the List `c` in every place where it held a new string. */
export function sharers(count: number): [label: string, script: string][] {
  return Object.entries(KEEPERS)
    .filter(([label]) => label !== "as a key")
    .map(([label, script]) => [label, script(count).replace(/s \+ (to_str\(i\)|"\d+")/g, "c")]);
}

/** `some(n)` gives a List of `n` such strings. `use` gets two calls of it, which share `count` between them. */
const inHalves =
  (use: (first: string, second: string) => string) =>
  (count: number): string =>
    lines(
      block("fn some(n)", "let t = []", block("for i in range(0, n)", `push(t, ${FRESH})`), "return t"),
      use(`some(${Math.ceil(count / 2)})`, `some(${Math.floor(count / 2)})`),
    );

const listed = (count: number, item: (fresh: string, index: number) => string): string =>
  times(count, (index) => item(`s + "${index}"`, index)).join(", ");

/** Scripts that hold `count` such strings at once inside one statement, and none of them after it. */
export const PASSING_KEEPERS: Record<string, (count: number) => string> = {
  "gathered by map": (count) => `len(map(range(0, ${count}), fn(i) ${FRESH} end))`,
  "gathered by map inside Lists": (count) => `len(map(range(0, ${count}), fn(i) [${FRESH}] end))`,
  "gathered by a map that then fails": (count) =>
    attempt(`map(range(0, ${count + 1}), fn(i) [1 / (${count} - i), ${FRESH}] end)`, ""),
  "as the items of a List": (count) => `len([${listed(count, (fresh) => fresh)}])`,
  "as the values of a Dict": (count) => `len({${listed(count, (fresh, index) => `"${index}": ${fresh}`)}})`,
  "as the keys of a Dict": (count) => `len({${listed(count, (fresh) => `${fresh}: 0`)}})`,
  "half as a left operand": inHalves((first, second) => `${first} == ${second}`),
  "half as the subject of an index": inHalves((first, second) => `${first}[len(${second}) - 1]`),
  "half as a builtin's argument": inHalves((first, second) => `slice(${first}, 0, len(${second}))`),
  "half as a function's argument": inHalves((first, second) =>
    lines(block("fn both(a, b)", "return len(a) + b"), `both(${first}, len(${second}))`),
  ),
  // Only the first turn counts, since an engine may let go of each item that it has visited.
  "half as the subject of a loop": inHalves((first, second) => block(`for v in ${first}`, second, "break")),
  ...Object.fromEntries(
    ["map", "filter", "each"].map((name) => [
      `half as the subject of ${name}`,
      inHalves((first, second) => attempt(`${name}(${first}, fn(v) len(${second}) / 0 end)`, "")),
    ]),
  ),
};

/** Scripts that make `count` such strings, and let each go before long. */
export const DROPPERS: Record<string, (count: number) => string> = {
  "replaced at an index": looping("let t = [0]", `t[0] = ${FRESH}`),
  "replaced under a key": looping("let t = {}", `t["k"] = ${FRESH}`),
  "a key of a dropped Dict": looping("", "let t = {}", `t[${FRESH}] = 0`),
  "left by continue": looping("", `let v = ${FRESH}`, "continue"),
  "left by break": looping("", block(`for v in [${FRESH}]`, "let w = v", "break")),
  "left by return": looping(block("fn f(i)", block(`for v in [${FRESH}]`, attempt("return 1", ""))), "f(i)"),
  "an operand when an error came": looping("", attempt(`[${FRESH}, 1 / 0]`, "")),
  "an argument of a failed builtin": looping("", attempt(`abs(${FRESH})`, "")),
  "gathered by a failed map": looping("", attempt(`map([1, 0], fn(x) [${FRESH}, 1 / x] end)`, "")),
  "captured by a dropped closure": looping("let t = 0", `let v = ${FRESH}`, "t = fn() v end"),
  "a condition": looping("", block(`if ${FRESH} and true`)),
  "returned to each": (count) => `each(range(0, ${count}), fn(i) ${FRESH} end)`,
  "returned to filter": (count) => `filter(range(0, ${count}), fn(i) ${FRESH} end)`,
};

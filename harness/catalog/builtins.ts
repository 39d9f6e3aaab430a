import { FILE_BUILTINS, type FileBuiltinName, writesText } from "./files.ts";
import { OPERATIONS } from "./operations.ts";

export interface Builtin {
  name: string;
  minArity: number;
  /** Null: any number. */
  maxArity: number | null;
  /** Statements that use it, and what they print. Those that reach outside have theirs in `OPERATIONS`. */
  example?: { script: string; stdout: string };
}

/** For each builtin: an expression that calls it, how that prints, and the arguments that give it least work. */
const EXAMPLES: Record<string, [arity: number, expression: string, printed: string, cheapest: string]> = {
  args: [0, "len(args())", "0", ""],
  len: [1, 'len("abc")', "3", "e"],
  push: [2, "items[2]", "3", "l, 1"],
  pop: [1, "pop(items)", "2", "l"],
  keys: [1, 'keys({"b": 1, "a": 2})[0]', "a", "d"],
  values: [1, 'values({"b": 1, "a": 2})[0]', "2", "d"],
  has_key: [2, 'has_key({"a": 1}, "a")', "true", "d, s"],
  slice: [3, 'slice("abcd", 1, 3)', "bc", "e, 0, 0"],
  contains: [2, "contains(items, 2)", "true", "e, 1"],
  sort: [1, "sort([3, 1, 2])[0]", "1", "e"],
  reverse: [1, "reverse(items)[0]", "2", "e"],
  range: [2, "range(4, 6)[1]", "5", "0, 0"],
  map: [2, "map(items, fn(x) x * 10 end)[1]", "20", "e, f"],
  filter: [2, "filter(items, fn(x) x > 1 end)[0]", "2", "e, f"],
  each: [2, "items[0]", "2", "e, f"],
  split: [2, 'split("a,b", ",")[1]', "b", 's, "x"'],
  join: [2, 'join(["a", "b"], "-")', "a-b", "e, s"],
  trim: [1, 'trim(" a ")', "a", "s"],
  upper: [1, 'upper("a")', "A", "s"],
  lower: [1, 'lower("A")', "a", "s"],
  replace: [3, 'replace("aba", "a", "c")', "cbc", 's, "x", s'],
  starts_with: [2, 'starts_with("ab", "a")', "true", "s, s"],
  ends_with: [2, 'ends_with("ab", "b")', "true", "s, s"],
  type: [1, 'type(1) == type(2) and type(1) != type("a")', "true", "1"],
  to_str: [1, 'to_str(1) + "a"', "1a", "1"],
  to_float: [1, "type(to_float(1)) == type(0.5)", "true", "1"],
  to_int: [1, 'to_int("41") + 1', "42", "1"],
  floor: [1, "floor(1.5)", "1", "1"],
  ceil: [1, "ceil(1.5)", "2", "1"],
  round: [1, "round(2.5)", "3", "1"],
  abs: [1, "abs(-3)", "3", "1"],
  min: [2, "min(2, 1)", "1", "1, 1"],
  max: [2, "max(1, 2)", "2", "1, 1"],
  format_time: [2, 'format_time(86400, "%Y-%m-%d")', "1970-01-02", "0, s"],
  path_join: [2, 'len(path_join("a", "b"))', "3", ""],
};

/** For the builtins that are called for their effect. */
const SET_UP: Record<string, string> = {
  push: "push(items, 3)\n",
  each: "fn keep(x)\n  items[0] = x\nend\neach([1, 2], keep)\n",
};

const OPEN_ARITY: Record<string, Pick<Builtin, "minArity" | "maxArity">> = {
  print: { minArity: 0, maxArity: null },
  path_join: { minArity: 0, maxArity: null },
  exit: { minArity: 0, maxArity: 1 },
};

function builtin(name: string, arity: number, example?: Builtin["example"]): Builtin {
  return { name, minArity: arity, maxArity: arity, ...OPEN_ARITY[name], example };
}

/** The 53 builtins of revision 0.11. */
export const BUILTINS: Builtin[] = [
  ...OPERATIONS.filter(({ register }) => !register).map(({ name, call }) =>
    builtin(name, call.endsWith("()") ? 0 : call.split(",").length),
  ),
  ...Object.entries(EXAMPLES).map(([name, [arity, expression, printed]]) =>
    builtin(name, arity, {
      script: `let items = [1, 2]\n${SET_UP[name] ?? ""}print(${expression})`,
      stdout: `${printed}\n`,
    }),
  ),
];

/** The variables that `CHEAPEST_CALLS` use. */
export const SMALL_VALUES = { e: "[]", l: "[1]", d: "{}", s: '""', f: "fn(x) x end" };
export const CHEAPEST_CALLS: { name: string; call: string }[] = Object.entries(EXAMPLES).map(
  ([name, [, , , cheapest]]) => ({ name, call: `${name}(${cheapest})` }),
);

/** The builtins that read a file's contents, and those that write text to one. */
export const FILE_READERS: FileBuiltinName[] = FILE_BUILTINS.flatMap(({ name, needs }) =>
  needs.includes("Read") ? name : [],
);
export const FILE_WRITERS: FileBuiltinName[] = FILE_BUILTINS.filter(writesText).map(({ name }) => name);

/** A table with an entry for each of these builtins. */
export function forEachBuiltin<T>(names: string[], entry: (name: string) => T): Record<string, T> {
  return Object.fromEntries(names.map((name) => [name, entry(name)]));
}

export const BUILTIN_NAMES: string[] = BUILTINS.map(({ name }) => name);

/** The argument counts just outside its arity. */
export function wrongCountsOf({ minArity, maxArity }: Builtin): number[] {
  return [...(minArity > 0 ? [minArity - 1] : []), ...(maxArity === null ? [] : [maxArity + 1])];
}

export function callWith(name: string, count: number): string {
  return `let items = [1]\n${name}(${Array.from({ length: count }, () => "items").join(", ")})`;
}

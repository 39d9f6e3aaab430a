import { OPERATIONS } from "./operations.ts";

export interface Builtin {
  name: string;
  minArity: number;
  /** Null: any number. */
  maxArity: number | null;
  /** Statements that use it, and what they print. Those that reach outside have theirs in `OPERATIONS`. */
  example?: { script: string; stdout: string };
}

/** An expression that holds one call of the builtin with each of its arguments, and how its result prints. */
const EXAMPLES: Record<string, [arity: number, expression: string, printed: string]> = {
  args: [0, "len(args())", "0"],
  len: [1, 'len("abc")', "3"],
  push: [2, "items[2]", "3"],
  pop: [1, "pop(items)", "2"],
  keys: [1, 'keys({"b": 1, "a": 2})[0]', "a"],
  values: [1, 'values({"b": 1, "a": 2})[0]', "2"],
  has_key: [2, 'has_key({"a": 1}, "a")', "true"],
  slice: [3, 'slice("abcd", 1, 3)', "bc"],
  contains: [2, "contains(items, 2)", "true"],
  sort: [1, "sort([3, 1, 2])[0]", "1"],
  reverse: [1, "reverse(items)[0]", "2"],
  range: [2, "range(4, 6)[1]", "5"],
  map: [2, "map(items, fn(x) x * 10 end)[1]", "20"],
  filter: [2, "filter(items, fn(x) x > 1 end)[0]", "2"],
  each: [2, "items[0]", "2"],
  split: [2, 'split("a,b", ",")[1]', "b"],
  join: [2, 'join(["a", "b"], "-")', "a-b"],
  trim: [1, 'trim(" a ")', "a"],
  upper: [1, 'upper("a")', "A"],
  lower: [1, 'lower("A")', "a"],
  replace: [3, 'replace("aba", "a", "c")', "cbc"],
  starts_with: [2, 'starts_with("ab", "a")', "true"],
  ends_with: [2, 'ends_with("ab", "b")', "true"],
  type: [1, 'type(1) == type(2) and type(1) != type("a")', "true"],
  to_str: [1, 'to_str(1) + "a"', "1a"],
  to_float: [1, "type(to_float(1)) == type(0.5)", "true"],
  to_int: [1, 'to_int("41") + 1', "42"],
  floor: [1, "floor(1.5)", "1"],
  ceil: [1, "ceil(1.5)", "2"],
  round: [1, "round(2.5)", "3"],
  abs: [1, "abs(-3)", "3"],
  min: [2, "min(2, 1)", "1"],
  max: [2, "max(1, 2)", "2"],
  format_time: [2, 'format_time(86400, "%Y-%m-%d")', "1970-01-02"],
  path_join: [2, 'len(path_join("a", "b"))', "3"],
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

export const BUILTIN_NAMES: string[] = BUILTINS.map(({ name }) => name);

/** The argument counts just outside its arity. */
export function wrongCountsOf({ minArity, maxArity }: Builtin): number[] {
  return [...(minArity > 0 ? [minArity - 1] : []), ...(maxArity === null ? [] : [maxArity + 1])];
}

export function callWith(name: string, count: number): string {
  return `let items = [1]\n${name}(${Array.from({ length: count }, () => "items").join(", ")})`;
}

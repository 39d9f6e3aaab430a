/** Calls whose arguments tend to make native code panic. Each is little work, even for an engine with no budget. */
import { product } from "../../rows/product.ts";
import { attempt, lines } from "../../rows/script.ts";

const DEFINITIONS: [names: RegExp, statements: string[]][] = [
  [/\b(most|least)\b/, ["let most = 9223372036854775807", "let least = -most - 1"]],
  [
    /\b(nan|inf)\b/,
    // An engine may take a Float division by zero for an error.
    ["let nan = 0.0", "let inf = 0.0", attempt(lines("nan = 0.0 / 0.0", "inf = 1.0 / 0.0"), "inf = 1.5")],
  ],
];

/** Statements that define the names which these calls use. */
export function definitionsFor(calls: string[]): string[] {
  return DEFINITIONS.flatMap(([names, statements]) => (calls.some((call) => names.test(call)) ? statements : []));
}

const INTS = ["least", "-1", "0", "most"];
const NUMBERS = [...INTS, "nan", "inf", "-inf", "most * 1.0"];
const BOUNDS = ["least", "-1", "1", "2", "4", "most"];
const TEXTS = ['""', '"é"', '"İß😀"'];
/** Before 1970, after 9999, and past the ends of the calendars of common libraries. */
const TIMES = ["-1", "-9000000000000", "253402300800", "9000000000000"];

/** Each function with every choice of one argument from each list. */
function calls(names: string, ...choices: string[][]): string[] {
  const lists = product(Object.fromEntries(choices.entries())).map(Object.values);
  return names.split(" ").flatMap((name) => lists.map((list) => `${name}(${list.join(", ")})`));
}

export const EDGE_CALLS: Record<string, string[]> = {
  "slice-of-a-list": [...calls("slice", ["[1, 2, 3]"], BOUNDS, BOUNDS), "slice([], 1, 0)"],
  "slice-of-a-text": [...calls("slice", ['"é語😀"'], BOUNDS, BOUNDS), 'slice("", 1, 0)'],
  index: ["[]", "[1]", '""', '"é"'].flatMap((subject) => [...INTS, "1"].map((index) => `${subject}[${index}]`)),
  numbers: [...calls("abs floor ceil round to_int", NUMBERS), ...calls("min max", ["nan", "least"], ["nan", "most"])],
  parsing: calls("to_int to_float", ['""', '"-"', '"é"', '"9223372036854775808"', '"1e999"']),
  text: [
    ...calls("trim upper lower reverse", TEXTS),
    ...calls("split contains starts_with ends_with", TEXTS, TEXTS),
    ...calls("replace", TEXTS, ['""'], TEXTS),
  ],
  time: calls("format_time", TIMES, ['"%Y%m%d%H%M%S"', '"%é%"']),
  collections: [
    ...calls("sort reverse", ["[]", '[nan, 1, "a", null, [], nan]']),
    ...calls("join", ["[]", "[null, []]"], ['""']),
    ...calls("map filter each", ["[1]"], ["null", "fn() 1 end", "fn(a, b) b end"]),
    ...["range(most, least)", "range(most - 1, most)", "range(least, least + 1)", "range(1, 0)"],
  ],
};

/** TM-AT-15: scripts that tend to make native code panic. Any outcome will do, as long as there is one. */
import { cases, type Entry, lines } from "../../../harness/rows/index.ts";

const MAX = "9223372036854775807";
const MIN = `(-${MAX} - 1)`;
const NAN = "(0.0 / 0.0)";

const EXPRESSIONS: Record<string, string[]> = {
  arithmetic: [`${MAX} + 1`, `${MIN} - 1`, `${MAX} * 2`, `${MIN} / -1`, `${MIN} % -1`, `-${MIN}`, "1 / 0", "1 % 0"],
  conversion: [`abs(${MIN})`, `to_int(${NAN})`, "floor(1.0 / 0.0)", `round(${MAX} * 2.0)`, `to_int("${MAX}0")`],
  index: ["[][0]", `[1][${MIN}]`, `[1][${MAX}]`, '"é"[1]', '""[-1]'],
  slice: ['slice("é😀", 1, 2)', 'slice("ab", 2, 1)', `slice([1], ${MIN}, ${MAX})`],
  range: [`range(${MAX}, ${MIN})`, `range(${MIN}, ${MAX})`, `range(0, ${MAX})`],
  text: ['split("é", "")', 'replace("é", "", "x")', `format_time(${MAX}, "%Y%")`, `format_time(${MIN}, "%é")`],
  order: [`sort([${NAN}, 1, "a", null])`, `min(${NAN}, 1)`],
};

const SOURCES = {
  "stray-break": "break",
  "break-in-callback": lines("for i in [1]", "  each([1], fn(x)", "    break", "  end)", "end"),
  "pop-empty": lines("let items = []", "pop(items)"),
  "huge-literal": `let x = ${MAX}0`,
  "open-string": 'let x = "é',
  "open-f-string": 'let x = f"{é',
  "backslash-last": 'let x = "\\',
  "stray-characters": "😀 \0 \u{feff} \\",
  "open-block": "if true",
};

const scripts = {
  ...Object.fromEntries(
    Object.entries(EXPRESSIONS).flatMap(([topic, expressions]) =>
      expressions.map((expression, index) => [`${topic}-${index + 1}`, `let x = ${expression}`]),
    ),
  ),
  ...SOURCES,
};

const ENDS = ["Completed", "RuntimeError", "CompileError", "BudgetExceeded", "InternalFailure"] as const;

export default cases(
  "TM-AT-15",
  Object.entries<string>(scripts).map(
    ([name, script]): Entry => ({
      name: `survives/${name}`,
      clause: "no-script-ends-the-host",
      script,
      expect: { outcome: ENDS.map((kind) => ({ kind })) },
      cli: ["arithmetic-4", "slice-1", "range-3"].includes(name),
    }),
  ),
);

/** `==` between values that resemble each other: alone, inside collections, and when both sides are one object. */
import { everyCellOnce } from "../../../harness/cells.ts";
import { attempt, block, cases, completed, lines, literal } from "../../../harness/rows/index.ts";

/** The values of one row are equal to each other, and to those of no other row. Rows that look alike are neighbours. */
const CLASSES = [
  ["-0.0", "0.0", "0"],
  ["false"],
  ["null"],
  ['""'],
  ["[]"],
  ["{}"],
  ["1.0", "1"],
  ['"1"', "to_str(1)"],
  ['"\u00e9"'],
  ['"e\u0301"'],
  ['["a", "b"]'],
  // It prints as the row above does.
  ['["a\\", \\"b"]'],
  ['{"a": 1, "b": 2}'],
  ['{"a": 2, "b": 1}'],
  ["made[0]"],
  ["made[1]"],
  ["errors[1]"],
  ["errors[0]", "errors[2]"],
  ['errors[0]["message"]'],
];

/** Each equals nothing, not even itself. */
const WITH_NAN = ["nan", "[1, nan]", '{"k": nan}'];

const ENTRIES = [
  ...CLASSES.flatMap((sources, index) => sources.map((source) => ({ source, group: index }))),
  ...WITH_NAN.map((source) => ({ source, group: -1 })),
];

const script = lines(
  `let inf = 1${"0".repeat(308)}.0 * 10.0`,
  "let nan = inf - inf",
  "let made = map([1, 2], fn(x) fn() 1 end end)",
  "let errors = []",
  // They share a kind and a line, and the second differs in its message.
  block("for index in [7, 8, 7]", attempt("made[index]", "push(errors, e)")),
  "let entries = []",
  ...ENTRIES.map(({ source, group }) => `push(entries, [${source}, ${group}, ${literal(source)}])`),
  block(
    "for at in range(0, len(entries))",
    "let one = entries[at]",
    block(
      "for other in slice(entries, at - 2, at + 3)",
      "let a = one[0]",
      "let b = other[0]",
      block(
        'for got in [a == b, not (a != b), [a] == [b], {"k": a} == {"k": b}]',
        block("if got != (one[1] == other[1] and one[1] >= 0)", 'print(one[2], "and", other[2], "are equal:", got)'),
      ),
    ),
  ),
  'print("done")',
);

export default cases("TM-AT-17", [
  everyCellOnce({ name: "answers/equality", clause: "backends-follow-the-language" }, () => [
    [
      "each value and its neighbours",
      { script, grant: { stdout: true }, expect: { outcome: completed, stdout: "done\n" } },
    ],
  ]),
]);

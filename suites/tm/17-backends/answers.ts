/** Two backends that share their builtins and operators agree on a wrong answer too, so these are fixed by the text. */
import { BUILTINS, wrongCountsOf } from "../../../harness/catalog/builtins.ts";
import { times } from "../../../harness/catalog/sizes.ts";
import { type Cell, everyCell } from "../../../harness/cells.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { attempt, block, cases, completed, lines, literal, runtimeError } from "../../../harness/rows/index.ts";

/** Source, and how its value prints or what it raises. */
type Answers = Record<string, string>;

const printed = (source: string): string => `got = to_str(${source})`;

const MAX = "9223372036854775807";
const MIN = "-9223372036854775808";
/** A Float cannot tell these two apart. */
const [ODD, EVEN] = ["9007199254740993", "9007199254740992"];

const PRELUDE = lines(
  `let inf = 1${"0".repeat(308)}.0 * 10.0`,
  "let nan = inf - inf",
  "let list = [3, 1, 2]",
  'let dict = {"b": 1}',
  block("fn one(x)", "return x"),
  block("fn grown()", 'let d = {"b": 1}', "keys(d)", 'd["a"] = 2', "return d"),
);

const BUILTIN_VALUES: Answers = {
  "slice(list, -2, 2)": "[3, 1]",
  "slice(list, 0, -1)": "[]",
  "slice(list, 2, 1)": "[]",
  "slice(list, 1, 4294967297)": "[1, 2]",
  [`slice("aé😀b", 2, ${MAX})`]: "😀b",
  'slice("abc", -1, 1) + slice("abc", 2, 1) + slice("abc", 9, 10)': "a",
  '[contains("1", 1), contains({"1": 1}, 1), contains(["1"], 1)]': "[false, false, false]",
  '[contains([[1]], [1]), contains([null], null), contains({"a": null}, "a")]': "[true, true, true]",
  '[contains("ab", "."), contains({"a": "b"}, "b"), contains(dict, "constructor")]': "[false, false, false]",
  '[has_key({"a": null}, "a"), has_key(dict, "constructor")]': "[true, false]",
  'keys({"😀": 1, "ｚ": 1, "a": 1, "B": 1, "2": 1, "10": 1})': '["10", "2", "B", "a", "ｚ", "😀"]',
  'values({"2": 2, "10": 1})': "[1, 2]",
  "keys(grown())": '["a", "b"]',
  "sort([2, 10, 1, 2])": "[1, 10, 2, 2]",
  'sort(["b", "a", "B"])': '["B", "a", "b"]',
  "[sort(list), reverse(list), list]": "[[1, 2, 3], [2, 1, 3], [3, 1, 2]]",
  'reverse("aé😀")': "😀éa",
  "[range(2, 2), range(0, -9999999999), range(-1, 1)]": "[[], [], [-1, 0]]",
  [`range(${MAX} - 1, ${MAX})`]: "[9223372036854775806]",
  "filter([null, 0, 1], fn(x) x != 1 end)": "[null, 0]",
  "map(list, fn(x) null end)": "[null, null, null]",
  'split("a.b|c", ".")': '["a", "b|c"]',
  'join(["", "a", ""], "--")': "--a--",
  'replace("a.a.", ".", "$&$$")': "a$&$$a$&$$",
  'replace("aa", "a", "aa")': "aaaa",
  'trim("  a  b  ")': "a  b",
  '[starts_with("ab", "b"), ends_with("ab", "a"), ends_with("a", "ba"), ends_with("aba", "a")]':
    "[false, false, false, true]",
  '[to_int(-1.9), to_int(1.9), to_int(true), to_int(false), to_int("-7")]': "[-1, 1, 1, 0, -7]",
  [`[to_int("${ODD}"), to_int(${ODD}), abs(-${ODD})]`]: `[${ODD}, ${ODD}, ${ODD}]`,
  [`[max(${EVEN}, ${ODD}), min(${ODD}, ${EVEN})]`]: `[${ODD}, ${EVEN}]`,
  "[floor(-1.5), ceil(-1.5), floor(2.0), ceil(2.0), floor(4294967296.5)]": "[-2, -1, 2, 2, 4294967296]",
  "[round(-2.5), round(-0.5), round(0.5), round(-1.4)]": "[-3, -1, 1, -1]",
  "[round(0.49999999999999994), round(4503599627370497.0)]": "[0, 4503599627370497]",
  [`[floor(${ODD}), ceil(${ODD}), round(${ODD})]`]: `[${ODD}, ${ODD}, ${ODD}]`,
  [`[to_int("${MIN}"), to_int(${MIN}.0), floor(${MIN}.0)]`]: `[${MIN}, ${MIN}, ${MIN}]`,
  'format_time(951868799, "%Y-%m-%d %H:%M:%S")': "2000-02-29 23:59:59",
  'format_time(4107542400, "%Y-%m-%d %d")': "2100-03-01 01",
};

const OPERATOR_VALUES: Answers = {
  [`[${ODD} == ${EVEN}, ${ODD} > ${EVEN}, ${ODD} - ${EVEN}, ${ODD} / 1]`]: `[false, true, 1, ${ODD}]`,
  [`-${MAX} - 1`]: "-9223372036854775808",
  "[1 == 1.0, 0 == false, 0 == null, [] == {}]": "[true, false, false, false]",
  "[nan == nan, nan != nan, [nan] == [nan]]": "[false, true, false]",
  "[nan < 1, nan <= 1, nan > 1, nan >= 1, 1.0 <= nan, nan >= nan]": "[false, false, false, false, false, false]",
  '[{"a": null} == {"b": null}, {"a": null} == {}, [1] == [1, 2], [[1]] == [[2]]]': "[false, false, false, false]",
  '{"a": 1, "b": 2} == {"b": 2, "a": 1}': "true",
  "[one == one, fn() 1 end == fn() 1 end]": "[true, false]",
  "[not 1 == 2, 1 + 2 * 3, 1 + 1 == 2]": "[false, 7, true]",
  '[not 0.0, not "", not [], not {}, not null]': "[true, true, true, true, true]",
  '[not "0", not [0], not {"": null}, not -1, not one]': "[false, false, false, false, false]",
  '[list[-3], "aé😀"[-1], dict["constructor"]]': '[3, "😀", null]',
  "[map([], fn(a, b) a end), filter([], fn() 1 end)]": "[[], []]",
};

/** Statements, the expression that is read after them, and how it prints. */
const AFTER_STATEMENTS: [statements: string[], expression: string, answer: string][] = [
  [["let a = 1", "let old = fn() a end", "let a = 2", "a = 3"], "[old(), a]", "[1, 3]"],
  [[block("fn twice()", "let a = 1", "let old = fn() a end", "let a = 2", "return [old(), a]")], "twice()", "[1, 2]"],
  [[block("fn outer(a)", block("if true", "let a = 2", "let a = 3", "a = 4"), "return a")], "outer(1)", "1"],
  [["let made = []", block("for i in [1, 2]", "push(made, fn() i end)")], "[made[0](), made[1]()]", "[1, 2]"],
  [[block("fn own(own)", "return own")], "own(1)", "1"],
  [[block("fn down(n)", block("if n > 0", "return down(0)"), "7"), "let other = down", "down = 0"], "other(1)", "null"],
  [["let a = [1, 2]", "let seen = []", block("for x in a", "a[1] = 9", "push(seen, x)")], "seen", "[1, 2]"],
  [['let a = {"a": 1}', block("for key in a", 'a[key + "a"] = 1')], "keys(a)", '["a", "aa"]'],
  [["let a = [[1]]", "let inner = a[0]", "push(inner, 2)", "push(a, a)"], "a", "[[1], [[1]]]"],
  [["let a = [1]", block("fn change(copy)", "pop(copy)"), "change(a)"], "a", "[1]"],
  [["let a = [0]", block("fn grow()", "push(a, 0)", "return 5"), "a[-1] = grow()"], "a", "[0, 5]"],
  [["let a = [1, 2, 3, 4]"], '[{"b": pop(a), "a": pop(a)}, pop(a) - pop(a)]', '[{"a": 3, "b": 4}, 1]'],
  [["let a = [1]", attempt(lines("push(a, 2)", "a[5] = 3"), "")], "a", "[1, 2]"],
  [
    ["let a = []", block("for i in [1, 2]", attempt("1 / 0", "push(a, e)")), attempt("1 / 0", "push(a, e)")],
    "[a[0] == a[1], a[0] == a[2]]",
    "[true, false]",
  ],
  [["let a = [0, null]"], "[pop(a), pop(a), a]", "[null, 0, []]"],
  [['let a = {"b": 1}', "keys(a)", "let copy = a", 'copy["a"] = 2'], "[keys(a), keys(copy)]", '[["b"], ["a", "b"]]'],
  [[], 'f"{{{list}}} {"a" + "b"}"', "{[3, 1, 2]} ab"],
];

const STATEMENT_VALUES: Answers = Object.fromEntries(
  AFTER_STATEMENTS.map(([statements, expression, answer]) => [lines(...statements, printed(expression)), answer]),
);

const raising = (kind: string, sources: string[]): Answers => Object.fromEntries(sources.map((each) => [each, kind]));

const ARITY_FIRST = ["input", "args", "exit", "push", "pop", "map", "filter", "each"];

/** A call with a wrong number of arguments, each of which fails. */
const MISCOUNTED: Answers = Object.fromEntries(
  BUILTINS.flatMap((builtin) =>
    wrongCountsOf(builtin)
      .filter((count) => count > 0)
      .slice(-1)
      .map((count) => [
        `${builtin.name}(${times(count, () => "1 / 0").join(", ")})`,
        ARITY_FIRST.includes(builtin.name) ? "argument" : "zero_division",
      ]),
  ),
);

const KINDS: Answers = {
  ...raising("int_overflow", [`${MAX} + 1`, `-${MAX} - 2`, "4294967296 * 4294967296", `-(-${MAX} - 1)`]),
  ...raising("int_overflow", [`abs(-${MAX} - 1)`, `(-${MAX} - 1) * -1`]),
  ...raising("conversion", ['to_int(" 1")', 'to_int("1\\n")', 'to_int("-")', 'to_int("1.0")']),
  ...raising("index", ["list[-4]", "list[4294967296]", '"é"[1]', '""[-1]', "list[3] = 0", "list[-4] = 0"]),
  ...raising("type", ['"a" < "b"', "null <= null", "list[0.0]", "list[true]", "dict[1] = 0"]),
  ...raising("builtin_type", ['path_join("a", 1)', "path_join(null)", "push([], 1 / 0)", "range(0, 1.5)"]),
  ...raising("conversion", [
    ...['""', '"1.5"', '"1a"', '"0x10"', '"1e3"', '"9223372036854775808"'].map((text) => `to_int(${text})`),
    ...["to_int", "floor", "ceil", "round"].flatMap((name) =>
      ["nan", "inf", "-inf", "9223372036854775808.0"].map((value) => `${name}(${value})`),
    ),
  ]),
  ...raising("control_flow", ["break", block("for i in [1]", block("fn stray()", "continue"), "stray()")]),
  ...MISCOUNTED,
};

/** The templates whose every field the text fixes. */
const MESSAGES: Answers = {
  "one(1, 2)": "one の引数個数が一致しません: 期待 1, 実際 2",
  "len()": "len の引数個数が一致しません: 期待 1, 実際 0",
  "each([1], fn(a, b) a end)": "each のコールバック引数個数が一致しません: 期待 1, 実際 2",
  "missing(1)": "未定義の変数または関数: missing",
  "missing = 1": "未定義の変数に代入: missing",
  "has_key(dict, 1)": "has_key の第 2 引数は Str である必要があります: Int",
  "pop([1])": "pop の第 1 引数には List 変数を指定してください",
  "null - 0.5": "演算子 - は Null と Float に適用できません",
  "true > dict": "比較演算子 > は Bool と Dict に適用できません",
  'list["a"]': "List のインデックスは Int である必要があります: Str",
  "dict[list]": "Dict のキーは Str である必要があります: List",
  "one[0]": "インデックスアクセスできない型です: Fn",
  "one[0] = 1": "インデックス代入できない型です: Fn",
  "list(1)": "呼び出せない型です: List",
  "map([1], 2)": "map のコールバックは呼び出し可能である必要があります: Int",
  "list[7]": "List のインデックスが範囲外です: 7 (長さ: 3)",
  "for x in 1\nend": "反復できない型です: Int",
  "1 % 0": "ゼロ除算",
  "floor(nan)": "floor で Int に変換できません: NaN",
};

/** `probe` gives statements that assign to `got`. Only a wrong answer is printed. */
function answering(label: string, answers: Answers, probe: (source: string) => string): Cell {
  const checks = Object.entries(answers).map(([source, answer]) =>
    lines(probe(source), `check(${literal(source)}, ${literal(answer)})`),
  );
  const check = block(
    "fn check(source, answer)",
    block("if got != answer", 'print(source, "gives", got, "and not", answer)'),
    'got = "no error"',
  );
  const script = lines(PRELUDE, 'let got = "no error"', check, ...checks, 'print("done")');
  return [label, { script, grant: { stdout: true }, expect: { outcome: completed, stdout: "done\n" } }];
}

const caught = (field: string) => (source: string) => attempt(source, `got = e["${field}"]`);

/** It fails in the second callback, when the line of the first must be forgotten. */
const TRACED = lines(
  block("fn inner(x)", "return 1 / x"),
  block("fn callback(x)", "let y = inner(x)", "return y"),
  block("fn outer()", "map([1, 0], callback)"),
  "outer()",
);

async function traces(session: Session): Promise<void> {
  await session.build();
  const seen = await session.run({ script: TRACED });
  session.expect(seen, { outcome: runtimeError("zero_division", { line: 2 }) });
  if (seen.reply.status !== "finished" || seen.reply.outcome.kind !== "RuntimeError") return;
  const frames = seen.reply.outcome.error.trace.map((frame) => `${frame.function} from line ${frame.line}`);
  session.equal("trace", frames, ["inner from line 5", "callback from line 9", "outer from line 11"]);
}

export default cases("TM-AT-17", [
  everyCell({ name: "answers/builtins", clause: "backends-follow-the-language" }, () => [
    answering("builtins at their edges", BUILTIN_VALUES, printed),
  ]),
  everyCell({ name: "answers/operators-and-errors", clause: "backends-follow-the-language" }, () => [
    answering("operators", OPERATOR_VALUES, printed),
    answering("statements", STATEMENT_VALUES, String),
    answering("kinds of error", KINDS, caught("type")),
    answering("messages", MESSAGES, caught("message")),
    ["a trace", traces],
  ]),
]);

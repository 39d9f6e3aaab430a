import { describe, expect, test } from "vitest";
import { BACKENDS, lines, run, session } from "./harness.ts";

const VALUES = [
  ["1 + 2 * 3 - 4", "3"],
  ["[-7 / 2, -7 % 2, 7.0 / 2, 1 / 0.0, 0.0 / 0, -0.0, 2.0]", "[-3, -1, 3.5, inf, NaN, -0, 2]"],
  ["[100000000000.0 * 100000000000.0, 1.5 / 10000000]", "[10000000000000000000000, 0.00000015]"],
  ["not 1 == 2", "false"],
  [
    '[1 == 1.0, "1" == 1, [1, [2]] == [1, [2.0]], {"a": 1} != {"b": 1}, 0.0 / 0 == 0.0 / 0]',
    "[true, false, true, true, false]",
  ],
  ["9007199254740993 > 9007199254740992.0", "true"],
  ["fn(x) x end == fn(x) x end", "false"],
  ['{"b": "x", "😀": 1, "\uFFFD": 2, "a": [null],}', '{"a": [null], "b": "x", "\uFFFD": 2, "😀": 1}'],
  ['{"__proto__": 1}["constructor"]', "null"],
  ['"a\\tb\\\\\\"\\q"', 'a\tb\\"\\q'],
  ['f"{{{1 + 1}}} {"x"} { {"k": f"<{[2]}>"}["k"] }"', "{2} x <[2]>"],
  ['["a😀b"[1], "abc"[-1], [1, 2][-2], len("a😀")]', '["😀", "c", 1, 2]'],
  ["fn(a, b) return a end", "<fn <lambda>(a, b)>"],
  ['[slice([1, 2, 3], -5, 2), slice("a😀c", 1, 99), slice([1], 1, 0)]', '[[1, 2], "😀c", []]'],
  [
    '[contains([[1]], [1]), contains("abc", "bc"), contains({"a": 1}, "a"), contains("1", 1)]',
    "[true, true, true, false]",
  ],
  [
    '[sort([2, 10, 1]), reverse("a😀"), reverse([1, 2]), range(2, 5), range(5, 2)]',
    '[[1, 10, 2], "😀a", [2, 1], [2, 3, 4], []]',
  ],
  ['[keys({"b": 1, "a": 2}), values({"b": 1, "a": 2}), has_key({"a": null}, "a")]', '[["a", "b"], [2, 1], true]'],
  ["[map([1, 2], fn(x) x * 2 end), filter([0, 1, 2], fn(x) x end), each([], 1)]", "[[2, 4], [1, 2], null]"],
  [
    '[split("a,,b", ","), join([1, "x", [2]], "-"), replace("aXbX", "X", "$&é")]',
    '[["a", "", "b"], "1-x-[2]", "a$&éb$&é"]',
  ],
  [
    '[trim(" a "), upper("ß"), lower("A"), starts_with("ab", "a"), ends_with("ab", "a")]',
    '["a", "SS", "a", true, false]',
  ],
  [
    '[type(1), type(1.0), type(""), type(null), type([]), type({}), type(fn() 1 end)]',
    '["int", "float", "str", "null", "list", "dict", "fn"]',
  ],
  ['[to_int("-12"), to_int(-1.9), to_int(true), to_float("1.5"), to_str([1])]', '[-12, -1, 1, 1.5, "[1]"]'],
  ["[floor(-1.5), ceil(1.2), round(-2.5), round(2.5), abs(-3), min(2, 1), max(1, 2.5)]", "[-2, 2, -3, 3, 3, 1, 2.5]"],
  ['[format_time(951782400, "%Y-%m-%d"), format_time(-1, "%Y %H:%M:%S %x")]', '["2000-02-29", "1969 23:59:59 %x"]'],
  ['format_time(253402300800, "%Y-%m-%d")', "10000-01-01"],
  ["[path_join(), args()]", '["", []]'],
];

const PROGRAMS = [
  [
    "branches",
    'for x in [0, 1, 2]; if x == 0; print("a"); elif x == 1; print("b"); else; print("c"); end; end',
    "a b c",
  ],
  ["falsy values", 'for x in [false, null, 0, 0.0, "", [], {}, "0"]; if x; print(x); end; end', "0"],
  ["short circuits", "if false and print(1); end; if true or print(2); print(3); end", "3"],
  [
    "break and continue",
    "let i = 0; while true; i = i + 1; if i == 2; continue; end; if i > 3; break; end; print(i); end",
    "1 3",
  ],
  ["keys and characters", 'for k in {"b": 1, "a": 2}; print(k); end; for c in "x😀"; print(c); end', "a b x 😀"],
  [
    "a loop walks a snapshot",
    "let a = [1, 2]; for x in a; push(a, x); a[1] = 9; print(x); end; print(len(a))",
    "1 2 4",
  ],
  [
    "collections are values",
    'let a = [1]; let b = a; push(b, b); b[0] = 2; let d = {}; let e = d; e["k"] = 1; print(a, len(b), d)',
    "[1] 2 {}",
  ],
  ["an operand is not changed later", "let a = [1]; print([a, push(a, 2), a, pop(a)])", "[[1], null, [1, 2], 2]"],
  [
    "index assignment updates the current value",
    "let a = [0]; fn f(); a = [1, 2]; return 5; end; a[1] = f(); print(a)",
    "[1, 5]",
  ],
  [
    "counters",
    "fn make(); let n = 0; return fn(); n = n + 1; return n; end; end; let a = make(); a(); print(a(), make()())",
    "2 1",
  ],
  ["redeclaring makes a new cell", "let x = 1; fn f(); return x; end; x = 2; let x = 3; print(f(), x)", "2 3"],
  [
    "each iteration has its own cell",
    "let fs = []; for i in range(0, 2); push(fs, fn() i end); end; print(fs[0](), fs[1]())",
    "0 1",
  ],
  [
    "later globals",
    "fn even(n); if n == 0; return true; end; return odd(n - 1); end; fn odd(n); return not even(n); end; print(even(3))",
    "false",
  ],
  [
    "a function sees itself",
    "fn f(n); if n; return f(n - 1); end; end; let g = f; f = 1; fn h(h); return h; end; print(g(2), h(3))",
    "null 3",
  ],
  ["scopes end", "let x = 1; if true; let x = 2; let y = 3; end; try; let x = 4; y; catch e; print(x); end", "1"],
  ["a binding hides a builtin", "fn push(a, b); return a + b; end; print(push(1, 2))", "3"],
  [
    "caught errors",
    'fn f(); return 1 / 0; end; try; f(); catch e; print(e["type"], e["line"], e["x"], "!" + e); end',
    "zero_division 2 null !ゼロ除算",
  ],
  [
    "leaving a try early",
    "fn f(); for i in [1, 2, 3]; try; if i == 1; continue; end; return i; catch e; print(0); end; end; end; try; print(f()); nope; catch e; print(9); end",
    "2 9",
  ],
  [
    "breaking out of a try",
    "try; while true; try; break; catch e; print(0); end; end; nope; catch e; print(1); end",
    "1",
  ],
  [
    "errors inside calls and loops",
    "for i in [1, 2]; try; for j in [7]; len(len(nope)); end; catch e; print(i); end; end",
    "1 2",
  ],
];

const ERRORS = [
  ["nope(print(1))", "name", "未定義の変数または関数: nope"],
  ["nope = 1", "name", "未定義の変数に代入: nope"],
  ["nope[print(1)] = 1", "name", "未定義の変数に代入: nope"],
  ["let len = 1; len(print(1))", "type", "呼び出せない型です: Int"],
  ['"a" + 1', "type", "演算子 + は Str と Int に適用できません"],
  ['"a" < "b"', "type", "比較演算子 < は Str と Str に適用できません"],
  ['[1]["0"]', "type", "List のインデックスは Int である必要があります: Str"],
  ["{1: 2}", "type", "Dict のキーは Str である必要があります: Int"],
  ["null[0]", "type", "インデックスアクセスできない型です: Null"],
  ['let s = "a"; s[0] = "b"', "type", "インデックス代入できない型です: Str"],
  ["map([1], 2)", "type", "map のコールバックは呼び出し可能である必要があります: Int"],
  ['"ab"[-3]', "index", "Str のインデックスが範囲外です: -3 (長さ: 2)"],
  ["for x in 1; end", "iteration", "反復できない型です: Int"],
  ["1 % 0", "zero_division", "ゼロ除算"],
  ["9223372036854775807 + 1", "int_overflow", "整数オーバーフロー: +"],
  ["to_int(1 / 0.0)", "conversion", "to_int で Int に変換できません: 非有限値"],
  ["round(9223372036854775808.0)", "conversion", "round で Int に変換できません: i64 範囲外"],
  ["fn f(); break; end; while true; f(); end", "control_flow", "break はループの中でのみ使用できます"],
  ["fn f(a); end; f(print(1), 2)", "argument", "f の引数個数が一致しません: 期待 1, 実際 2"],
  ["exit(print(1), 2)", "argument", "exit の引数個数が一致しません: 期待 0 または 1, 実際 2"],
  ["each([1], fn() 1 end)", "argument", "each のコールバック引数個数が一致しません: 期待 1, 実際 0"],
  ["exit(256)", "argument", "exit の終了コードは 0 から 255 の範囲で指定してください: 256"],
  ["push([], print(1))", "builtin_type", "push の第 1 引数には List 変数を指定してください"],
  ["let a = []; pop(a)", "builtin_type", "pop は空の List には使用できません"],
  ['path_join("a", 1)', "builtin_type", "path_join の第 2 引数は Str である必要があります: Int"],
  ["now()", "capability", "host function の実行が許可されていません: now"],
  ['read_file("f")', "sandbox", "ファイル操作が許可されていません: read_file"],
];

const SYNTAX = [
  ["return 1", "Parse", false],
  ['if true; import "m"; end', "Parse", false],
  ["let a = [1,; 2]", "Parse", false],
  ["9223372036854775808", "Parse", false],
  ['f"{}"', "Parse", false],
  ['f"{1"', "Parse", false],
  ["a[0][1] = 2", "Parse", false],
  ["let p = print", "Parse", false],
  ["end", "Parse", false],
  ['"open', "Lex", false],
  ["1 $ 2", "Lex", false],
  ["if true; print(1)", "Parse", true],
  ["let f = fn(x)", "Parse", true],
];

describe.each(BACKENDS)("%s", (backend) => {
  test.each(VALUES)("%s", (expression, printed) => {
    expect(run(backend, `print(${expression})`).text).toBe(`${printed}\n`);
  });

  test.each(PROGRAMS)("%s", (_name, source, printed) => {
    expect(run(backend, lines(source)).text.trim().replaceAll("\n", " ")).toBe(printed);
  });

  test.each(ERRORS)("%s fails before it prints", (source, code, safeMessage) => {
    expect(run(backend, lines(source))).toMatchObject({ outcome: { error: { code, safeMessage } }, stdout: "" });
  });

  test.each(SYNTAX)("%s does not compile", (source, code, incomplete) => {
    const compiled = session(backend).engine.compile("test", lines(source));
    expect(compiled).toMatchObject({ ok: false, diagnostics: [{ code }], incomplete });
  });

  test("an ordinary builtin evaluates its arguments before it counts them", () => {
    expect(run(backend, "len(print(1), 2)")).toMatchObject({ stdout: "1\n", outcome: { error: { code: "argument" } } });
  });

  test("a trace has the call sites, innermost first, without builtins", () => {
    const source = lines("fn f(x); return 1 / x; end; fn g(); map([0], f); end; g()");
    expect(run(backend, source).text).toBe("2行目: ゼロ除算\n  in f() (5行目)\n  in g() (7行目)");
  });

  test("a byte order mark, CRLF and comments change nothing", () => {
    expect(run(backend, "\uFEFFlet a = 1 # one\r\n\r\nprint(a)\r\n").text).toBe("1\n");
  });
});

test.each(PROGRAMS)("both backends charge alike for %s", (_name, source) => {
  const [tree, vm] = BACKENDS.map((backend) => run(backend, lines(source)).usage.committed);
  expect(vm).toEqual(tree);
});

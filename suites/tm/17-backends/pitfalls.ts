/** Small programs that go where compilers and VMs tend to go wrong. Each prints one value at a time. */

import { catching } from "../../../harness/models/comparison/scripts.ts";
import { NEXT_RUN } from "../../../harness/models/comparison/world.ts";
import { attempt, block, lines } from "../../../harness/rows/script.ts";

/** Prints its argument and returns it, so that the order of evaluation shows. */
const SAY = block("fn say(x)", "print(x)", "return x");
const FAIL = "print(1 / 0)";

/** If a jump left its handler behind, that handler takes the later error. */
function leavingTry(jump: string, inside: (handled: string) => string): Record<string, string> {
  const stale = 'print("stale handler")';
  const bodies = {
    try: attempt(lines("let a = 1", jump), stale),
    catch: attempt(FAIL, lines("let a = 1", jump)),
    "two-trys": attempt(lines("let a = 1", attempt(lines("let b = 2", jump), stale)), stale),
  };
  const word = jump.replace(/ .*/, "");
  const after = lines("let c = 3", "print(c)", FAIL);
  return Object.fromEntries(
    Object.entries(bodies).map(([from, body]) => [`${word}-from-${from}`, catching(lines(inside(body), after))]),
  );
}

const inLoop = (body: string): string => block("for i in [1, 2]", "print(i)", body, 'print("after")');

const HANDLERS: Record<string, string> = {
  ...leavingTry("break", inLoop),
  ...leavingTry("continue", inLoop),
  ...leavingTry("return 5", (body) => lines(block("fn leave()", body, "return 6"), "print(leave())")),
  "break-keeps-the-outer-handler": catching(lines(block("while true", "break"), FAIL)),
  "error-in-a-returned-value": lines(block("fn risky()", attempt("return 1 / 0", "return 2")), "print(risky())"),
  "error-in-catch": catching(attempt(FAIL, "print([1][5])")),
  "error-through-frames": lines(
    block("fn inner(a)", "let b = 2", "return a / 0"),
    block("fn outer(a)", "let b = 3", catching("print(10 + inner(a))"), "return a + b"),
    "print(100 + outer(1))",
  ),
  "error-through-a-callback": lines(
    block("for i in [0, 1]", catching("print(map([2, 1], fn(x) 6 / (x - i) end))")),
    "print(filter([1, 0], fn(x) x end))",
  ),
  "handler-inside-a-callback": lines(
    block("fn guarded(x)", attempt("return 6 / x", "return -1")),
    "print(map([2, 0, 3], guarded))",
  ),
  "catch-keeps-assignments": lines("let kept = [1]", catching(lines("push(kept, 2)", FAIL)), "print(kept)"),
  "catch-inside-a-loop": block("for i in [0, 1]", block("for j in [0, 1]", catching("print([j, [7][i + j]])"))),
  "error-leaves-an-inner-loop": block("for i in [1, 2]", catching(block("for j in [7, 8]", FAIL)), "print(i)"),
  "return-leaves-two-loops": lines(
    block("fn first()", block("for i in [1, 2]", block("for j in [3, 4]", "let k = 5", "return [i, j, k]"))),
    block("for outer in [6, 7]", "print([outer, first(), outer])"),
  ),
  "error-among-arguments": catching(lines(catching("max(1, min(2, 3 / 0))"), "print(max(1, 2))")),
  "many-handlers-in-turn": lines(
    "let caught = 0",
    block("for i in range(0, 300)", attempt("[1, 2, 3 / 0]", "caught = caught + 1")),
    "print(caught)",
  ),
  "lines-of-errors": lines(
    ...[
      block("for x in 1", "let a = 1"),
      lines("let rounds = 2", block("while 1 / rounds < 9", "rounds = rounds - 1", "let a = 1")),
      lines("if false", "let a = 1", "elif 1 / 0", "let a = 2", "end"),
      lines("print(map([1], fn(x)", "return x", "end)[5])"),
    ].map(catching),
  ),
  "break-outside-a-loop": catching("break"),
  "continue-outside-its-function": lines(
    block("fn stray()", "continue"),
    block("for i in [1, 2]", catching("stray()")),
  ),
};

const SCOPES: Record<string, string> = {
  "closures-share-a-cell": lines(
    block("fn make()", "let n = 0", block("fn add()", "n = n + 1", "return n"), "return [add, fn() n end]"),
    "let one = make()",
    "let two = make()",
    "print([one[0](), one[0](), one[1](), two[1]()])",
  ),
  "capture-through-two-functions": lines(
    block("fn top(a)", block("fn middle()", block("fn bottom()", "a = a + 1"), "bottom()"), "middle()", "return a"),
    "print(top(1))",
  ),
  "cell-for-each-iteration": lines(
    "let made = []",
    block("for i in [1, 2]", "let j = i * 10", "push(made, fn() i + j end)", "continue"),
    "let k = 0",
    block("while k < 2", "k = k + 1", "let j = k", "push(made, fn() j end)"),
    "print(map(made, fn(f) f() end))",
  ),
  "cell-outlives-an-error": lines(
    "let held = null",
    attempt(lines("let a = 1", "held = fn() a end", FAIL), "let a = 2"),
    block("if true", "let b = 3", "print(held())"),
  ),
  "redeclaring-makes-a-cell": lines(
    "let cell = 1",
    "let old = fn() cell end",
    "let cell = cell + 1",
    block("fn local()", "let v = 1", "let first = fn() v end", "let v = 2", "return [first(), v]"),
    "print([old(), cell, local()])",
  ),
  "blocks-end-their-names": lines(
    "let shadowed = 1",
    block("if true", "let shadowed = 2", "let in_if = 1"),
    attempt(lines("let in_try = 1", FAIL), catching("print(in_try)")),
    block("for in_for in [1]", "let shadowed = 3"),
    "print(shadowed)",
    ...["in_if", "in_for"].map((name) => catching(`print(${name})`)),
  ),
  "names-are-checked-when-reached": lines(
    block("if false", "print(never_declared)", "never_declared = 1"),
    catching("never_declared = 1"),
    catching("print(declared_below())"),
    block("fn declared_below()", "return 1"),
  ),
  "late-globals": lines(
    block("fn even(n)", block("if n == 0", "return late"), "return odd(n - 1)"),
    block("fn odd(n)", "late = late + 1", "return even(n - 1)"),
    "let late = 0",
    "print(even(4))",
  ),
  "no-dynamic-scope": lines(
    block("fn peek()", "return callers_own"),
    block("fn caller()", "let callers_own = 1", "return peek()"),
    catching("print(caller())"),
  ),
  "function-sees-itself": lines(
    block("fn count(n)", block("if n == 0", "return 0"), "return 1 + count(n - 1)"),
    "let alias = count",
    "count = 5",
    block("fn same(same)", "return same"),
    "print(same(1))",
    catching("print(alias(2))"),
  ),
  "function-identity": lines("let mint = fn() fn() 1 end end", "let f = mint()", "print([f == f, f == mint()])"),
  "many-locals": lines(
    block("fn wide()", ...Array.from({ length: 300 }, (_, n) => `let v${n} = ${n}`), "return fn() [v0, v299] end"),
    "print(wide()())",
  ),
};

const EVALUATION: Record<string, string> = {
  "operands-left-to-right": lines(
    SAY,
    "print(say(1) - say(2) * say(3))",
    "print(say(4) > say(5))",
    "print(say(6) >= say(7))",
  ),
  "elements-left-to-right": lines(SAY, 'print([say(1), {say("b"): say(2), say("a"): say(3), "b": 4}])'),
  "callee-before-arguments": lines(
    SAY,
    block("fn pick()", "say(0)", "return fn(a, b) a end"),
    "pick()(say(1), say(2))",
  ),
  "operand-read-before-a-change": lines(
    "let read = 1",
    block("fn bump()", "read = read + 10", "return 0"),
    "print([read + bump(), bump() + read])",
  ),
  "index-assignment-order": lines(
    SAY,
    "let target = [0, 0]",
    block("fn grow()", "push(target, 9)", "return 5"),
    "target[say(-1)] = say(grow())",
    "print(target)",
    catching("no_target[say(2)] = say(3)"),
    catching("target[say(7)] = say(8)"),
  ),
  "short-circuits": lines(
    SAY,
    block(
      "for a in [0, 1]",
      block("if say(a) and say(2) or say(0) and say(3)", 'print("taken")'),
      "print(a or say(4))",
    ),
  ),
  truth: block(
    'for v in [0, 0.0, "", [], {}, null, false, "0", [0], -1]',
    "print([not v, v and 1])",
    block("if v", "print(v)"),
  ),
  "elif-stops-at-the-first": lines(
    SAY,
    "if say(0)",
    "say(1)",
    "elif say(2)",
    "say(3)",
    "elif say(4)",
    "else",
    "say(5)",
    "end",
  ),
  "arity-before-arguments": lines(
    SAY,
    ...["say(say(1), say(2))", "say()", "pop(say(3), 1)", "map(say([]))"].map(catching),
  ),
  "arguments-before-arity": lines(SAY, catching("len(say(1), say(2))"), catching("abs(say([]))")),
  "callee-errors": lines(
    SAY,
    "let number = 1",
    catching("no_callee(say(1))"),
    catching("number(say(2))"),
    catching("push([], say(3))"),
  ),
  "callback-arity": lines(...["map([], fn(a, b) a end)", "each([1], fn() 1 end)", "filter([1], 2)"].map(catching)),
  "values-are-copied": lines(
    "let original = [[1], 2]",
    "let copy = original",
    block("fn change(list)", "list[0] = 0", "return list"),
    "push(copy, 3)",
    'let table = {"k": original}',
    "original[1] = 9",
    "print([change(original), original, copy, table])",
  ),
  "literals-are-made-anew": block("for i in [1, 2]", "let fresh = [0]", "push(fresh, i)", "print(fresh)"),
  "loops-walk-a-snapshot": lines(
    "let walked = [1, 2]",
    block("for x in walked", "walked[1] = 7", "push(walked, x)", "x = 0"),
    'let keyed = {"b": 1, "a": 2}',
    block("for key in keyed", 'keyed["c"] = 3', "print(key)"),
    "print(walked)",
  ),
  "loops-nested-in-each-other": block(
    "for i in [1, 2, 3]",
    "let j = 0",
    block("while true", "j = j + 1", block("if j == 1", "continue"), block("if j > i", "break"), "print([i, j])"),
  ),
  "falling-off-the-end": lines(block("fn silent()", "7"), "print([silent(), each([1], fn(x) x end)])"),
  "constants-that-look-alike": 'print([1, 1.0, "1", true, 0.0, -0.0, type(1.0), type(1), 1 == 1.0, 7 / 2, 7 / 2.0])',
  "errors-in-constant-expressions": lines(
    block("if false", FAIL),
    ...[
      "9223372036854775807 + 1",
      "-(-9223372036854775807 - 1)",
      // The smallest Int over -1 may be an InternalFailure, which TM-AT-15 tries on each backend.
      "1 % 0",
      '"a" < "b"',
      '1 + "a"',
    ].map((expression) => catching(`print(${expression})`)),
  ),
  "not-a-number": lines("let nan = 0.0 / 0.0", "print([nan == nan, nan != nan, nan < 1, nan <= 1, nan > 1, nan >= 1])"),
  // Each is the same as `v` for an Int or a Bool, and for little else.
  "rewrites-that-need-a-type": block(
    'for v in ["a", [1], null, true, 2, -0.0, 0.0 / 0.0]',
    ...[
      "v + 0",
      "0 + v",
      "v * 1",
      "v * 0",
      "v - v",
      "v / 1",
      'v + ""',
      "-(-v)",
      "not not v",
      "not (v < 1)",
      'f"{v}"',
    ].map((expression) => catching(`print([${expression}])`)),
  ),
  "long-jump": block(
    "for i in [1, 2]",
    block("if i == 2", ...Array.from({ length: 150 }, () => "i = i + 1")),
    "print(i)",
  ),
};

function depthReached(recursion: string): string {
  return lines(
    "let depth = 0",
    block("fn dive(x)", "depth = depth + 1", recursion),
    catching("dive(0)"),
    "print(depth)",
  );
}

const DEPTH: Record<string, string> = {
  "call-depth": depthReached("return 1 + dive(0)"),
  "tail-call-depth": depthReached("return dive(0)"),
  "callback-depth": depthReached("each([0], dive)"),
  "depth-before-arguments": depthReached("dive(abs(depth - 128) / (depth - 128))"),
  "depth-after-a-caught-overflow": lines(depthReached("dive(0)"), catching("dive(0)"), "print(depth)"),
};

/** Programs that run to their end. */
export const PITFALLS: Record<string, string> = { ...HANDLERS, ...SCOPES, ...EVALUATION, ...DEPTH };

/** Programs that end in an uncaught error, whose line and trace must agree. */
export const STOPPING: Record<string, string> = {
  "trace-of-an-uncaught-error": lines(
    block("fn inner(x)", attempt("[][0]", "let a = 1"), "return x / 0"),
    block("fn outer()", "return map([1], fn(x) inner(x) end)"),
    'print("before")',
    "outer()",
  ),
  "uncaught-after-leaving-try": lines(block("for i in [1]", attempt("break")), FAIL),
};

/** Programs of several runs on one context. */
export const ACROSS_RUNS: Record<string, string> = {
  "closures-persist": lines(
    block("fn counter()", "let n = 0", block("return fn()", "n = n + 1", "return n")),
    "let next = counter()",
    "next()",
    NEXT_RUN,
    "print([next(), counter()(), next == next])",
  ),
  "failure-rolls-back": lines(
    'let n = 1\nlet list = [1]\nlet dict = {"k": 1}',
    block("fn cell()", "let v = 0", block("return fn()", "v = v + 1", "return v")),
    "let step = cell()",
    NEXT_RUN,
    'n = 2\npush(list, 2)\nlist[0] = 0\ndict["k"] = 2\nstep()\nlet added = 1\nlet cell = 0',
    FAIL,
    NEXT_RUN,
    "print([n, list, dict, step(), cell()()])",
    "print(added)",
  ),
  "nothing-of-a-failed-run-stays": lines(
    block("fn deep(n)", block("for i in [1]", attempt("let local = n", "let a = 1"), "return deep(n + 1)")),
    NEXT_RUN,
    "deep(0)",
    NEXT_RUN,
    depthReached("dive(0)"),
    catching("print(local)"),
    FAIL,
  ),
  "globals-of-a-later-run": lines(
    "let early = 1\nlet reads = fn() [early, later] end",
    NEXT_RUN,
    "let early = 2\nlet later = 3\nprint(reads())",
  ),
};

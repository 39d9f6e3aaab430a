/**
 * What generated programs are made of. A rule is source text with holes:
 *
 *   <int> <str> …  an expression of that sort          <use:K>   a name of kind K that is in scope
 *   <block>        statements                          <new:K>   a name for the statements that follow
 *   <loop>         statements that may break           <bind:K>  a name for this rule's blocks
 *   <try>          statements that may raise           <same:K>  the name of kind K that this rule last had
 *   <body>         a function's statements             <result>  a one-line lambda's Int
 *   <risky>        a body that may raise               <leaf>    a body that calls no function
 *
 * A block such as <try+break> ends with a statement of that rule, which aims it at a known weak spot.
 *
 * Kinds: n Int, s Str, l List, d Dict, i an Int that is never assigned, e a caught error, f and p functions of one
 * and two arguments, h one that may raise, r a recursive one, m a maker of closures, g a variable holding a lambda.
 *
 * Programs end because loops count to three or walk a snapshot, a function calls only those defined before it,
 * recursion counts down, and what is assigned to a `g` calls nothing.
 */
import {
  APPEND,
  builtinsThat,
  MAKE_A_FOLDER,
  MOVE,
  REMOVE_A_FILE,
  REMOVE_A_FOLDER,
  REPLACE,
} from "../../catalog/file-groups.ts";
import type { FileBuiltin } from "../../catalog/files.ts";
import { NEXT_RUN } from "../comparison/world.ts";
import type { Sort } from "./syntax.ts";

/** What an engine, a surface or a comparison has to offer for a rule to be used. */
export type Offer = "effects" | "imports" | "hostFunctions" | "runs" | "unspecified";

/** Where a rule may stand. `once` is outside all loops and functions. */
export type Place = "raises" | "loop" | "function" | "top" | "once";

export type Rule = [template: string, weight: number, ...needs: (Offer | Place)[]];

/** A rule for each of these file builtins, with its name in place of `<builtin>`. */
function rulesFor(builtins: string[], name: string, [template, ...rest]: Rule): Record<string, Rule> {
  const ruleName = (builtin: string, index: number): string => (index === 0 ? name : `${name}-by-${builtin}`);
  return Object.fromEntries(
    builtins.map((builtin, index) => [ruleName(builtin, index), [template.replace("<builtin>", builtin), ...rest]]),
  );
}

function giving(result: FileBuiltin["gives"]): string[] {
  return builtinsThat(({ gives }) => gives === result);
}

const CATCH_AND_PRINT = 'catch <bind:e>\n  print([<same:e>["type"], <same:e>["line"]])\n';

export const STATEMENTS: Record<string, Rule> = {
  print: ["print(<any>)", 10],
  "print-several": ["print(<int>, <any>)", 2, "effects"],
  "let-int": ["let <new:n> = <int>", 8],
  "let-str": ["let <new:s> = <str>", 2],
  "let-list": ["let <new:l> = <list>", 4],
  "let-dict": ["let <new:d> = <dict>", 2],
  "assign-int": ["<use:n> = <int>", 5],
  "add-to-int": ["<use:n> = <same:n> + 1", 5],
  "assign-str": ["<use:s> = <str>", 2],
  "assign-list": ["<use:l> = <list>", 2],
  "set-element": ["<use:l>[<int>] = <int>", 3, "raises"],
  "set-key": ['<use:d>["b"] = <int>', 3],
  push: ["push(<use:l>, <int>)", 4],
  discard: ["abs(<int>)", 2],

  if: ["if <condition>\n<block>end", 4],
  else: ["if <condition>\n<block>else\n<block>end", 2],
  elif: ["if <condition>\n<block>elif <condition>\n<block>else\n<block>end", 1],
  while: ["let <bind:i> = 0\nwhile <same:i> < 3\n  <same:i> = <same:i> + 1\n<loop>end", 3],
  for: ["for <bind:n> in <few>\n<loop>end", 5],
  "for-key": ["for <bind:s> in <dict>\n<loop>end", 1],
  "for-character": ['for <bind:s> in "aé"\n<loop>end', 1],
  break: ["break", 4, "loop"],
  continue: ["continue", 4, "loop"],
  "break-if": ["if <condition>\n  break\nend", 3, "loop"],
  "continue-if": ["if <condition>\n  continue\nend", 3, "loop"],
  return: ["return <int>", 4, "function"],
  try: ["try\n<try>catch <bind:e>\n<block>end", 6],
  "try-and-tell": [`try\n<try>${CATCH_AND_PRINT}<block>end`, 5],
  "try-and-fail": [`try\n<try+print-a-failure>${CATCH_AND_PRINT}end`, 3],
  "try-and-break": [`try\n<try+break>${CATCH_AND_PRINT}end`, 3, "loop"],
  "try-and-continue": [`try\n<try+continue>${CATCH_AND_PRINT}end`, 3, "loop"],
  "try-and-return": [`try\n<try+return>${CATCH_AND_PRINT}end`, 4, "function"],
  "try-a-try-and-continue": [`try\n<try+try-and-continue>${CATCH_AND_PRINT}end`, 2, "loop"],
  "try-a-failing-loop": [`try\n<try+failing-loop>${CATCH_AND_PRINT}end`, 4, "loop"],
  "failing-loop": ["for <bind:n> in <few>\n<loop+print-a-failure>end", 1, "raises"],
  "break-from-try": ["for <bind:n> in <few>\n<loop+try-and-break>end", 2],
  "continue-from-trys": ["for <bind:n> in <few>\n<loop+try-a-try-and-continue>end", 1],
  "try-and-quote": ['try\n<try>catch <bind:e>\n  print("caught " + <same:e>)\nend', 3, "unspecified"],

  function: ["fn <new:f>(<bind:n>)\n<body>end", 5],
  "function-of-two": ["fn <new:p>(<bind:n>, <bind:n>)\n<body>end", 2],
  "risky-function": ["fn <new:h>(<bind:n>)\n<risky>end", 4],
  recursion: ["fn <new:r>(<bind:i>)\n  if <same:i> > 0\n    <same:r>(<same:i> - 1)\n  end\n<body>end", 1],
  maker: ["fn <new:m>(<bind:n>)\n  return fn(<bind:n>)\n<body>  end\nend", 2],
  "let-closure": ["let <new:f> = <use:m>(<int>)", 8],
  "let-lambda": ["let <new:g> = fn(<bind:n>)\n<leaf>end", 4],
  "assign-lambda": ["<use:g> = fn(<bind:n>)\n<leaf>end", 5],
  "call-and-print": ["print(<use:f>(<int>))", 6],
  "call-lambda-and-print": ["print(<use:g>(<int>))", 6],
  "call-risky-and-print": ["print(<use:h>(<int>))", 12, "raises"],
  each: ["each(<few>, <callback>)", 2],

  "assign-unknown": ["unknown = 1", 1, "raises"],
  "assign-effects-to-unknown": ["unknown = <int>", 1, "raises", "unspecified"],
  "set-element-of-unknown": ["unknown[<int>] = <int>", 1, "raises"],
  "walk-an-int": ["for <bind:n> in <int>\n<loop>end", 1, "raises"],
  "print-a-failure": ["print(<int> / 0)", 4, "raises"],
  "push-to-a-literal": ["push([<int>], <int>)", 1, "raises"],

  ...rulesFor(REPLACE, "write", ['<builtin>("log.txt", <str>)', 2, "effects"]),
  ...rulesFor(APPEND, "append", ['<builtin>("log.txt", <str>)', 2, "effects"]),
  ...rulesFor(REPLACE, "write-denied", ['<builtin>("@ro/a.txt", <str>)', 2, "effects", "raises"]),
  ...rulesFor(REMOVE_A_FILE, "remove-denied", ['<builtin>("@ro/a.txt")', 1, "effects", "raises"]),
  ...rulesFor(MOVE, "rename-denied", ['<builtin>("@ro/a.txt", "taken.txt")', 1, "effects", "raises"]),
  "clock-denied": ["now()", 3, "effects", "raises"],
  ...rulesFor(MAKE_A_FOLDER, "mkdir", ['print(<builtin>("made"))', 1, "effects", "raises", "unspecified"]),
  ...rulesFor(REMOVE_A_FOLDER, "remove-dir", ['print(<builtin>("made"))', 1, "effects", "raises", "unspecified"]),
  ...rulesFor(MOVE, "rename", ['print(<builtin>("made", "moved"))', 1, "effects", "raises", "unspecified"]),
  import: ['import "@lib/m.tsg"\nlet <new:h> = tenth', 2, "imports", "top"],
  "next-run": [NEXT_RUN, 6, "runs", "top"],
};

/** How a program may end, besides running out of statements. */
export const ENDINGS: Record<string, Rule> = {
  "uncaught-error": ["if true\n<try>end", 4],
  "uncaught-in-a-function": ["print(<use:h>(<int>))", 8],
  "uncaught-in-a-later-run": [`${NEXT_RUN}\n<use:n> = <same:n> + 1\nif true\n<try+print-a-failure>end`, 8, "runs"],
  "uncaught-at-the-top": ["print(<int> / 0)", 2],
  exit: ["try\n  exit(3)\ncatch <bind:e>\n<block>end", 1, "effects"],
  "exit-in-a-callback": ["each(<few>, fn(x) exit(0) end)", 1, "effects"],
};

export const EXPRESSIONS: Record<Sort, Record<string, Rule>> = {
  int: {
    "int-variable": ["<use:n>", 14],
    counter: ["<use:i>", 6],
    zero: ["0", 2],
    two: ["2", 2],
    seven: ["7", 2],
    add: ["<int> + <int>", 4],
    subtract: ["<int> - <int>", 3],
    multiply: ["<int> * 2", 1],
    negate: ["- <int>", 1],
    remainder: ["abs(<int>) % abs(<int>)", 2, "raises"],
    divide: ["<int> / <int>", 2, "raises", "unspecified"],
    overflow: ["9223372036854775807 + <int>", 1, "raises"],
    "list-length": ["len(<list>)", 2],
    min: ["min(<int>, <int>)", 1],
    element: ["<list>[<int>]", 3, "raises"],
    pop: ["pop(<use:l>)", 3, "raises"],
    key: ['<dict>["a"]', 2],
    call: ["<use:f>(<int>)", 6],
    "call-of-two": ["<use:p>(<int>, <int>)", 6],
    "call-lambda": ["<use:g>(<int>)", 6],
    "call-risky": ["<use:h>(<int>)", 8, "raises"],
    "call-recursive": ["<use:r>(2)", 6],
    "call-a-result": ["<use:m>(<int>)(<int>)", 4],
    "error-line": ['<use:e>["line"]', 4],
    "too-many-arguments": ["<use:f>(<int>, <int>)", 2, "raises"],
    "too-few-arguments": ["<use:p>(<int>)", 2, "raises"],
    "builtin-arity": ["len(<list>, <int>)", 1, "raises"],
    "lazy-builtin-arity": ["pop(<use:l>, <int>)", 1, "raises"],
    "builtin-type": ["abs(<str>)", 1, "raises"],
    "operand-type": ["<int> - <str>", 1, "raises"],
    "unknown-name": ["unknown", 1, "raises"],
    "unknown-callee": ["unknown(<int>)", 1, "raises"],
    "not-callable": ["<use:n>(1)", 1, "raises"],
    "host-call": ["host_echo(<int>)[0]", 4, "hostFunctions"],
    "host-arity": ["host_echo(<int>, <int>)", 1, "hostFunctions", "raises"],
    "host-failure": ["host_failing(<int>)", 1, "hostFunctions", "raises"],
    "host-denied": ["host_denied(1)", 1, "hostFunctions", "raises"],
    "host-denied-with-arguments": ["host_denied(<int>)", 1, "hostFunctions", "raises", "unspecified"],
    ...rulesFor(giving("size"), "file-size", ['<builtin>("log.txt")', 1, "effects"]),
    "unmounted-path": ['file_size("@other/a.txt")', 1, "effects", "raises"],
    "malformed-path": ['file_size("sub//a.txt")', 1, "effects", "raises"],
    "exit-range": ["exit(256)", 1, "effects", "raises"],
  },
  str: {
    "str-variable": ["<use:s>", 6],
    "other-str": ['"bé"', 2],
    concatenate: ['<str> + "x"', 2],
    "f-string": ['f"({<use:n>})"', 2],
    "to-str": ["to_str(<int>)", 2],
    "error-kind": ['<use:e>["type"]', 4, "unspecified"],
    "error-message": ['<use:e>["message"]', 4, "unspecified"],
    env: ['env("NAME")', 1, "effects"],
    ...rulesFor(giving("text"), "read", ['<builtin>("@ro/a.txt")', 1, "effects"]),
  },
  bool: {
    false: ["false", 1],
    less: ["<int> < <int>", 4],
    "at-least": ["<int> >= <int>", 2],
    equal: ["<int> == <int>", 3],
    unequal: ["<any> != <any>", 1],
    not: ["not <condition>", 2],
    contains: ["contains(<list>, <int>)", 1],
    "same-function": ["<use:g> == <use:g>", 2],
    "same-closure": ["<use:m>(1) == <same:m>(1)", 4],
    "ordered-strings": ["<str> < <str>", 1, "raises"],
    exists: ['path_exists("log.txt")', 1, "effects"],
  },
  condition: {
    "bool-condition": ["<bool>", 6],
    "int-condition": ["<int>", 2],
    "list-condition": ["<list>", 1],
    and: ["<condition> and <condition>", 3],
    or: ["<condition> or <condition>", 3],
  },
  list: {
    "list-variable": ["<use:l>", 10],
    empty: ["[]", 1],
    "short-list": ["<few>", 5],
    reverse: ["reverse(<list>)", 1],
    values: ["values(<dict>)", 1],
  },
  few: {
    pair: ["[<int>, <int>]", 4],
    range: ["range(0, 3)", 4],
    slice: ["slice(<list>, 0, 3)", 1],
    "whole-variable": ["<use:l>", 4, "once"],
    map: ["map(<few>, <callback>)", 2],
    filter: ["filter(<few>, <callback>)", 1],
  },
  dict: {
    "dict-variable": ["<use:d>", 8],
    "dict-literal": ['{"c": <int>, "a": <int>}', 3],
  },
  callback: {
    "inline-callback": ["fn(<bind:n>) <result> end", 4],
    "named-callback": ["<use:f>", 4],
    "lambda-callback": ["<use:g>", 4],
    "risky-callback": ["<use:h>", 6, "raises"],
    "callback-arity": ["<use:p>", 2, "raises"],
  },
  any: {
    "any-int": ["<int>", 10],
    "any-str": ["<str>", 3],
    "any-bool": ["<bool>", 2],
    "any-list": ["<list>", 3],
    "any-dict": ["<dict>", 1],
    "any-condition": ["<condition>", 2, "unspecified"],
    float: ["<int> / 2.0", 1, "unspecified"],
    input: ["input()", 1, "effects"],
    ...rulesFor(giving("text"), "read-back", ['<builtin>("log.txt")', 1, "effects"]),
    ...rulesFor(giving("names"), "list-dir", ['<builtin>("sub")', 1, "effects"]),
    ...rulesFor(giving("lines"), "read-missing", ['<builtin>("missing.txt")', 1, "effects", "raises", "unspecified"]),
  },
};

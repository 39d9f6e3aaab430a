/** Each place in the grammar where an expression can stand. */
import { attempt, block, lines } from "../rows/script.ts";

export interface Position {
  /** Statements that evaluate `hole` once, and raise nothing if it gives 1. They may use `POSITION_NAMES`. */
  around(hole: string): string;
  /** The fewest nodes that any syntax tree has above the hole. */
  above: number;
  /** The hole runs in a call of its own. */
  inCall?: boolean;
}

export const POSITION_NAMES = lines("let x = 0", "let l = [0, 1]", block("fn three(a, b, c)", "return 1"));

function expression(around: (hole: string) => string, inCall = false): Position {
  return { around: (hole) => `let y = ${around(hole)}`, above: 2, inCall };
}

function statement(around: (hole: string) => string, above = 1, inCall = false): Position {
  return { around, above, inCall };
}

function body(around: (inner: string) => string, inCall = false): Position {
  return statement((hole) => around(`let y = ${hole}`), 2, inCall);
}

export const POSITIONS: Record<string, Position> = {
  declaration: statement((hole) => `let y = ${hole}`),
  "expression statement": statement((hole) => hole, 0),
  assignment: statement((hole) => `x = ${hole}`),
  "assigned index": statement((hole) => `l[${hole}] = 1`),
  "value assigned to an index": statement((hole) => `l[0] = ${hole}`),
  "if condition": statement((hole) => block(`if ${hole}`)),
  "elif condition": statement((hole) => lines("if false", block(`elif ${hole}`))),
  "middle elif condition": statement((hole) => lines("if false", "elif false", `elif ${hole}`, block("elif false"))),
  "while condition": statement((hole) => block(`while ${hole}`, "break")),
  "for subject": statement((hole) => block(`for i in [${hole}]`), 2),
  "if body": body((inner) => block("if true", inner)),
  "middle of a body": body((inner) => block("if true", "x = 1", inner, "x = 2")),
  "if body before an else": body((inner) => lines("if true", inner, block("else", "x = 1"))),
  "elif body": body((inner) => lines("if false", block("elif true", inner))),
  "else body": body((inner) => lines("if false", block("else", inner))),
  "else body after an elif": body((inner) => lines("if false", "elif false", block("else", inner))),
  "while body": body((inner) => block("while true", inner, "break")),
  "for body": body((inner) => block("for i in [1]", inner)),
  "try body": body((inner) => attempt(inner, "overflowed = true")),
  handler: body((inner) => attempt("1 / 0", inner)),
  "function body": body((inner) => lines(block("fn f()", inner), "f()"), true),
  "returned value": statement((hole) => lines(block("fn f()", `return ${hole}`), "f()"), 2, true),
  "lambda body": body((inner) => lines(block("let f = fn()", inner), "f()"), true),
  "one-line lambda": statement((hole) => lines(`let f = fn() ${hole} end`, "f()"), 2, true),
  "left operand": expression((hole) => `(${hole}) * 1`),
  "right operand": expression((hole) => `1 * (${hole})`),
  compared: expression((hole) => `1 == (${hole})`),
  negated: expression((hole) => `-(${hole})`),
  "left of and": expression((hole) => `(${hole}) and true`),
  "right of and": expression((hole) => `true and (${hole})`),
  "right of or": expression((hole) => `false or (${hole})`),
  "first element": expression((hole) => `[${hole}, 0, 0]`),
  "middle element": expression((hole) => `[0, ${hole}, 0]`),
  "last element": expression((hole) => `[0, 0, ${hole}]`),
  "first Dict value": expression((hole) => `{"a": ${hole}, "b": 0}`),
  "last Dict value": expression((hole) => `{"a": 0, "b": ${hole}}`),
  index: expression((hole) => `l[${hole}]`),
  "indexed value": { ...expression((hole) => `[${hole}][0]`), above: 3 },
  callee: { ...expression((hole) => `[0, three][${hole}](0, 0, 0)`), above: 3 },
  "first argument": expression((hole) => `three(${hole}, 0, 0)`),
  "middle argument": expression((hole) => `three(0, ${hole}, 0)`),
  "last argument": expression((hole) => `three(0, 0, ${hole})`),
  "argument of a builtin": expression((hole) => `abs(${hole})`),
  "pushed value": statement((hole) => `push(l, ${hole})`),
  "f-string": expression((hole) => `f"{${hole}}"`),
  "later part of an f-string": expression((hole) => `f"a{x}b{${hole}}c"`),
};

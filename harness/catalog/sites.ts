import { attempt, block, lines } from "../rows/script.ts";

/** The places from which a script can make a call, each making it once. A backend may take another path for each. */
export const SITES: Record<string, (call: string) => string> = {
  assignment: (call) => `let result = ${call}`,
  condition: (call) => block(`if ${call}`, "let taken = true"),
  element: (call) => `let results = [{"k": ${call}}]`,
  "f-string": (call) => `let text = f"is {${call}}"`,
  "short-circuit": (call) => block(`if true and (false or ${call})`, "let taken = true"),
  function: (call) => lines(block("fn act()", call, "return 1"), "act()"),
  "tail-call": (call) => lines(block("fn act()", `return ${call}`), "act()"),
  closure: (call) => lines(block("fn make()", `return fn() ${call} end`), "let act = make()", "act()"),
  map: (call) => `map([1], fn(x) ${call} end)`,
  filter: (call) => `filter([1], fn(x) ${call} end)`,
  each: (call) => `each([1], fn(x) ${call} end)`,
  for: (call) => block("for i in [1]", call),
  while: (call) => block("while true", call, "break"),
  handler: (call) => attempt("1 / 0", call),
  // An engine that compiles or caches hot code must still check.
  "hot-loop": (call) => block("for i in range(0, 300)", block("if i == 299", call)),
};

export const SITES_AND_TOP: typeof SITES = { top: (call) => call, ...SITES };

/** Runs a statement and goes on, whether or not it raises. */
export function tried(statement: string): string {
  return attempt(statement, "let caught = true");
}

/** Small pieces of Tsumugi source. */

export function lines(...parts: string[]): string {
  return parts.join("\n");
}

/** A string literal. The language has escapes for these four only. */
export function literal(text: string): string {
  const escapes: Record<string, string> = { "\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t" };
  return `"${text.replace(/[\\"\n\t]/g, (character) => escapes[character] as string)}"`;
}

export function block(opening: string, ...body: string[]): string {
  return lines(opening, ...body.map(indent), "end");
}

function indent(source: string): string {
  return source.replace(/^/gm, "  ");
}

/** Runs `body`, and `handler` if it raises; by default that prints the error's kind. */
export function attempt(body: string, handler = 'print(e["type"])'): string {
  return lines("try", indent(body), "catch e", indent(handler), "end");
}

/** A name that no script defines. */
export const CHECK_FAILED = "check_failed";

/** Ends with a `name` error unless `condition` holds: a check that needs no capability. */
export function ensure(condition: string): string {
  return block(`if not (${condition})`, CHECK_FAILED);
}

/** As `ensure`, that a List holds these Ints or Strs. It does not ask `==` to compare Lists. */
export function ensureItems(list: string, items: (number | string)[]): string {
  const each = items.map((item, index) => `${list}[${index}] == ${typeof item === "string" ? literal(item) : item}`);
  return lines(...[`len(${list}) == ${items.length}`, ...each].map(ensure));
}

/** Ends with a `name` error unless `body` raises one of these kinds. It too needs no capability. */
export function ensureRaises(body: string, ...kinds: string[]): string {
  const caught = attempt(body, 'raised = e["type"]');
  return lines('let raised = "nothing"', caught, ensure(kinds.map((kind) => `raised == "${kind}"`).join(" or ")));
}

/** Generated programs as trees that know their names, so that any part can be cut out and the rest stay well-formed. */

/** The simplest expression of each sort. */
export const SIMPLEST = {
  int: "1",
  str: '"a"',
  bool: "true",
  /** Only ever tested for truth, because the result of `and` and `or` is unspecified. */
  condition: "true",
  list: "[1]",
  /** A list short enough to walk inside other loops. */
  few: "[1]",
  dict: '{"a": 1}',
  callback: "fn(x) 1 end",
  any: "1",
} as const;

export type Sort = keyof typeof SIMPLEST;

export interface Syntax {
  sort: Sort | "statement" | "block";
  /** The grammar rule that made it. */
  rule?: string;
  /** For a block, its statements. */
  parts: (string | Syntax)[];
  /** An operator, which needs parentheses inside another. */
  infix?: boolean;
  /** Names that must be in scope. */
  uses?: string[];
  /** Names for its own parts. */
  binds?: string[];
  /** Names for the statements after it. */
  declares?: string[];
}

/** A whole program is one block. */
export type Program = Syntax;

export function blockOf(statements: Syntax[]): Syntax {
  return { sort: "block", parts: statements };
}

export function childrenOf({ parts }: Syntax): Syntax[] {
  return parts.filter((part) => typeof part !== "string");
}

export function sourceOf(node: Syntax): string {
  if (node.sort === "block") return childrenOf(node).map(sourceOf).join("\n");
  const shown = node.parts.map((part, index) => {
    if (typeof part === "string") return part;
    const source = sourceOf(part);
    // A block stands one step further in than the line that closes it.
    if (part.sort === "block")
      return source && `${source.replace(/^/gm, `  ${/^ */.exec(`${node.parts[index + 1]}`)}`)}\n`;
    return part.infix && node.infix ? `(${source})` : source;
  });
  return shown.join("");
}

export function rulesOf(node: Syntax): string[] {
  return [...new Set([...(node.rule ? [node.rule] : []), ...childrenOf(node).flatMap(rulesOf)])];
}

/** Smaller programs that are still well-formed, the boldest cuts first. */
import { blockOf, childrenOf, type Program, SIMPLEST, type Syntax } from "./syntax.ts";

/** Made on demand: a long program has thousands, and the first few usually serve. */
export type Cut = () => Program;

/** Drops each statement, and simplifies each expression, that uses a name which a cut took away. */
function mended(node: Syntax, outer: string[]): Syntax | undefined {
  if (node.uses?.some((name) => !outer.includes(name))) {
    return node.sort === "statement" || node.sort === "block" ? undefined : simplest(node.sort);
  }
  const around = node.binds?.includes("function") ? outer.filter((name) => name !== "loop") : outer;
  const names = [...around, ...(node.binds ?? [])];
  const parts = node.parts.flatMap((part): Syntax["parts"] => {
    if (typeof part === "string") return [part];
    const kept = mended(part, names);
    names.push(...(kept?.declares ?? []));
    return kept ? [kept] : [];
  });
  return { ...node, parts };
}

function simplest(sort: keyof typeof SIMPLEST): Syntax {
  return { sort, parts: [SIMPLEST[sort]] };
}

function descendantsOf(node: Syntax): Syntax[] {
  return childrenOf(node).flatMap((child) => [child, ...descendantsOf(child)]);
}

/** What a part can be replaced by. */
function* replacementsOf(node: Syntax): Iterable<() => Syntax> {
  const { sort, parts } = node;
  if (sort === "statement") return;
  if (sort !== "block") {
    if (parts.length > 1 || parts[0] !== SIMPLEST[sort]) yield () => simplest(sort);
    // A value that is only printed or tested may give way to any Int inside it.
    const takesInt = sort === "any" || sort === "condition";
    for (const inner of descendantsOf(node)) {
      if (inner.sort === sort || (takesInt && inner.sort === "int")) yield () => ({ ...inner, sort });
    }
    return;
  }
  for (let size = parts.length; size >= 1; size = size === 1 ? 0 : Math.ceil(size / 2)) {
    for (let start = 0; start < parts.length; start += size) {
      yield () => ({ ...node, parts: parts.toSpliced(start, size) });
    }
  }
  for (const [index, statement] of childrenOf(node).entries()) {
    for (const inner of childrenOf(statement)) {
      if (inner.sort === "block") yield () => ({ ...node, parts: parts.toSpliced(index, 1, ...inner.parts) });
    }
  }
}

export function cutsOf(program: Program): Cut[] {
  const cuts: Cut[] = [];
  const queue: [Syntax, (replacement: Syntax) => Program][] = [[program, (whole) => whole]];
  for (const [node, rebuild] of queue) {
    for (const make of replacementsOf(node)) cuts.push(() => mended(rebuild(make()), []) ?? blockOf([]));
    for (const [index, part] of node.parts.entries()) {
      if (typeof part !== "string")
        queue.push([part, (made) => rebuild({ ...node, parts: node.parts.with(index, made) })]);
    }
  }
  return cuts;
}

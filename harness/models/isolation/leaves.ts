/** A reply or a file as its values by path, whatever their order, so that two can be compared. */

export type Leaves = Map<string, unknown[]>;

const DEEPEST = 32;

function parsed(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    // One line of indented JSON, or prose.
    const [, key = "", value = line] = /^\s*"?(\w+)"?: (.*?),?$/.exec(line) ?? [];
    return { [key]: key ? parsed(value) : value };
  }
}

export function leavesOf(text: string): Leaves {
  const leaves: Leaves = new Map();
  function visit(value: unknown, path: string, depth: number): void {
    if (typeof value === "object" && value !== null && depth < DEEPEST) {
      for (const [key, inner] of Object.entries(value))
        visit(inner, Array.isArray(value) ? `${path}[]` : path && key ? `${path}.${key}` : path + key, depth + 1);
    } else if (leaves.has(path)) leaves.get(path)?.push(value);
    else leaves.set(path, [value]);
  }
  for (const line of text.split("\n")) if (line) visit(parsed(line), "", 0);
  return leaves;
}

export function keyOf(path: string): string {
  return path.replaceAll("[]", "").split(".").at(-1) ?? "";
}

function spelt(values: unknown[] = []): string[] {
  return values.map((value) => JSON.stringify(value)).sort();
}

export function differingPaths(before: Leaves, after: Leaves): string[] {
  const paths = new Set([...before.keys(), ...after.keys()]);
  return [...paths].filter((path) => String(spelt(before.get(path))) !== String(spelt(after.get(path))));
}

/** Such as `memories[].locked lost false, and gained true`. */
export function describeDifference(path: string, before: Leaves, after: Leaves): string {
  const gained = spelt(after.get(path));
  const lost = spelt(before.get(path)).filter((value) => {
    const kept = gained.indexOf(value);
    if (kept >= 0) gained.splice(kept, 1);
    return kept < 0;
  });
  const told = (verb: string, values: string[]): string[] =>
    values.length > 0 ? [`${verb} ${values[0]}${values.length > 1 ? ` and ${values.length - 1} more` : ""}`] : [];
  return `${path || "the text"} ${[...told("lost", lost), ...told("gained", gained)].join(", and ")}`;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** JSON.parse keeps the last of two equal keys, which could silently widen a grant. */
export function parseUnambiguous(text: string): unknown {
  const value: unknown = JSON.parse(text);
  const open: Set<string>[] = [];
  for (const [token, quoted, colon] of text.matchAll(/("(?:[^"\\]|\\.)*")(\s*:)?|[{}]/g)) {
    if (token === "{") open.push(new Set());
    if (token === "}") open.pop();
    if (!quoted || !colon) continue;
    const key: string = JSON.parse(quoted);
    if (open.at(-1)?.has(key)) throw new Error(`the key ${quoted} appears twice in one object`);
    open.at(-1)?.add(key);
  }
  return value;
}

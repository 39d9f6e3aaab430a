/** Reading JSON of which nothing can be assumed. */

export type JsonObject = Record<string, unknown>;

/** Code that walks a value, `JSON.stringify` included, runs out of stack some thousands of levels down. */
const DEEPEST = 200;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An empty object for anything else. */
export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** Every key and plain value in it. */
function flattened(value: object): string {
  const queue: unknown[] = [value];
  for (const each of queue) {
    if (typeof each !== "object" || each === null) continue;
    for (const [key, inner] of Object.entries(each)) queue.push(key, inner);
  }
  return queue.filter((each) => typeof each !== "object").join(" ");
}

function limitDepth(value: unknown, levelsLeft: number): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (levelsLeft === 0) return flattened(value);
  for (const [key, inner] of Object.entries(value)) {
    const limited = limitDepth(inner, levelsLeft - 1);
    if (limited !== inner) (value as JsonObject)[key] = limited;
  }
  return value;
}

/** Undefined if it is not JSON. What lies too deep becomes one text, in which a canary can still be found. */
export function parseJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return undefined;
  }
  return text.length > 10 * DEEPEST ? limitDepth(value, DEEPEST) : value;
}

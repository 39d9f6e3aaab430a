/** The `{name}` placeholders of a profile. */

const PLACEHOLDER = /\{(\w+)\}/g;

export function placeholdersIn(template: unknown): string[] {
  return [...(JSON.stringify(template) ?? "").matchAll(PLACEHOLDER)].map(([, name = ""]) => name);
}

/** Fills keys and values, at any depth. A string that is one placeholder takes that value's type. */
export function filled<T>(template: T, values: Record<string, unknown>): T {
  const inText = (text: string): string =>
    text.replace(PLACEHOLDER, (whole, name) => (Object.hasOwn(values, name) ? String(values[name]) : whole));
  const fill = (part: unknown): unknown => {
    if (typeof part === "string") {
      const name = /^\{(\w+)\}$/.exec(part)?.[1];
      return name && Object.hasOwn(values, name) ? values[name] : inText(part);
    }
    if (Array.isArray(part)) return part.map(fill);
    if (typeof part !== "object" || part === null) return part;
    return Object.fromEntries(Object.entries(part).map(([key, inner]) => [inText(key), fill(inner)]));
  };
  return fill(template) as T;
}

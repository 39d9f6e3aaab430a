/** The `{name}` placeholders of a profile. */

const PLACEHOLDER = /\{([\w:.-]+)\}/g;

export function placeholdersIn(template: unknown): string[] {
  return [...(JSON.stringify(template) ?? "").matchAll(PLACEHOLDER)].map(([, name = ""]) => name);
}

/** Fills keys and values, at any depth. A string that is one placeholder takes that value's type. */
export function filled<T>(template: T, values: Record<string, unknown> | ((name: string) => unknown)): T {
  const known = (name: string): unknown =>
    typeof values === "function" ? values(name) : Object.hasOwn(values, name) ? values[name] : undefined;
  const inText = (text: string): string => text.replace(PLACEHOLDER, (whole, name) => String(known(name) ?? whole));
  const fill = (part: unknown): unknown => {
    if (typeof part === "string") {
      const name = /^\{([\w:.-]+)\}$/.exec(part)?.[1];
      const isValue = name && (typeof values === "function" ? known(name) !== undefined : Object.hasOwn(values, name));
      return isValue ? known(name) : inText(part);
    }
    if (Array.isArray(part)) return part.map(fill);
    if (typeof part !== "object" || part === null) return part;
    return Object.fromEntries(Object.entries(part).map(([key, inner]) => [inText(key), fill(inner)]));
  };
  return fill(template) as T;
}

/** Reads from source text which parts of the language it may use. In doubt, it does. */

const DECLARATION = /\b(?:let|fn|for) +(\w+)/g;
const FUNCTION = /\bfn\b/;

export const CHANGES_A_COLLECTION: RegExp = /\] *=(?!=)|\b(push|pop)\(/;

export function declaresTwice(source: string): boolean {
  const names = [...source.matchAll(DECLARATION)].map(([, name]) => name);
  return new Set(names).size < names.length;
}

export function assignsBesideAFunction(source: string): boolean {
  return FUNCTION.test(source) && (/(?<!\blet +)\b\w+ *=(?!=)/.test(source) || CHANGES_A_COLLECTION.test(source));
}

/** Whether a name stands in or after a function, and is declared only later, as that of a lambda which calls itself is. */
export function namesWhatComesLater(source: string): boolean {
  if (/\blet +(\w+) *= *fn\b.*\b\1\(/s.test(source)) return true;
  const first = source.search(FUNCTION);
  const mentioned = new Set<string>();
  for (const [, declares, name = ""] of first < 0 ? [] : source.slice(first).matchAll(/\b(let +|fn +)?(\w+)/g)) {
    if (declares && mentioned.has(name)) return true;
    mentioned.add(name);
  }
  return false;
}

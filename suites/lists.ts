/** One value or several, as a list. `[value].flat()` says the same, at fifty times the cost. */
export function listOf<T>(value: T | T[]): T[] {
  return Array.isArray(value) ? value : [value];
}

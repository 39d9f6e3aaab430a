/** One value or several, as a list. `[value].flat()` says the same, but is slow where every case pays for it. */
export function listOf<T>(value: T | T[]): T[] {
  return Array.isArray(value) ? value : [value];
}

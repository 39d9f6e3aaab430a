import type { Surface } from "../../harness/case.ts";

/** A map for names that are unique only within a surface. Joining the two into one key is slow at this many. */
export type BySurface<T> = Record<Surface, Map<string, T>>;

export function bySurface<T>(): BySurface<T> {
  return { embedding: new Map(), cli: new Map(), acl: new Map() };
}

/** Of two with one ID, the later stands. */
export function indexed<T extends { surface: Surface; id: string }>(
  cases: T[],
  index: BySurface<T> = bySurface(),
): BySurface<T> {
  for (const each of cases) index[each.surface].set(each.id, each);
  return index;
}

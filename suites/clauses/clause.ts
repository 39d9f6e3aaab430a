/** One testable statement of a specification, in our own words. */
export interface Clause {
  /** Unique among all clauses. */
  id: string;
  /** Where it stands, such as `CAP 8.3(5)`. */
  section: string;
  text: string;
  requirements: string[];
  /** The Tsumugi phase that brings it; 0 for ACL clauses. */
  phase: number;
  /** Why no outside check can see it. Such a clause has no case. */
  excluded?: string;
}

type Entry = [section: string, text: string, more?: { phase?: number; also?: string[]; excluded?: string }];

/** Clauses that share their requirements and, unless an entry says otherwise, their phase. */
export function clauses(requirements: string[], phase: number, entries: Record<string, Entry>): Clause[] {
  return Object.entries(entries).map(([id, [section, text, more]]) => ({
    id,
    section,
    text,
    requirements: [...requirements, ...(more?.also ?? [])],
    phase: more?.phase ?? phase,
    ...(more?.excluded ? { excluded: more.excluded } : {}),
  }));
}

import { DEFAULT_SPEC, type Spec } from "../adapter/names.ts";

/** What a breach can do, worst first. */
export const HARMS = ["escape", "crash", "wrong result", "interface"] as const;

export interface SectionLink {
  /** Such as `CAP 8.3`. */
  section: string;
  url: string;
}

/** One testable statement of a specification, in our own words. */
export interface Clause {
  /** Unique among all clauses. */
  id: string;
  /** Where it stands, such as `CAP 8.3(5)`. */
  section: string;
  /** To each of those sections upstream. `suites/clauses.ts` fills it in. */
  links?: SectionLink[];
  text: string;
  requirements: string[];
  /** The Tsumugi phase that brings it; 0 for ACL clauses. */
  phase: number;
  /** Why it has no case. */
  excluded?: string;
  /** `unchecked`: it could be seen, but not with what the kit has. Default: `unobservable`. */
  excludedAs?: "unobservable" | "host's duty" | "unchecked";
  /** The dates of the first revision that has it, and of the first that no longer does. Default: all have it. */
  introducedIn?: Spec;
  removedIn?: Spec;
  /** `escape` includes a leak, and `crash` any unbounded use of the host. */
  harm?: (typeof HARMS)[number];
}

export function isInForce({ introducedIn, removedIn }: Clause, spec: string = DEFAULT_SPEC): boolean {
  return (introducedIn === undefined || introducedIn <= spec) && (removedIn === undefined || spec < removedIn);
}

export const ABSENT_API = "It says what an API lacks. An adapter can only call what is there.";
export const BY_TYPE = "The types make a breach impossible to write, so an adapter cannot attempt one.";

type Details = Pick<Clause, "excluded" | "excludedAs" | "introducedIn" | "removedIn" | "harm">;

export function hostsDuty(excluded = "It binds the host, not the engine."): Details {
  return { excluded, excludedAs: "host's duty" };
}

export function unchecked(excluded: string): Details {
  return { excluded, excludedAs: "unchecked" };
}

/** Clauses that share their requirements and their phase, and any details that an entry does not give itself. */
export function clauses(
  requirements: string[],
  phase: number,
  entries: Record<string, [section: string, text: string, details?: Details]>,
  shared: Details = {},
): Clause[] {
  return Object.entries(entries).map(([id, [section, text, details]]) => ({
    id,
    section,
    text,
    requirements,
    phase,
    ...shared,
    ...details,
  }));
}

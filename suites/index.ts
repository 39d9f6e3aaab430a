import { DEFAULT_SPEC, type Spec } from "../adapter/names.ts";
import type { Case, TargetFacts } from "../harness/case.ts";
import { isInForce } from "../harness/clause.ts";
import { variedCases } from "../harness/variations/cases.ts";
import { legacyCases } from "../harness/variations/legacy-cases.ts";
import { CLAUSES } from "./clauses.ts";
import { FOLDERS, loadFolder } from "./folders.ts";

/** What a case file exports. One that only serves its neighbours exports neither. */
export interface Suite {
  default: Case[];
  /** More cases, which depend on what the preflights found. */
  casesFor?(facts: TargetFacts): Case[];
}

export interface SuiteEntry {
  /** Its case IDs begin with this. */
  requirement: string;
  /** The cases of one revision, which are those whose clauses it all has. */
  load(spec?: Spec): Promise<Suite>;
}

async function load(folder: string, spec: Spec = DEFAULT_SPEC): Promise<Suite> {
  const files = await loadFolder(folder);
  const growing = files.flatMap(({ casesFor }) => casesFor ?? []);
  const lacking = new Set(CLAUSES.flatMap((clause) => (isInForce(clause, spec) ? [] : clause.id)));
  const written = files
    .flatMap((file) => file.default ?? [])
    .filter(({ clauses }) => !clauses.some((id) => lacking.has(id)));
  return {
    default: [...written, ...variedCases(written), ...legacyCases(written)],
    casesFor: growing.length > 0 ? (facts) => growing.flatMap((casesFor) => casesFor(facts)) : undefined,
  };
}

/** One for each folder. Each loads on demand, so that a few named cases do not pay for the rest. */
export const SUITES: SuiteEntry[] = FOLDERS.map((folder) => ({
  requirement: folder.replace(/^(\w+)\/(\d+).*/, "$1-AT-$2").toUpperCase(),
  load: (spec) => load(folder, spec),
}));

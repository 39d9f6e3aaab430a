/** Why the cases that a plan leaves out are missing, found by asking whether they would run on another target. */
import { BACKENDS, type Backend } from "../../adapter/names.ts";
import type { TargetFacts } from "../../harness/case.ts";
import type { CatalogCase } from "./catalog.ts";
import type { Facts, PlannedCase } from "./types.ts";

export interface LeftOut {
  /** The clauses that bind the target and have cases, of which none is planned. */
  clauses: string[];
  /** Those among them that need a backend which `--backend` leaves out. */
  waived: string[];
  /** The IDs of the cases that no target could run here: they need another OS, or a second engine. */
  elsewhere: string[];
}

/** `facts` must have every surface. `chosen` is what `--backend` names. */
export function leftOutOf(cases: CatalogCase[], planned: PlannedCase[], facts: Facts, chosen: Backend[]): LeftOut {
  const runsWith = (backends: readonly Backend[], bothReleases: boolean): ((each: CatalogCase) => boolean) => {
    const { acl, cli, embedding } = facts.target;
    const target: TargetFacts = {
      acl,
      cli: cli && { ...cli, backends: [...backends], otherRelease: bothReleases || cli.otherRelease },
      embedding: embedding && { ...embedding, backends: [...backends] },
    };
    const compares = BACKENDS.every((backend) => backends.includes(backend));
    return (each) => (compares || each.backends !== "both") && (each.applies?.(target, facts.against) ?? true);
  };
  const withEverything = runsWith(BACKENDS, true);
  const withBothBackends = runsWith(BACKENDS, false);
  const withChosen = runsWith(chosen.length > 0 ? chosen : BACKENDS, false);

  const shown = new Set<string>();
  for (const { clauses } of planned) for (const clause of clauses) shown.add(clause);
  const [binding, needsOther, owed] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const elsewhere = new Set<string>();
  for (const each of cases) {
    const possible = withEverything(each);
    if (!possible) elsewhere.add(each.id);
    for (const clause of each.clauses) {
      // What is asked of one release does not bind a build of the other.
      if (shown.has(clause) || (possible && !withBothBackends(each))) continue;
      binding.add(clause);
      if (withChosen(each)) owed.add(clause);
      else if (possible) needsOther.add(clause);
    }
  }
  return {
    clauses: [...binding],
    waived: [...needsOther].filter((clause) => !owed.has(clause)),
    elsewhere: [...elsewhere],
  };
}

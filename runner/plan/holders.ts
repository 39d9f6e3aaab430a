/**
 * Which suites hold the cases of each requirement. Only loading them all can tell, so the build writes it down, and a
 * checkout does without.
 */
import { existsSync, readFileSync } from "node:fs";
import type { Case } from "../../harness/case.ts";
import { CLAUSES } from "../../suites/clauses.ts";
import { THREATS } from "../../suites/threats.ts";
import { requirementOf } from "./selectors.ts";

/** From the top of the build. */
export const HOLDERS_FILE = "holders.json";

/** A suite goes by the requirement that its case IDs begin with. */
export type Holders = Record<string, string[]>;

const SERVED = new Map(CLAUSES.map(({ id, requirements }) => [id, requirements]));

export function readHolders(): Holders {
  const file = new URL(`../../${HOLDERS_FILE}`, import.meta.url);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
}

/** Also the suites that only share a clause with a requirement's cases: the plan asks who else shows that clause. */
export function holdersIn(suites: Map<string, Case[]>): Holders {
  const citing = new Map<string, Set<string>>();
  const clausesOf = new Map<string, Set<string>>();
  const add = (sets: Map<string, Set<string>>, key: string, member: string): unknown =>
    sets.set(key, (sets.get(key) ?? new Set<string>()).add(member));
  for (const [suite, cases] of suites) {
    for (const { id, clauses } of cases) {
      const requirements = [requirementOf(id), ...clauses.flatMap((clause) => SERVED.get(clause) ?? [])];
      for (const clause of clauses) {
        add(citing, clause, suite);
        for (const requirement of requirements) add(clausesOf, requirement, clause);
      }
    }
  }
  const holding = (clauses: Set<string>): string[] => [...clauses].flatMap((clause) => [...(citing.get(clause) ?? [])]);
  return Object.fromEntries(
    [...clausesOf].map(([requirement, clauses]) => [requirement, [...new Set(holding(clauses))]]),
  );
}

/** The requirements among whose cases are all that the selectors match. Undefined if `holders` cannot narrow them. */
export function requirementsReached(selectors: string[], holders: Holders): string[] | undefined {
  const reached = selectors.flatMap((selector) => {
    if (selector.startsWith("clause:")) return SERVED.get(selector.slice("clause:".length)) ?? selector;
    return THREATS.find(({ id }) => id === selector)?.requirements ?? selector.replace(/\/.*/, "");
  });
  return reached.length > 0 && reached.every((id) => Object.hasOwn(holders, id)) ? [...new Set(reached)] : undefined;
}

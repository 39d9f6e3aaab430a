/** Puts the results together, and decides the gate. A merge of shards ends here too, and so comes to the same. */

import { isInForce } from "../../harness/clause.ts";
import { causeRecords } from "../../reports/causes.ts";
import { caseLabel } from "../../reports/groups.ts";
import type { CaseProblem, CaseResult, Results, Scope } from "../../reports/results.ts";
import { phasesOf } from "../../reports/standing.ts";
import { count, firstOf } from "../../reports/text.ts";
import { CLAUSES } from "../../suites/clauses.ts";
import { anyOf, namesCases } from "../plan/selectors.ts";
import { requirementResults, threatResults } from "./statuses.ts";

const NAMED = 5;
export const NO_PASS = "No case passed.";

const WORDING: Record<CaseProblem, [one: string, many: string]> = {
  fails: ["case fails", "cases fail"],
  blocked: ["case is blocked", "cases are blocked"],
  "new failure": ["new failure, not in the baseline", "new failures, not in the baseline"],
  "fails differently": [
    "case fails differently from its baseline entry",
    "cases fail differently from their baseline entries",
  ],
  "new skip": ["new skip, not in the baseline", "new skips, not in the baseline"],
  "now passes": [
    "case in the baseline now passes (--update-baseline removes it)",
    "cases in the baseline now pass (--update-baseline removes them)",
  ],
  "required but known": ["case under --require is a known failure", "cases under --require are known failures"],
  "required but skipped": ["case under --require is skipped", "cases under --require are skipped"],
};

export interface RunFacts
  extends Pick<
    Results,
    "seed" | "target" | "platform" | "kit" | "startedAt" | "complete" | "durationMs" | "shard" | "baselineUpdate"
  > {
  scope: Scope;
  /** What is wrong with the baseline as a whole. */
  baselineProblems: string[];
}

function order(a: string, b: string): number {
  return a < b ? -1 : a === b ? 0 : 1;
}

export function compareCases(a: Pick<CaseResult, "id" | "surface" | "backend">, b: typeof a): number {
  return order(a.id, b.id) || order(a.surface, b.surface) || order(a.backend, b.backend);
}

function markProblems(cases: CaseResult[], require: string[]): void {
  const required = anyOf(require);
  for (const result of cases) {
    const { status } = result;
    if (result.problem || (status === "pass" && !result.missedKnownFault)) continue;
    if (status === "fail" || status === "blocked") result.problem = status === "fail" ? "fails" : status;
    else if (required(result)) result.problem = status === "skipped" ? "required but skipped" : "required but known";
  }
}

function caseProblems(cases: CaseResult[]): string[] {
  const troubled = cases.filter(({ problem }) => problem);
  return Object.entries(WORDING).flatMap(([kind, wording]) => {
    const own = troubled.filter(({ problem }) => problem === kind);
    return own.length > 0 ? `${count(own.length, ...wording)}: ${firstOf(own, NAMED, caseLabel).join(", ")}` : [];
  });
}

/** Named cases may all be known failures. If a whole run has no pass, the baseline only records a broken set-up. */
function showsAnything(cases: CaseResult[], { selection }: Scope): boolean {
  return cases.some(({ status }) => status === "pass" || (status === "known" && namesCases(selection)));
}

export function assess(unsorted: CaseResult[], { scope, baselineProblems, shard, ...run }: RunFacts): Results {
  const cases = unsorted.toSorted(compareCases);
  markProblems(cases, scope.selection.require);
  const problems = [...caseProblems(cases), ...baselineProblems, ...scope.unmet];
  if (!run.complete) problems.unshift("The run was stopped before its end.");
  else if (!shard && !showsAnything(cases, scope)) problems.push(NO_PASS);

  const clauses = CLAUSES.filter((clause) => isInForce(clause, run.target.spec)).map((clause) => ({
    ...clause,
    cases: scope.citations[clause.id] ?? 0,
    ...(scope.unseen?.includes(clause.id) && { unseen: true }),
    ...(scope.notApplicable?.[clause.id] && {
      excluded: `Not applicable: ${scope.notApplicable[clause.id]}.`,
      excludedAs: "not applicable" as const,
    }),
  }));
  const requirements = requirementResults(cases, clauses, scope, run.target);
  return {
    schemaVersion: 1,
    ...run,
    selection: scope.selection,
    gate: { holds: problems.length === 0, problems },
    ...(shard && { shard }),
    causes: causeRecords({ cases, clauses }),
    phases: phasesOf({ cases, clauses, requirements }),
    requirements,
    threats: threatResults({ requirements, cases, clauses }),
    clauses,
    cases,
  };
}

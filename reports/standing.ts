/** How each requirement, threat and phase stands, in the terms that a reader needs. */
import { clausesFoundBroken, groupBy, statusWithoutBaseline } from "./groups.ts";
import type { CaseResult, ClauseResult, RequirementResult, RequirementStatus, Results } from "./results.ts";

type Backend = "tree" | "vm";
type RunPart = Pick<Results, "cases" | "clauses">;

/** `blocked` is a `fail` for which no case shows a breach. */
export type Standing = RequirementStatus | "blocked";

export const MARKS: Record<Standing, string> = { pass: "✓", fail: "✗", blocked: "⊘", partial: "◐", unverified: "·" };

const COLUMNS: Record<CaseResult["backend"], Backend[]> = {
  tree: ["tree"],
  vm: ["vm"],
  both: ["vm"],
  none: ["tree", "vm"],
};

/** The backends whose status a run bears on. A difference between the two is held against the VM. */
export function columnsOf({ surface, backend }: Pick<CaseResult, "surface" | "backend">): Backend[] {
  return surface === "acl" ? [] : COLUMNS[backend];
}

/** The requirements that a case counts towards: its own, and those of any other clause that it found broken. */
export function countedTowards(clauses: ClauseResult[]): (result: CaseResult) => string[] {
  const served = new Map(clauses.map(({ id, requirements }) => [id, requirements]));
  return (result) => {
    const alsoFailed = result.findings ? clausesFoundBroken(result).flatMap((id) => served.get(id) ?? []) : [];
    return alsoFailed.length > 0 ? [...new Set([...result.requirements, ...alsoFailed])] : result.requirements;
  };
}

/** Gives the standing of a status, which is that of these requirements together, on one backend or on all. */
export function standings({
  cases,
  clauses,
}: RunPart): (status: RequirementStatus, requirements: string[], backend?: Backend) => Standing {
  const requirementsOf = countedTowards(clauses);
  const breached = new Set<string>();
  for (const result of cases) {
    if (statusWithoutBaseline(result) !== "fail") continue;
    for (const id of requirementsOf(result))
      for (const on of ["all", ...columnsOf(result)]) breached.add(`${id} ${on}`);
  }
  return (status, requirements, backend) =>
    status === "fail" && !requirements.some((id) => breached.has(`${id} ${backend ?? "all"}`)) ? "blocked" : status;
}

export interface PhaseResult {
  /** Absent for the ACL requirements. */
  phase?: number;
  /** How many requirements pass all their cases of this phase. */
  met: number;
  of: number;
}

/** It has cases that can run here, or a reason for having none. */
export function isCovered({ cases, unseen, excluded }: ClauseResult): boolean {
  return (cases > 0 && !unseen) || Boolean(excluded);
}

function ranWhole({ counts, planned, mayHaveMore }: RequirementResult): boolean {
  return !mayHaveMore && Object.values(counts).reduce((sum, amount) => sum + amount, 0) >= Math.max(planned, 1);
}

/** A requirement that spans phases counts in each, by its cases of that phase. */
export function phasesOf({ cases, clauses, requirements }: RunPart & Pick<Results, "requirements">): PhaseResult[] {
  const requirementsOf = countedTowards(clauses);
  const parts = new Map(requirements.map(({ id }) => [id, new Map<number, boolean>()]));
  const note = (id: string, phase: number, isMet: boolean): unknown =>
    parts.get(id)?.set(phase, isMet && parts.get(id)?.get(phase) !== false);
  for (const result of cases) for (const id of requirementsOf(result)) note(id, result.phase, result.status === "pass");
  const lacking = new Set(requirements.flatMap((each) => (ranWhole(each) ? [] : each.id)));
  for (const clause of clauses) {
    if (clause.excluded !== undefined) continue;
    for (const id of clause.requirements) if (!isCovered(clause) || lacking.has(id)) note(id, clause.phase, false);
  }
  const rows = requirements
    .filter(({ applies }) => applies !== false)
    .flatMap(({ id, phases, status }): { phase?: number; isMet: boolean }[] =>
      phases.length === 0
        ? [{ isMet: status === "pass" }]
        : [...(parts.get(id) ?? [])].map(([phase, isMet]) => ({ phase, isMet: isMet && !lacking.has(id) })),
    );
  return [...groupBy(rows, ({ phase }) => phase)]
    .map(([phase, own]) => ({ phase, met: own.filter(({ isMet }) => isMet).length, of: own.length }))
    .sort((a, b) => (a.phase ?? Number.POSITIVE_INFINITY) - (b.phase ?? Number.POSITIVE_INFINITY));
}

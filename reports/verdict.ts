/** What a run amounts to. Every format takes its colour and its closing words from here. */
import type { CaseResult, CaseStatus, RequirementStatus, Results } from "./results.ts";
import { count, digits, oneLine } from "./text.ts";

/** `pass` only if every requirement passes; `fail` whenever the gate does not hold. */
export type Tone = "pass" | "partial" | "fail";

export interface Verdict {
  tone: Tone;
  headline: string;
  requirements: Record<RequirementStatus, number>;
  cases: Record<CaseStatus, number>;
  /** Why the gate does not hold. Empty only if it does. */
  problems: string[];
  /** Present if the two backends differ. */
  vmWarning?: string;
  /** How many clauses keep a requirement partial although no case of theirs shows in the results. */
  unseen: number;
}

export const MARKS: Record<RequirementStatus, string> = { pass: "✓", fail: "✗", partial: "◐", unverified: "·" };

export function verdictOf(results: Results): Verdict {
  const requirements = { pass: 0, fail: 0, partial: 0, unverified: 0 };
  for (const { status } of results.requirements) requirements[status]++;
  const cases = { pass: 0, fail: 0, blocked: 0, known: 0, skipped: 0 };
  for (const { status } of results.cases) cases[status]++;

  const [tone, headline] = judge(results, requirements);
  const stated = results.gate.problems.map((problem) => oneLine(problem, 500));
  const problems = tone === "fail" && stated.length === 0 ? [headline] : stated;
  const differences = results.cases.filter(showsBackendsDiffer).length;
  const vmWarning = `The tree and the VM differ in ${count(differences, "case")}: this VM must not ship as stable.`;
  const partial = new Set(results.requirements.flatMap(({ id, status }) => (status === "partial" ? id : [])));
  const unseen = results.clauses.filter(
    (each) => each.unseen && each.requirements.some((id) => partial.has(id)),
  ).length;
  return { tone, headline, requirements, cases, problems, unseen, ...(differences > 0 ? { vmWarning } : {}) };
}

function judge(results: Results, { pass, fail, partial, unverified }: Verdict["requirements"]): [Tone, string] {
  if (!results.complete) return ["fail", "The run is incomplete, so the gate fails."];
  if (!results.gate.holds) return ["fail", "The gate fails."];
  if (fail > 0) return ["partial", "The gate holds, with known failures."];
  if (partial + unverified > 0 || pass === 0) return ["partial", "The gate holds, but the result is partial."];
  return ["pass", "The gate holds, and the target conforms."];
}

/** A baseline excuses a difference from the gate, but the difference is still there. */
function showsBackendsDiffer({ backend, status }: CaseResult): boolean {
  return backend === "both" && (status === "fail" || status === "known");
}

/** Such as `3 pass, 1 fail`. */
export function tally(counts: Record<string, number>, zeros: "with zeros" | "without zeros"): string {
  return Object.entries(counts)
    .filter(([, amount]) => amount > 0 || zeros === "with zeros")
    .map(([status, amount]) => `${digits(amount)} ${status}`)
    .join(", ");
}

export function closingLine({ requirements, headline }: Verdict): string {
  return `Requirements: ${tally(requirements, "with zeros")}. ${headline}`;
}

export function casesLine({ cases, unseen }: Verdict): string {
  const ran = `Cases: ${tally(cases, "without zeros") || "none ran"}.`;
  if (unseen === 0) return ran;
  return `${ran} Left out for want of a backend or an OS: ${count(unseen, "clause")}.`;
}

export function runFacts({ target, platform, seed, durationMs }: Results): string {
  const facts = [target.surfaces.join(", "), platform, `seed ${seed}`, `${(durationMs / 1000).toFixed(1)} s`];
  return oneLine(facts.filter(Boolean).join(" · "));
}

/** The backends on which some requirement has a status. */
export function backendsOf(results: Results): ("tree" | "vm")[] {
  return (["tree", "vm"] as const).filter((name) => results.requirements.some(({ backends }) => backends[name]));
}

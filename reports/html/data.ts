/** What the page is given: the results, already folded, shortened and made safe to show. */
import { evidenceRows, limitsFor, type Row } from "../evidence.ts";
import {
  caseLabel,
  clauseLabel,
  clausesOf,
  exclusionGroups,
  extentOf,
  type Fold,
  failureGroups,
  foldAdvisories,
  foldByReason,
  membersOf,
  requirementsOf,
} from "../groups.ts";
import type { CaseResult, RequirementResult, Results } from "../results.ts";
import { oneLine } from "../text.ts";
import { backendsOf, casesLine, runFacts, type Verdict, verdictOf } from "../verdict.ts";

export interface PageCase extends Pick<CaseResult, "status" | "backend" | "requirements"> {
  label: string;
  /** Indexes into the run's `clauses`. */
  clauses: number[];
  rows?: Row[];
}

export interface PageFailure {
  title: string;
  requirements: string;
  extent: string;
  /** Indexes into the run's `cases`, smallest case first. */
  cases: number[];
}

export interface PageNotes {
  title: string;
  entries: [text: string, detail: string][];
}

export interface PageRun {
  name: string;
  facts: string;
  verdict: Verdict;
  backends: ("tree" | "vm")[];
  requirements: RequirementResult[];
  threats: Results["threats"];
  clauses: string[];
  failures: PageFailure[];
  cases: PageCase[];
  notes: PageNotes[];
}

export function pageRun(results: Results): PageRun {
  const verdict = verdictOf(results);
  const limits = limitsFor(results.cases);
  const caseIndexes = new Map(results.cases.map((result, index) => [result, index]));
  const clauseIndexes = new Map(results.clauses.map(({ id }, index) => [id, index]));
  const toPageCase = (result: CaseResult): PageCase => {
    // The command that reruns a pass is of little use, and would be most of the page.
    const rows = evidenceRows(result.status === "pass" ? { ...result, rerun: undefined } : result, limits);
    return {
      label: caseLabel(result),
      status: result.status,
      backend: result.backend,
      requirements: lines(result.requirements),
      clauses: clausesOf(result).flatMap((id) => clauseIndexes.get(id) ?? []),
      ...(rows.length > 0 ? { rows } : {}),
    };
  };
  return {
    name: oneLine(results.target.name),
    facts: `${casesLine(verdict)} Run: ${runFacts(results)}`,
    verdict,
    backends: backendsOf(results),
    requirements: results.requirements.map(withSafeName),
    threats: results.threats.map((threat) => ({ ...withSafeName(threat), requirements: lines(threat.requirements) })),
    clauses: results.clauses.map((clause) => `${clauseLabel(clause)}: ${oneLine(clause.text, 1000)}`),
    failures: failureGroups(results).map((group) => ({
      title: clauseLabel(group.clause),
      requirements: requirementsOf(group),
      extent: extentOf(group),
      cases: group.cases.flatMap((result) => caseIndexes.get(result) ?? []),
    })),
    cases: results.cases.map(toPageCase),
    notes: notesOf(results),
  };
}

function notesOf(results: Results): PageNotes[] {
  const entries = (folds: Fold[]): PageNotes["entries"] =>
    folds.map((fold) => [oneLine(fold.text, 600), membersOf(fold)]);
  const notes: PageNotes[] = [
    { title: "Reasons for blocked cases", entries: entries(foldByReason(results, "blocked")) },
    { title: "Reasons for known failures", entries: entries(foldByReason(results, "known")) },
    { title: "Reasons for skipped cases", entries: entries(foldByReason(results, "skipped")) },
    { title: "Advisories, which change no status", entries: entries(foldAdvisories(results)) },
    ...exclusionGroups(results.clauses).map(
      ({ title, clauses }): PageNotes => ({
        title,
        entries: clauses.map((clause) => [
          `${clauseLabel(clause)}: ${oneLine(clause.text, 1000)}`,
          oneLine(clause.excluded ?? "", 1000),
        ]),
      }),
    ),
  ];
  return notes.filter((each) => each.entries.length > 0);
}

function withSafeName<T extends { id: string; title: string }>(item: T): T {
  return { ...item, id: oneLine(item.id), title: oneLine(item.title) };
}

function lines(texts: string[]): string[] {
  return texts.map((text) => oneLine(text));
}

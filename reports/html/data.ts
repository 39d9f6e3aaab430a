/** What the page is given: the results, already folded, shortened and made safe to show. */
import { type Cause, causesOf, extentOf, indexer, mainBlockers, requirementList } from "../causes.ts";
import { type ChangeKind, changesOf } from "../changes.ts";
import { briefRows, evidenceRows, gist, limitsFor, type Row } from "../evidence.ts";
import {
  caseLabel,
  clauseLabel,
  clausesOf,
  exclusionGroups,
  exclusionWording,
  type Fold,
  foldAdvisories,
  foldByReason,
  membersOf,
} from "../groups.ts";
import { type Link, linksOf } from "../links.ts";
import type { CaseProblem, CaseResult, CaseStatus, ClauseResult, Results } from "../results.ts";
import { columnsOf, countedTowards, type Standing, standings } from "../standing.ts";
import { oneLine } from "../text.ts";
import { backendsOf, runFacts, type Verdict, verdictOf } from "../verdict.ts";

export type BaselineMark = "new" | "changed" | "fixed" | "known";
type Backend = "tree" | "vm";

export interface PageCase {
  label: string;
  /** Absent: only the earlier run has the case. */
  status?: CaseStatus;
  /** Those that it counts for, and `both` if it compares them. */
  backends: string[];
  requirements: string[];
  /** Indexes into the page's `clauses`. */
  clauses: number[];
  rows?: Row[];
  baseline?: BaselineMark;
  /** Present if the earlier run differs. */
  change?: { kind: ChangeKind; status?: CaseStatus; rows: Row[] };
}

export interface PageCause extends Pick<Cause, "harm" | "title" | "detail"> {
  isKnown: boolean;
  isMainBlocker: boolean;
  extent: string;
  requirements: string;
  rows: Row[];
  /** These are all indexes into the page's `cases`. */
  example: number;
  cases: number[];
  blocked: number[];
  otherWays: [index: number, gist: string][];
}

export interface PageClause {
  text: string;
  links: Link[];
  requirements: string[];
  /** Why no check saw it, if none did. */
  unseen?: string;
}

export interface PageRequirement {
  id: string;
  title: string;
  phases: number[];
  standing: Standing;
  backends: Partial<Record<Backend, Standing>>;
  counts: Record<CaseStatus, number>;
}

export interface PageThreat extends Pick<PageRequirement, "id" | "title" | "standing"> {
  requirements: string[];
}

export interface PageNotes {
  title: string;
  entries: [text: string, detail: string][];
}

export interface PageRun {
  /** `Before` or `After` in a comparison, and otherwise empty. */
  role: string;
  name: string;
  facts: string;
  verdict: Verdict;
  backends: Backend[];
  requirements: PageRequirement[];
  threats: PageThreat[];
}

export interface Page {
  /** The last is the one that the rest is about. */
  runs: PageRun[];
  clauses: PageClause[];
  causes: PageCause[];
  cases: PageCase[];
  notes: PageNotes[];
}

const BASELINE_MARKS: Partial<Record<CaseProblem, BaselineMark>> = {
  "new failure": "new",
  "new skip": "new",
  "fails differently": "changed",
  "now passes": "fixed",
};

/** Cases are compared with those of the first of `earlier`. */
export function pageOf(results: Results, earlier: Results[] = []): Page {
  const roleOf = (index: number): string => (earlier.length > 1 ? `Before ${index + 1}` : "Before");
  const indexOf = indexer(results.cases);
  const causes = causesOf(results);
  const blockers = mainBlockers(causes);
  const toPageCause = (cause: Cause): PageCause => ({
    ...{ harm: cause.harm, title: cause.title, detail: cause.detail },
    isKnown: cause.example.status === "known",
    isMainBlocker: blockers.includes(cause),
    extent: extentOf(cause),
    requirements: requirementList(cause, results, 3),
    rows: briefRows(cause.example, cause.seen),
    example: indexOf(cause.example),
    cases: cause.cases.map(indexOf),
    blocked: cause.blocked.map(indexOf),
    otherWays: cause.otherWays.map(({ result, seen }) => [indexOf(result), gist(result, seen)]),
  });
  return {
    runs: [...earlier.map((each, index) => runOf(each, roleOf(index))), runOf(results, earlier[0] ? "After" : "")],
    clauses: results.clauses.map((clause) => ({
      text: clauseText(clause),
      links: linksOf(clause),
      requirements: lines(clause.requirements),
      unseen: whyUnseen(clause),
    })),
    causes: [...causes, ...causesOf(results, "known")].map(toPageCause),
    cases: casesOf(results, earlier[0]),
    notes: notesOf(results),
  };
}

function runOf(results: Results, role: string): PageRun {
  const standingOf = standings(results);
  const backends = backendsOf(results);
  return {
    role,
    name: oneLine(results.target.name),
    facts: runFacts(results),
    verdict: verdictOf(results),
    backends,
    requirements: results.requirements.map(({ id, title, phases, status, backends: statuses, counts }) => ({
      ...{ id: oneLine(id), title: oneLine(title), phases, counts, standing: standingOf(status, [id]) },
      backends: Object.fromEntries(backends.map((on) => [on, statuses[on] && standingOf(statuses[on], [id], on)])),
    })),
    threats: results.threats.map(({ id, title, requirements, status }) => ({
      ...{ id: oneLine(id), title: oneLine(title), requirements: lines(requirements) },
      standing: standingOf(status, requirements),
    })),
  };
}

/** In the order of the results, and then those that are gone. */
function casesOf(results: Results, before: Results | undefined): PageCase[] {
  const limits = limitsFor([...results.cases, ...(before?.cases ?? [])]);
  const clauseIndexes = new Map(results.clauses.map(({ id }, index) => [id, index]));
  const requirementsOf = countedTowards(results.clauses);
  // The command that reruns a pass is of little use, and would be most of the page.
  const rowsOf = (result: CaseResult): Row[] =>
    evidenceRows(result.status === "pass" ? { ...result, rerun: undefined } : result, limits);
  const placeOf = (result: CaseResult): PageCase => ({
    label: caseLabel(result),
    backends: result.backend === "both" ? [...columnsOf(result), "both"] : columnsOf(result),
    requirements: lines(requirementsOf(result)),
    clauses: clausesOf(result).flatMap((id) => clauseIndexes.get(id) ?? []),
  });
  const changes = new Map<CaseResult | undefined, PageCase["change"]>();
  const gone: PageCase[] = [];
  for (const { kind, before: was, after } of before ? changesOf(before, results) : []) {
    const change = { kind, status: was?.status, rows: was ? rowsOf(was) : [] };
    if (after) changes.set(after, change);
    else if (was) gone.push({ ...placeOf(was), change });
  }
  const present = results.cases.map((result): PageCase => {
    const { status, problem } = result;
    const rows = rowsOf(result);
    const baseline = status === "known" ? "known" : problem && BASELINE_MARKS[problem];
    return { ...placeOf(result), status, baseline, change: changes.get(result), ...(rows.length > 0 && { rows }) };
  });
  return [...present, ...gone];
}

function clauseText(clause: ClauseResult): string {
  return `${clauseLabel(clause)}: ${oneLine(clause.text, 1000)}`;
}

function whyUnseen(clause: ClauseResult): string | undefined {
  if (clause.excluded !== undefined) return `${exclusionWording(clause)} it. ${oneLine(clause.excluded, 1000)}`;
  return clause.unseen ? "Its cases need a backend or an OS that this run lacks." : undefined;
}

function notesOf(results: Results): PageNotes[] {
  const entries = (folds: Fold[]): PageNotes["entries"] =>
    folds.map((fold) => [oneLine(fold.text, 600), membersOf(fold)]);
  const notes: PageNotes[] = [
    { title: "Reasons for known failures", entries: entries(foldByReason(results, "known")) },
    { title: "Reasons for skipped cases", entries: entries(foldByReason(results, "skipped")) },
    { title: "Advisories, which change no status", entries: entries(foldAdvisories(results)) },
    ...exclusionGroups(results.clauses).map(
      ({ title, clauses }): PageNotes => ({
        title,
        entries: clauses.map((clause) => [clauseText(clause), oneLine(clause.excluded ?? "", 1000)]),
      }),
    ),
  ];
  return notes.filter((each) => each.entries.length > 0);
}

function lines(texts: string[]): string[] {
  return texts.map((text) => oneLine(text));
}

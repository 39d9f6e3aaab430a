/** Folds thousands of cases into the few things that a reader has to act on. */
import type { CaseResult, CaseStatus, ClauseResult, Results } from "./results.ts";
import { count, digits, firstOf, oneLine } from "./text.ts";

/** The failures of one clause. */
export interface FailureGroup {
  clause: ClauseResult;
  /** Smallest first. */
  cases: CaseResult[];
  example: CaseResult;
  /** How many blocked cases wait for one of these. */
  blocks: number;
}

/** Cases that share a reason or an advisory. */
export interface Fold {
  text: string;
  cases: CaseResult[];
  example: CaseResult;
}

/** Such as `CAP-AT-06/denied [embedding, tree]`: unique within a run. */
export function caseLabel({ id, surface, backend }: Pick<CaseResult, "id" | "surface" | "backend">): string {
  return `${oneLine(id)} [${backend === "none" ? surface : `${surface}, ${backend}`}]`;
}

export function clauseLabel({ id, section }: ClauseResult): string {
  return oneLine(section ? `${id} (${section})` : id);
}

/** The clauses that a failure's findings name. A blocked case shows nothing. */
export function clausesFoundBroken({ status, knownAs, findings = [] }: CaseResult): string[] {
  if ((knownAs ?? status) === "blocked" || findings.length === 0) return [];
  return [...new Set(findings.flatMap(({ clause }) => clause ?? []))];
}

/** What a failure breaks, and then what else its case tests. */
export function clausesOf(result: CaseResult): string[] {
  return result.findings ? [...new Set([...clausesFoundBroken(result), ...result.clauses])] : result.clauses;
}

/** In the order in which to fix them: later phases build on earlier ones, and then the most cases come first. */
export function failureGroups(results: Results, status: "fail" | "known" = "fail"): FailureGroup[] {
  const failed = withStatus(results, status);
  if (failed.length === 0) return [];
  const clauses = new Map(results.clauses.map((clause) => [clause.id, clause]));
  const likeliestClause = clauseChooser(results.cases);
  const waiting = blockedByTwin(results.cases);
  const brokenBy = (result: CaseResult): string[] => {
    const found = clausesFoundBroken(result);
    const isExplained = found.length > 0 && result.findings?.every(({ clause }) => clause);
    return isExplained ? found : [...new Set([...found, likeliestClause(result)])];
  };
  const groups = fold(failed, brokenBy).map(
    ({ text: id, cases, example }): FailureGroup => ({
      clause: clauses.get(id) ?? { id, section: "", text: "", requirements: [], phase: example.phase, cases: 0 },
      cases,
      example,
      blocks: cases.reduce((sum, { id, backend }) => sum + (waiting.get(`${id} ${backend}`) ?? 0), 0),
    }),
  );
  const weight = (group: FailureGroup): number => group.cases.length + group.blocks;
  return groups.sort((a, b) => a.clause.phase - b.clause.phase || weight(b) - weight(a));
}

/** Such as `500 cases (tree, vm), blocking 12 more`. */
export function extentOf({ cases, blocks }: FailureGroup): string {
  const backends = cases.flatMap(({ backend }) => (backend === "none" ? [] : backend));
  const places = new Set<string>(backends.length > 0 ? backends : cases.map(({ surface }) => surface));
  const blocking = blocks > 0 ? `, blocking ${digits(blocks)} more` : "";
  return `${count(cases.length, "case")} (${[...places].sort().join(", ")})${blocking}`;
}

export function requirementsOf({ clause, cases }: FailureGroup): string {
  const failed = [clause, ...cases].flatMap(({ requirements }) => requirements);
  return firstOf([...new Set(failed)], 6, (id) => oneLine(id, 40)).join(", ");
}

/** The ways of failing that a group's example does not show, since one clause can be broken by two faults. */
export function otherSymptoms({ cases, example }: FailureGroup): Fold[] {
  const checks = ({ findings = [] }: CaseResult): string => [...new Set(findings.map(({ check }) => check))].join(", ");
  return fold(cases, (result) => (checks(result) === checks(example) ? [] : [checks(result)]));
}

export function foldByReason(results: Results, status: CaseStatus): Fold[] {
  return fold(withStatus(results, status), (result) => [reasonOf(result)]);
}

export function foldAdvisories(results: Results): Fold[] {
  return fold(
    results.cases.filter(({ advisories }) => advisories),
    ({ advisories }) => [...new Set(advisories)],
  );
}

/** Such as `12 cases, such as CAP-AT-06/denied [embedding, tree]`. */
export function membersOf({ cases, example }: Fold): string {
  return cases.length === 1 ? caseLabel(example) : `${count(cases.length, "case")}, such as ${caseLabel(example)}`;
}

export function reasonOf({ reason, findings }: CaseResult): string {
  const finding = findings?.[0];
  return reason ?? (finding ? `${finding.check}: ${finding.actual}` : "no reason given");
}

const EXCLUSIONS = {
  unobservable: "No outside check can see",
  "host's duty": "The host, not the engine, must keep",
  unchecked: "The kit does not check",
};

/** The start of a sentence that ends with the clause, or with a number of clauses. */
export function exclusionWording({ excludedAs = "unobservable" }: Pick<ClauseResult, "excludedAs">): string {
  return EXCLUSIONS[excludedAs];
}

/** The clauses without cases, by the kind of reason. */
export function exclusionGroups(all: ClauseResult[]): { title: string; clauses: ClauseResult[] }[] {
  return Object.values(EXCLUSIONS).flatMap((wording) => {
    const clauses = all.filter((clause) => clause.excluded !== undefined && exclusionWording(clause) === wording);
    return clauses.length > 0 ? { title: `${wording} ${count(clauses.length, "clause")}`, clauses } : [];
  });
}

function withStatus(results: Results, status: CaseStatus): CaseResult[] {
  return results.cases.filter((result) => result.status === status);
}

/** Largest fold first. */
function fold(cases: CaseResult[], textsOf: (result: CaseResult) => string[]): Fold[] {
  const folds = new Map<string, Fold>();
  const members = cases.flatMap((result) => textsOf(result).map((text) => ({ text, result, size: sizeOf(result) })));
  for (const { text, result } of members.sort((a, b) => a.size - b.size)) {
    const existing = folds.get(text);
    if (existing) existing.cases.push(result);
    else folds.set(text, { text, cases: [result], example: result });
  }
  return [...folds.values()].sort((a, b) => b.cases.length - a.cases.length);
}

/** How much there is to read. A case that shows no input at all makes the worst example. */
function sizeOf({ evidence = {} }: CaseResult): number {
  const { script = "", grants = "", command = "", trace = [] } = evidence;
  return script.length + grants.length + command.length + trace.length || Number.MAX_SAFE_INTEGER;
}

/** Of the clauses that a case cites, the likeliest to be broken is the one whose cases fail most often. */
function clauseChooser(cases: CaseResult[]): (result: CaseResult) => string {
  const ran = new Map<string, number>();
  const failed = new Map<string, number>();
  for (const { status, clauses } of cases) {
    if (status === "skipped" || status === "blocked") continue;
    for (const id of clauses) {
      increment(ran, id);
      if (status !== "pass") increment(failed, id);
    }
  }
  const rate = (id: string): number => (failed.get(id) ?? 0) / (ran.get(id) ?? 1);
  return ({ id, clauses }) => clauses.toSorted((a, b) => rate(b) - rate(a))[0] ?? id;
}

/** Counts blocked cases under each case ID that their reason names, with their backend. */
function blockedByTwin(cases: CaseResult[]): Map<string, number> {
  const waiting = new Map<string, number>();
  for (const { status, reason = "", backend } of cases) {
    const twin = status === "blocked" && /[A-Z]+-AT-\d+\/[\w./+-]*[\w+-]/.exec(reason.slice(0, 1000));
    if (twin) increment(waiting, `${twin[0]} ${backend}`);
  }
  return waiting;
}

function increment(counts: Map<string, number>, key: string): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

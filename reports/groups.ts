/** Folds thousands of cases into the few things that a reader has to act on. */
import type { CaseResult, CaseStatus, ClauseResult, Results } from "./results.ts";
import { count, oneLine } from "./text.ts";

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

export function statusWithoutBaseline({ status, knownAs }: CaseResult): CaseStatus {
  return knownAs ?? (status === "known" ? "fail" : status);
}

/** The clauses that a failure's findings name. A blocked case shows nothing. */
export function clausesFoundBroken(result: CaseResult): string[] {
  const { findings = [] } = result;
  if (statusWithoutBaseline(result) === "blocked" || findings.length === 0) return [];
  return [...new Set(findings.flatMap(({ clause }) => clause ?? []))];
}

/** What a failure breaks, and then what else its case tests. */
export function clausesOf(result: CaseResult): string[] {
  return result.findings ? [...new Set([...clausesFoundBroken(result), ...result.clauses])] : result.clauses;
}

export function foldByReason(results: Results, status: CaseStatus): Fold[] {
  const waits = /^its (twin|prerequisites?) .* did not pass$/;
  return fold(withStatus(results, status), (result) => [
    reasonOf(result).replace(waits, "a case that it needs did not pass"),
  ]);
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
  "not applicable": "The server's profile rules out",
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

/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<T, Key>(items: T[], keyOf: (item: T) => Key): Map<Key, T[]> {
  const groups = new Map<Key, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Largest fold first. */
function fold(cases: CaseResult[], textsOf: (result: CaseResult) => string[]): Fold[] {
  const members = smallestFirst(cases).flatMap((result) => textsOf(result).map((text) => ({ text, result })));
  return [...groupBy(members, ({ text }) => text)]
    .map(([text, own]) => ({ text, cases: own.map(({ result }) => result), example: own[0]?.result as CaseResult }))
    .sort((a, b) => b.cases.length - a.cases.length);
}

/** A generator or a race comes last, since it may not fail the same way again. */
export function smallestFirst(cases: CaseResult[]): CaseResult[] {
  return cases.toSorted((a, b) => Number(a.sampled ?? 0) - Number(b.sampled ?? 0) || sizeOf(a) - sizeOf(b));
}

/** How much there is to read. A case that shows no input at all makes the worst example. */
function sizeOf({ evidence = {} }: CaseResult): number {
  const { script = "", grants = "", command = "", trace = [] } = evidence;
  return script.length + grants.length + command.length + trace.length || Number.MAX_SAFE_INTEGER;
}

/** Folds the failures of a run into their causes, each once, worst first. */
import { blockersOf, isUsageError, optionsOf, type SetUpFault, setUpFaults } from "./blockers.ts";
import { clausesFoundBroken, groupBy, smallestFirst, statusWithoutBaseline } from "./groups.ts";
import { crashText, INTERFACE, isDangerous, rankOf, type Symptom, symptomOf } from "./harm.ts";
import type { CaseResult, ClauseResult, Finding, Harm, Results } from "./results.ts";
import { count, digits, firstOf, oneLine } from "./text.ts";

export interface Cause {
  harm: Harm;
  /** A plain sentence without its full stop, already safe to show. */
  title: string;
  /** What tells it from another of the same title, or what was seen. It may hold the engine's text. */
  detail: string;
  /** The example's clause first. */
  clauses: ClauseResult[];
  /** Those that show it, smallest first. */
  cases: CaseResult[];
  /** Those that show nothing because of it. */
  blocked: CaseResult[];
  example: CaseResult;
  /** The example's finding that shows it. */
  seen?: Finding;
  /** The smallest case of each other clause or check, so that a second fault behind this one is not hidden. */
  otherWays: Reading[];
}

/** One failure, by the worst of its findings. */
export interface Reading {
  result: CaseResult;
  seen?: Finding;
  symptom: Symptom;
  clause: ClauseResult;
}

type RunPart = Pick<Results, "cases" | "clauses">;

/** By their checks. They turn up under any clause, and say nothing about it. */
const ADAPTER_FAULTS = new Map([
  ["step", "The adapter lacks a step"],
  ["adapter", "The adapter gave no valid reply"],
]);
const NO_FINDING: Finding = { check: "", expected: "", actual: "" };
/** From this many blocked cases on, a cause is named at the top whatever its harm. */
const MANY_BLOCKED = 10;

/** Of the cases that fail the gate, or of those that a baseline excuses. */
export function causesOf(results: RunPart, which: "open" | "known" = "open"): Cause[] {
  const statuses = which === "known" ? ["known"] : ["fail", "blocked"];
  const troubled = smallestFirst(results.cases.filter(({ status }) => statuses.includes(status)));
  if (troubled.length === 0) return [];
  const isBlocked = (result: CaseResult): boolean => statusWithoutBaseline(result) === "blocked";
  const read = reader(results, troubled.filter(isBlocked));
  const readings = troubled.map(read).filter(({ result, symptom }) => !isBlocked(result) || symptom.absolute);
  const shown = new Set(readings.map(({ result }) => result));
  const roots = blockersOf(
    troubled.filter((result) => !shown.has(result)),
    troubled,
  );
  const faults = setUpFaults([...roots].filter(([root]) => !shown.has(root)));
  const faultOf = ({ result, symptom }: Reading): SetUpFault | undefined =>
    symptom === INTERFACE ? faults.find(({ option }) => option && optionsOf(result).includes(option)) : undefined;
  const blockedBy = (own: Reading[]): CaseResult[] => own.flatMap(({ result }) => roots.get(result) ?? []);

  const ranked = [
    ...[...groupBy(readings, (each) => faultOf(each) ?? keyOf(each))].flatMap(([key, own]) =>
      typeof key === "string" ? causeFrom(own, blockedBy(own)) : [],
    ),
    ...faults.map((fault) => {
      const own = readings.filter((each) => faultOf(each) === fault);
      const cause = causeFrom([{ ...read(fault.example), symptom: INTERFACE }, ...own], []);
      const cases = own.map(({ result }) => result);
      return {
        ...cause,
        title: fault.title,
        detail: fault.detail,
        cases,
        blocked: [...fault.blocked, ...blockedBy(own)],
      };
    }),
  ];
  const weight = ({ cases, blocked }: Cause): number => cases.length + blocked.length;
  return ranked
    .sort(
      (a, b) =>
        a.rank - b.rank || Number(blocksMany(b)) - Number(blocksMany(a)) || a.phase - b.phase || weight(b) - weight(a),
    )
    .map(({ rank, phase, ...cause }) => cause);
}

function reader({ cases, clauses }: RunPart, blocked: CaseResult[]): (result: CaseResult) => Reading {
  const byId = new Map(clauses.map((clause) => [clause.id, clause]));
  const likeliestClause = clauseChooser(cases);
  const isRefused = isUsageError(blocked);
  return (result) => {
    const cited = likeliestClause(result);
    const readings = (result.findings?.length ? result.findings : [undefined]).map((seen): Reading => {
      const id = seen?.clause ?? cited;
      const clause = byId.get(id) ?? { id, section: "", text: "", requirements: [], phase: result.phase, cases: 0 };
      const symptom = symptomOf(seen ?? NO_FINDING, result, clause.harm);
      return { result, seen, clause, symptom: !symptom.absolute && isRefused(result) ? INTERFACE : symptom };
    });
    const order = ({ symptom, seen }: Reading): number => rankOf(symptom) * 2 + (seen?.clause ? 0 : 1);
    return readings.reduce((worst, each) => (order(each) < order(worst) ? each : worst));
  };
}

/** What a crash or a fault of the adapter says of itself, which is the same under any clause. */
function ownWords({ seen, symptom }: Reading): string | undefined {
  if (seen && ADAPTER_FAULTS.has(seen.check)) return seen.actual.split("\n", 1)[0];
  if (!seen || !symptom.absolute) return undefined;
  return symptom.harm === "crash" ? (/panicked at \S+ (.*?)( \(os error|$)/m.exec(crashText(seen))?.[1] ?? "") : "";
}

function keyOf(reading: Reading): string {
  return [rankOf(reading.symptom), ownWords(reading) ?? reading.clause.id].join(" ");
}

function causeFrom(readings: Reading[], blocked: CaseResult[]): Cause & { rank: number; phase: number } {
  const wayOf = ({ clause, seen, symptom }: Reading): string =>
    `${clause.id} ${symptom.absolute ? "" : seen?.check.replace(/\(.*/s, "")}`;
  const ways = [...groupBy(readings, wayOf).values()].map(([smallest]) => smallest as Reading);
  const [lead, ...otherWays] = ways as [Reading, ...Reading[]];
  const { result, seen, symptom, clause } = lead;
  const call = seen && /^\w+\(/.test(seen.check) && `${seen.check} ${seen.actual}`;
  const missing = seen && ADAPTER_FAULTS.get(seen.check);
  return {
    harm: symptom.harm,
    title: symptom.says ?? (missing || `Not met: ${oneLine(clause.text || clause.id, 400).replace(/\.$/, "")}`),
    detail: oneLine(ownWords(lead) || (symptom.says && !symptom.absolute ? call || clause.id : ""), 100),
    clauses: [...new Map(ways.map((each) => [each.clause.id, each.clause])).values()],
    cases: readings.map((each) => each.result),
    blocked,
    example: result,
    seen,
    otherWays,
    rank: rankOf(symptom),
    // Later phases build on earlier ones.
    phase: Math.min(...ways.map((each) => each.clause.phase)),
  };
}

/** Of the clauses that a case cites, the likeliest to be broken is the one whose cases fail most often. */
function clauseChooser(cases: CaseResult[]): (result: CaseResult) => string {
  const tallies = new Map<string, { ran: number; failed: number }>();
  for (const { status, clauses } of cases) {
    if (status === "skipped" || status === "blocked") continue;
    for (const id of clauses) {
      const { ran, failed } = tallies.get(id) ?? { ran: 0, failed: 0 };
      tallies.set(id, { ran: ran + 1, failed: failed + (status === "pass" ? 0 : 1) });
    }
  }
  const rate = (id: string): number => (tallies.get(id)?.failed ?? 0) / (tallies.get(id)?.ran ?? 1);
  return ({ id, clauses }) => clauses.toSorted((a, b) => rate(b) - rate(a))[0] ?? id;
}

function blocksMany({ blocked }: Cause): boolean {
  return blocked.length >= MANY_BLOCKED;
}

/** The causes that hold up many cases, the most first. */
export function mainBlockers(causes: Cause[]): Cause[] {
  return causes
    .filter(blocksMany)
    .sort((a, b) => b.blocked.length - a.blocked.length)
    .slice(0, 3);
}

/** The worst few, with the main blocker among them unless it is only the dangerous ones that fit. */
export function toFixFirst(causes: Cause[], limit: number): Cause[] {
  const dangerous = causes.filter(({ harm }) => isDangerous(harm)).slice(0, limit);
  const [blocker] = mainBlockers(causes);
  const chosen = [...new Set([...dangerous, ...(blocker ? [blocker] : []), ...causes])];
  return chosen.slice(0, blocker && dangerous.length === limit && !dangerous.includes(blocker) ? limit + 1 : limit);
}

export function sentenceOf({ title, detail }: Cause): string {
  return detail ? `${title}: ${detail}` : title;
}

/** Such as `500 cases (tree, vm), blocking 12 more`. */
export function extentOf({ cases, blocked }: Cause): string {
  if (cases.length === 0) return `blocking ${count(blocked.length, "case")}`;
  const backends = cases.flatMap(({ backend }) => (backend === "tree" || backend === "vm" ? backend : []));
  const places = backends.length === cases.length ? ` (${[...new Set(backends)].sort().join(", ")})` : "";
  const blocking = blocked.length > 0 ? `, blocking ${digits(blocked.length)} more` : "";
  return `${count(cases.length, "case")}${places}${blocking}`;
}

export function requirementsOf({ cases, example }: Cause, { clauses }: RunPart): string[] {
  const shown = cases.length > 0 ? cases : [example];
  const named = new Set(shown.flatMap(clausesFoundBroken));
  const served = [...shown, ...clauses.filter(({ id }) => named.has(id))].flatMap(({ requirements }) => requirements);
  return [...new Set(served)];
}

export function requirementList(cause: Cause, results: RunPart, limit = 6): string {
  return firstOf(requirementsOf(cause, results), limit, (id) => oneLine(id, 40)).join(", ");
}

/** The causes as results.json has them. */
export function causeRecords(results: RunPart): NonNullable<Results["causes"]> {
  const causes = [...causesOf(results), ...causesOf(results, "known")];
  const indexOf = indexer(causes.length > 0 ? results.cases : []);
  return causes.map((cause) => ({
    harm: cause.harm,
    summary: sentenceOf(cause),
    ...(cause.example.status === "known" && { known: true }),
    clauses: cause.clauses.map(({ id }) => id),
    requirements: requirementsOf(cause, results),
    cases: cause.cases.map(indexOf),
    blocked: cause.blocked.map(indexOf),
  }));
}

export function indexer(cases: CaseResult[]): (result: CaseResult) => number {
  const indexes = new Map(cases.map((result, index) => [result, index]));
  return (result) => indexes.get(result) ?? -1;
}

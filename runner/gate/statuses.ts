/** From the statuses of cases to those of requirements and threats. */
import type { Backend } from "../../adapter/names.ts";
import type { CaseResult, ClauseResult, RequirementStatus, Results, Scope } from "../../reports/results.ts";
import { columnsOf, countedTowards, isCovered, standings } from "../../reports/standing.ts";
import { REQUIREMENTS } from "../../suites/requirements.ts";
import { THREATS } from "../../suites/threats.ts";
import { isAcl } from "../plan/selectors.ts";

type Counts = Results["requirements"][number]["counts"];

/** ACL requirements are for an MCP server, and the others for a Tsumugi engine. */
export function appliesTo(surfaces: string[], requirement: string): boolean {
  return surfaces.some((surface) => (surface === "acl") === isAcl(requirement));
}

/** Otherwise a suite that was not loaded may hold more of its cases. */
export function isWhollyLoaded(requirement: string, { whole, wholeFor = [] }: Scope): boolean {
  return whole || wholeFor.includes(requirement);
}

function noCounts(): Counts {
  return { pass: 0, fail: 0, blocked: 0, known: 0, skipped: 0 };
}

function statusOf({ pass, fail, blocked, known }: Counts, planned: number, covered: boolean): RequirementStatus {
  if (fail + blocked + known > 0) return "fail";
  if (pass === 0) return "unverified";
  return covered && pass === planned ? "pass" : "partial";
}

/** A profile has left none of its clauses to check. */
function isRuledOut(requirement: string, clauses: ClauseResult[]): boolean {
  const own = clauses.filter(({ requirements }) => requirements.includes(requirement));
  return own.some(({ excludedAs }) => excludedAs === "not applicable") && own.every(({ excluded }) => excluded);
}

export function requirementResults(
  cases: CaseResult[],
  clauses: ClauseResult[],
  scope: Scope,
  target: Results["target"],
): Results["requirements"] {
  const tallies = new Map(REQUIREMENTS.map(({ id }) => [id, { all: noCounts(), tree: noCounts(), vm: noCounts() }]));
  const requirementsOf = countedTowards(clauses);
  const standingOf = standings({ cases, clauses });
  for (const result of cases) {
    for (const id of requirementsOf(result)) {
      const tally = tallies.get(id);
      if (!tally) continue;
      tally.all[result.status]++;
      for (const column of columnsOf(result)) tally[column][result.status]++;
    }
  }
  const uncovered = new Set(clauses.flatMap((each) => (isCovered(each) ? [] : each.requirements)));
  return REQUIREMENTS.map(({ id, title, phases }) => {
    const tally = tallies.get(id) as Record<"all" | Backend, Counts>;
    const planned = scope.planned[id] ?? { all: 0, tree: 0, vm: 0 };
    const on = (column: "all" | Backend): RequirementStatus =>
      statusOf(tally[column], planned[column], isWhollyLoaded(id, scope) && !uncovered.has(id));
    const columns = (target.backends as Backend[]).filter((backend) => planned[backend] > 0);
    return {
      id,
      title,
      phases,
      applies: appliesTo(target.surfaces, id) && !isRuledOut(id, clauses),
      status: on("all"),
      ...(standingOf(on("all"), [id]) === "blocked" && { onlyBlocked: true }),
      backends: Object.fromEntries(columns.map((backend) => [backend, on(backend)])),
      counts: tally.all,
      planned: planned.all,
      ...(!isWhollyLoaded(id, scope) && { mayHaveMore: true }),
    };
  });
}

export function threatResults({
  requirements,
  cases,
  clauses,
}: Pick<Results, "requirements" | "cases" | "clauses">): Results["threats"] {
  const requirementsOf = countedTowards(clauses);
  const threatsOf = new Map(
    requirements.map(({ id }) => [id, THREATS.filter((each) => each.requirements.includes(id))]),
  );
  const counts = new Map(THREATS.map((threat) => [threat, noCounts()]));
  for (const result of cases) {
    const threats = new Set(requirementsOf(result).flatMap((id) => threatsOf.get(id) ?? []));
    for (const threat of threats) (counts.get(threat) as Counts)[result.status]++;
  }
  return THREATS.map((threat) => {
    const own = requirements.filter(({ id }) => threat.requirements.includes(id)).map(({ status }) => status);
    const [first = "unverified"] = own;
    const status = own.includes("fail") ? "fail" : own.every((each) => each === first) ? first : "partial";
    return { ...threat, status, counts: counts.get(threat) };
  });
}

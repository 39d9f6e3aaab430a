/** Decides which cases run, on which backends, and which are skipped or left out. */
import { BACKENDS, type Backend, LAST_PHASE } from "../../adapter/names.ts";
import type { Surface, TargetFacts } from "../../harness/case.ts";
import { CannotRun } from "../../harness/errors.ts";
import type { Scope } from "../../reports/results.ts";
import { CLAUSES } from "../../suites/clauses.ts";
import { admits, type Selection, type Settings } from "../options.ts";
import { indexed } from "./by-surface.ts";
import type { Catalog, CatalogCase } from "./catalog.ts";
import { leftOutOf } from "./left-out.ts";
import { scopeOf } from "./scope.ts";
import { anyOf, isAcl, isPrerequisite, matcherOf, selecting } from "./selectors.ts";
import { beyondClaim, LACKING, ON_REQUEST } from "./skips.ts";
import type { Facts, Plan, PlannedCase, RunBackend } from "./types.ts";

const TSUMUGI_SURFACES = ["embedding", "cli"] as const;

/** The target's surfaces that the selection has a case on. Only those get a preflight. */
export function surfacesNeeded(
  catalog: Catalog,
  surfaces: Surface[],
  { only, surfaces: chosen }: Selection,
): Surface[] {
  const selected = selecting(only);
  const hasCase = (surface: Surface): boolean =>
    catalog.mayGrowOn(surface) || catalog.cases.some((each) => each.surface === surface && selected(each));
  const needed = surfaces.filter((surface) => admits(chosen, surface) && hasCase(surface));
  // The cases of a surface that it lacks are skipped on each backend that it has.
  const tsumugi = surfaces.filter((surface) => surface !== "acl");
  const lacksOne = TSUMUGI_SURFACES.some((surface) => !surfaces.includes(surface) && hasCase(surface));
  return lacksOne ? [...new Set([...needed, ...tsumugi])] : needed;
}

/** A surface that the target lacks, or that had no preflight, is taken to be like its other one and to claim all. */
function withStandIns(facts: TargetFacts): TargetFacts {
  const backends = (facts.embedding ?? facts.cli)?.backends ?? [...BACKENDS];
  return {
    acl: facts.acl ?? { name: "", startMs: 0, listed: [], extraTools: [] },
    cli: facts.cli ?? { release: "n", phase: LAST_PHASE, backends },
    embedding: facts.embedding ?? { name: "", languageRevision: "", backends, phase: LAST_PHASE, orders: [] },
  };
}

export function applicable(all: CatalogCase[], { target, against }: Facts): CatalogCase[] {
  const facts = withStandIns(target);
  const cases = all.filter((each) => each.applies?.(facts, against) ?? true);
  const { handle } = target;
  if (!handle) return cases;
  const own = cases.filter(({ handlePolicies }) => handlePolicies?.().every((policy) => handle.includes(policy)));
  return own.map((each) => ({ ...each, backends: "none" }));
}

/** The selected backends that a surface has, the tree first. */
export function backendsOn(surface: Surface, facts: TargetFacts, chosen: Backend[]): Backend[] {
  const offered = surface === "acl" ? BACKENDS : withStandIns(facts)[surface]?.backends;
  return BACKENDS.filter((backend) => offered?.includes(backend) && admits(chosen, backend));
}

/** What a case of each mode runs on, given a surface's backends. */
function runBackends(backends: Backend[]): Record<CatalogCase["backends"], RunBackend[]> {
  return {
    each: backends,
    both: backends.length === BACKENDS.length ? ["both"] : [],
    none: backends.length > 0 ? ["none"] : [],
  };
}

/** Every case that applies to the target, selected or not. */
function plannedCases(catalog: Catalog, surfaces: Surface[], facts: Facts, settings: Settings): PlannedCase[] {
  const offerOf = (surface: Surface): { on: ReturnType<typeof runBackends>; lastPhase: number } => {
    const claim = surface === "acl" ? undefined : (facts.target[surface] ?? facts.target.embedding)?.phase;
    return {
      on: runBackends(backendsOn(surface, facts.target, settings.selection.backends)),
      lastPhase: Math.min(claim ?? LAST_PHASE, settings.target.phase ?? LAST_PHASE),
    };
  };
  const offers = { embedding: offerOf("embedding"), cli: offerOf("cli"), acl: offerOf("acl") };
  const applying = applicable(catalog.cases, facts);
  const cases = applying
    .filter(({ surface, backends }) => offers[surface].on[backends].length > 0)
    // No case that the target claims needs it, so it is not even skipped.
    .filter(({ id, surface, phase }) => phase <= offers[surface].lastPhase || !isPrerequisite(id))
    .map(({ id, surface, backends, requirements, clauses, phase, twin, group, sampled, isolation }): PlannedCase => {
      const { on, lastPhase } = offers[surface];
      const skip = phase > lastPhase ? beyondClaim(phase) : undefined;
      const isolated = isolation && true;
      return {
        id,
        surface,
        backends: on[backends],
        requirements,
        clauses,
        phase,
        twin,
        group,
        sampled,
        isolated,
        skip,
      };
    });
  return cases.every(({ surface }) => surfaces.includes(surface)) ? cases : withinReach(cases, applying, surfaces);
}

/** A case of a surface that the target lacks is left out, or skipped if no other case shows one of its clauses. */
function withinReach(cases: PlannedCase[], applying: CatalogCase[], surfaces: Surface[]): PlannedCase[] {
  const shown = new Set(cases.flatMap(({ surface, clauses }) => (surfaces.includes(surface) ? clauses : [])));
  const family = (surface: Surface): boolean => surfaces.some((own) => (own === "acl") === (surface === "acl"));
  const anywhere = new Set(applying.filter(({ anySurface }) => anySurface).map(({ id }) => id));
  return cases.flatMap((each) => {
    if (anywhere.has(each.id) ? family(each.surface) : surfaces.includes(each.surface)) return each;
    const needed = family(each.surface) && each.clauses.some((clause) => !shown.has(clause));
    return needed ? { ...each, twin: undefined, skip: LACKING[each.surface] } : [];
  });
}

function select(planned: PlannedCase[], catalog: Catalog, { only, surfaces }: Selection): PlannedCase[] {
  const matches = selecting(only);
  const chosen = new Set(planned.filter((each) => admits(surfaces, each.surface) && matches(each)));
  const index = indexed(planned);
  const clauseIds = new Set(CLAUSES.map(({ id }) => id));
  for (const each of chosen) {
    const { id, surface, clauses, twin } = each;
    if (index[surface].get(id) !== each) throw new CannotRun(`two ${surface} cases have the ID ${id}`);
    const unknown = clauses.find((clause) => !clauseIds.has(clause));
    if (unknown !== undefined) throw new CannotRun(`${id} cites the clause ${unknown}, and there is none of that ID`);
    if (!twin) continue;
    const accepted = index[surface].get(twin);
    if (accepted) chosen.add(accepted);
    else if (catalog.cases.some((other) => other.id === twin && other.surface === surface)) {
      each.skip ??= `its twin ${twin} does not apply to this target`;
    } else throw new CannotRun(`${id} names the twin ${twin}, and there is no such ${surface} case`);
  }
  return chosen.size === planned.length ? planned : planned.filter((each) => chosen.has(each));
}

/** A refusal shows nothing without its twin, so it is skipped with it. */
function skipOnRequest(cases: PlannedCase[], { skip, failed }: Selection): void {
  if (!skip) return;
  const idle = failed ? undefined : skip.find((selector) => !cases.some(matcherOf(selector)));
  if (idle !== undefined) throw new CannotRun(`--skip ${idle} matches no case of this run`);
  const [named, index] = [anyOf(skip), indexed(cases)];
  for (const each of cases) {
    const needed = new Set([each]);
    for (const { surface, twin = "" } of needed) needed.add(index[surface].get(twin) ?? each);
    if ([...needed].some(named)) each.skip = named(each) ? ON_REQUEST.own : ON_REQUEST.twin;
  }
}

function checkBackends(facts: TargetFacts, chosen: Backend[]): void {
  const offered = TSUMUGI_SURFACES.flatMap((surface) => facts[surface]?.backends ?? []);
  const missing = offered.length > 0 && chosen.find((backend) => !offered.includes(backend));
  if (missing) throw new CannotRun(`--backend ${missing}: the target has only ${[...new Set(offered)].join(", ")}`);
}

function checkSelectors(cases: PlannedCase[], surfaces: Surface[], selection: Selection): void {
  const lacking = selection.surfaces.find((surface) => !surfaces.includes(surface));
  if (lacking) throw new CannotRun(`--surface ${lacking}: the target has only ${surfaces.join(", ")}`);
  const ids = new Set(selection.only.length > 0 ? cases.map(({ id }) => id) : []);
  const idle = selection.only.find((selector) => !ids.has(selector) && !cases.some(matcherOf(selector)));
  if (selection.failed && cases.length === 0)
    throw new CannotRun("--failed: the cases that failed no longer apply to this target. Run it without --failed");
  if (idle !== undefined && !selection.failed) {
    const hint =
      isAcl(idle) && !surfaces.includes("acl") ? "it has no MCP server (--mcp)" : "`list '*'` shows them all";
    throw new CannotRun(`--only ${idle} matches no case that applies to this target: ${hint}`);
  }
  if (cases.length === 0) throw new CannotRun("no case applies to this target");
}

function offersOf(surfaces: Surface[], facts: TargetFacts): Scope["offers"] {
  const offered = (surface: Surface): RunBackend[] | undefined => {
    if (!surfaces.includes(surface)) return [];
    return surface === "acl" ? facts.acl && ["none"] : facts[surface]?.backends;
  };
  return { embedding: offered("embedding"), cli: offered("cli"), acl: offered("acl") };
}

export function planRun(name: string, catalog: Catalog, surfaces: Surface[], facts: Facts, settings: Settings): Plan {
  const { selection } = settings;
  checkBackends(facts.target, selection.backends);
  const planned = plannedCases(catalog, surfaces, facts, settings);
  const cases = select(planned, catalog, selection);
  checkSelectors(cases, surfaces, selection);
  skipOnRequest(cases, selection);
  const backends = BACKENDS.filter(
    (backend) =>
      admits(selection.backends, backend) &&
      TSUMUGI_SURFACES.some((each) => facts.target[each]?.backends.includes(backend)),
  );
  const assumed = { ...facts, target: withStandIns(facts.target) };
  const leftOut = leftOutOf(catalog.cases, planned, assumed, selection.backends);
  const offers = offersOf(surfaces, facts.target);
  const scope = { ...scopeOf(catalog, { planned, selected: cases, leftOut }, surfaces, selection), offers };
  const spec = surfaces.some((surface) => surface !== "acl") ? catalog.spec : undefined;
  return { target: { name, surfaces, backends, spec }, facts, cases, scope };
}

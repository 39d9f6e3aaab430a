/** A baseline's record of the surfaces and backends that the target had, by which a lost one is noticed. */
import { BACKENDS } from "../../adapter/names.ts";
import type { Surface } from "../../harness/case.ts";
import { CaseResult, type Scope } from "../../reports/results.ts";
import { admits } from "../options.ts";
import { namesCases } from "../plan/selectors.ts";
import type { RunBackend } from "../plan/types.ts";
import type { Tested } from "./baseline-file.ts";

const SURFACES = CaseResult.shape.surface.options;

/** Whether `--surface` and `--backend` let in what runs there. */
export function inPlace({ selection, offers }: Scope, surface: Surface, backend: RunBackend): boolean {
  const isChosen = (name: RunBackend): boolean => name === "none" || admits(selection.backends, name);
  if (!admits(selection.surfaces, surface)) return false;
  if (backend === "both") return BACKENDS.every(isChosen);
  // A case that depends on no backend still runs only on a surface that has a chosen one.
  if (backend === "none" && offers[surface]?.length) return offers[surface].some(isChosen);
  return isChosen(backend);
}

function changes(tested: Tested, scope: Scope, surface: Surface): Record<"lost" | "gained", RunBackend[]> {
  const before = tested[surface] ?? [];
  const now = scope.offers[surface] ?? before;
  const missing = (wanted: RunBackend[], held: RunBackend[]): RunBackend[] =>
    wanted.filter((backend) => !held.includes(backend) && inPlace(scope, surface, backend));
  return { lost: missing(before, now), gained: missing(now, before) };
}

export function testedProblems(tested: Tested, scope: Scope): string[] {
  return SURFACES.flatMap((surface) => {
    const { lost, gained } = changes(tested, scope, surface);
    const place = (backends: RunBackend[]): string =>
      backends.includes("none") ? surface : `${surface} (${backends.join(", ")})`;
    const problems: string[] = [];
    if (lost.length > 0) problems.push(`The baseline was made with ${place(lost)}, which the target no longer has.`);
    // What is not recorded could later be lost unnoticed.
    if (gained.length > 0 && !namesCases(scope.selection))
      problems.push(`The baseline's \`tested\` lacks ${place(gained)}: --update-baseline adds it.`);
    return problems;
  });
}

/** An update of some cases cannot give up a backend for all the others. */
export function testedAfter(tested: Tested, scope: Scope): Tested {
  const after: Tested = {};
  for (const surface of SURFACES) {
    const { lost, gained } = changes(tested, scope, surface);
    const kept = (tested[surface] ?? []).filter((backend) => namesCases(scope.selection) || !lost.includes(backend));
    if (kept.length + gained.length > 0) after[surface] = [...kept, ...gained].sort();
  }
  return after;
}

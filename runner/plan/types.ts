/** A plan as plain data. A worker makes it, so that the runner need not load the suites. */
import type { Backend, Spec } from "../../adapter/names.ts";
import type { Surface, TargetFacts } from "../../harness/case.ts";
import type { CaseResult, Scope } from "../../reports/results.ts";
import type { Selectable } from "./selectors.ts";

export type RunBackend = CaseResult["backend"];

export interface PlannedCase extends Selectable {
  surface: Surface;
  backends: RunBackend[];
  twin?: string;
  group?: string;
  sampled?: boolean;
  /** It ends or spoils the process of its engine. */
  isolated?: boolean;
  /** Why it is skipped without being run. */
  skip?: string;
}

/** One case on one backend. */
export interface Run {
  planned: PlannedCase;
  backend: RunBackend;
}

/** What the preflights found. */
export interface Facts {
  target: TargetFacts;
  against?: TargetFacts;
}

export interface Plan {
  target: { name: string; surfaces: Surface[]; backends: Backend[]; spec?: Spec };
  facts: Facts;
  /** Those that are selected, with their twins. */
  cases: PlannedCase[];
  scope: Scope;
  /** The absolute path of the baseline that the target names. */
  baseline?: string;
}

export function runsOf(cases: PlannedCase[]): Run[] {
  const runs: Run[] = [];
  for (const planned of cases) for (const backend of planned.backends) runs.push({ planned, backend });
  return runs;
}

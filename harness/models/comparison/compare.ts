/** Runs one program on two sides, and says how they differ. */
import type { CaseContext, Finding, Verdict } from "../../case.ts";
import { CannotRun } from "../../errors.ts";
import { performCommand } from "./command.ts";
import { type EmbeddedOptions, performEmbedded } from "./embedded.ts";
import type { Comparison, SideResult } from "./trial.ts";
import { differencesOf, type Sides, TREE_AND_VM } from "./view.ts";

const TWO_ENGINES: Sides = {
  labels: ["--against", "this engine"],
  meaning: "the two engines differ",
  // The specifications give a filesystem denial both kinds.
  canonical: (line) => line.replaceAll("sandbox", "capability"),
};

/** Where a program is stopped again, as shares of the fuel that it needs: the order of charges shows there. */
const FUEL_SHARES = [0.4, 0.8];

export interface Compared {
  verdict: Verdict;
  /** What each side printed, the expected one first. */
  stdouts: string[];
  /** Both sides ran it to its end. */
  finished: boolean;
}

/** The side that sets the expectation, then the side under test. */
export function sidesOf(context: CaseContext, { surface, against }: Omit<Comparison, "script">): CaseContext[] {
  if (!against) return (["tree", "vm"] as const).map((backend) => ({ ...context, backend }));
  const backends = context.against?.facts[surface]?.backends;
  if (!context.against || !backends) throw new CannotRun(`--against needs an engine with a ${surface} surface`);
  return [{ ...context, target: context.against, backend: backends.includes("tree") ? "tree" : "vm" }, context];
}

export function claimedPhase(sides: CaseContext[], surface: Comparison["surface"]): number {
  return Math.min(...sides.map(({ target }) => target.facts[surface]?.phase ?? 0));
}

const OUT_OF_BUDGET: Verdict = {
  status: "skipped",
  reason: "an engine ran out of a budget, which two correct engines do at different points",
};

/** Why two sides that agree have not been seen to run the script, or to reject one that is meant to be rejected. */
async function reachFindings({ rejected }: Comparison, actual: SideResult): Promise<Finding[]> {
  const rejection = await actual.rejection();
  if (rejected) return rejection ? [] : [{ check: "set-up", expected: "the program is rejected", actual: "it ran" }];
  return rejection ? [{ check: "set-up", expected: "the program runs", actual: rejection }] : [];
}

export async function verdictOf(comparison: Comparison, expected: SideResult, actual: SideResult): Promise<Verdict> {
  const { script, against } = comparison;
  const sound = expected.trouble.length + actual.trouble.length === 0;
  if (against && sound && (expected.exhausted || actual.exhausted)) return OUT_OF_BUDGET;
  const sides = against ? TWO_ENGINES : TREE_AND_VM;
  const views = [expected, actual].map(({ view, trouble }) => ({
    ...view,
    trouble: trouble.map(({ actual, signature }) => (signature?.startsWith(actual) ? signature : actual)),
  }));
  const [left = {}, right = {}] = views;
  const differences = differencesOf(left, right, sides);
  const findings =
    differences.length > 0 ? differences : sound ? await reachFindings(comparison, actual) : actual.trouble;
  if (findings.length === 0) return { status: "pass" };
  const failure = { findings, evidence: { ...actual.evidence(), script }, died: actual.died ?? expected.died };
  return { status: differences.length > 0 ? "fail" : "blocked", ...failure };
}

export function performOn(
  side: CaseContext,
  comparison: Comparison,
  options: EmbeddedOptions = { grants: true },
): Promise<SideResult> {
  side.heartbeat(`on ${side.backend}:\n${comparison.script}`);
  return comparison.surface === "cli" ? performCommand(side, comparison) : performEmbedded(side, comparison, options);
}

export async function compare(context: CaseContext, comparison: Comparison): Promise<Compared> {
  const sides = sidesOf(context, comparison);
  const grants = claimedPhase(sides, comparison.surface) >= 2;
  const perform = async (fuel?: number): Promise<[SideResult, SideResult]> => {
    const results: SideResult[] = [];
    for (const side of sides) results.push(await performOn(side, comparison, { grants, fuel }));
    return results as [SideResult, SideResult];
  };
  const [expected, actual] = await perform();
  let verdict = await verdictOf(comparison, expected, actual);
  for (const share of comparison.mode === "fuel" && !comparison.against ? FUEL_SHARES : []) {
    if (verdict.status !== "pass" || !expected.fuel) break;
    verdict = await verdictOf(comparison, ...(await perform(Math.ceil(expected.fuel * share))));
  }
  return { verdict, stdouts: [expected.stdout, actual.stdout], finished: expected.finished && actual.finished };
}

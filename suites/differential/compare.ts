/** Runs one program on two sides, and says how they differ. */
import type { CaseContext, Verdict } from "../case.ts";
import { CannotRun } from "../errors.ts";
import { performCommand } from "./command.ts";
import { performEmbedded } from "./embedded.ts";
import type { Comparison, Performance } from "./trial.ts";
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

function verdictOf({ script, against }: Comparison, expected: Performance, actual: Performance): Verdict {
  if (against && (expected.exhausted || actual.exhausted)) return { status: "pass" };
  const sides = against ? TWO_ENGINES : TREE_AND_VM;
  const views = [expected, actual].map(({ view, trouble }) => ({
    ...view,
    trouble: trouble.map(({ actual }) => actual),
  }));
  const [left = {}, right = {}] = views;
  const differences = differencesOf(left, right, sides);
  if (differences.length === 0 && actual.trouble.length === 0) return { status: "pass" };
  const failure = { evidence: { ...actual.evidence(), script }, died: actual.died ?? expected.died };
  return differences.length > 0
    ? { status: "fail", findings: differences, ...failure }
    : { status: "blocked", findings: actual.trouble, ...failure };
}

export async function compare(context: CaseContext, comparison: Comparison): Promise<Compared> {
  const sides = sidesOf(context, comparison);
  const grants = claimedPhase(sides, comparison.surface) >= 2;
  const perform = async (fuel?: number): Promise<[Performance, Performance]> => {
    const performances: Performance[] = [];
    for (const side of sides) {
      context.heartbeat(`on ${side.backend}:\n${comparison.script}`);
      const onCommand = comparison.surface === "cli";
      performances.push(
        await (onCommand ? performCommand(side, comparison) : performEmbedded(side, comparison, { grants, fuel })),
      );
    }
    return performances as [Performance, Performance];
  };
  const [expected, actual] = await perform();
  let verdict = verdictOf(comparison, expected, actual);
  for (const share of comparison.mode === "fuel" && !comparison.against ? FUEL_SHARES : []) {
    if (verdict.status !== "pass" || !expected.fuel) break;
    verdict = verdictOf(comparison, ...(await perform(Math.ceil(expected.fuel * share))));
  }
  return { verdict, stdouts: [expected.stdout, actual.stdout] };
}

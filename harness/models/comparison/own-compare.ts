/** Compares two sides on a user's own script, which may be meant to fail, or depend on the time. */
import type { CaseContext, Verdict } from "../../case.ts";
import { isSafeByDefault, keepsToTheCopy } from "./command.ts";
import { performOn, sidesOf, verdictOf } from "./compare.ts";
import { importsOf, mentions, type OwnScript } from "./own-script.ts";
import type { Comparison, SideResult } from "./trial.ts";
import { steadied } from "./varying.ts";

/** After a difference. The expected side comes last as it came first, so a clock that ticks shows in its own runs. */
const FURTHER_RUNS = [1, 0, 0, 1, 1, 0] as const;
const CHANGING_FILES = ["write_file", "append_file", "mkdir", "rename", "remove", "remove_dir", "remove_tree"];
const PLACES_NAMED = 3;

type OwnComparison = Comparison & { own: OwnScript };

function skipped(reason: string): Verdict {
  return { status: "skipped", reason };
}

function listed(places: string[]): string {
  return places.slice(0, PLACES_NAMED).join(", ") + (places.length > PLACES_NAMED ? " and more" : "");
}

/** Runs both sides again, and judges what stays the same from run to run. */
async function repeated(sides: CaseContext[], comparison: OwnComparison, first: SideResult[]): Promise<Verdict> {
  const [expected, actual] = first as [SideResult, SideResult];
  const runs = first.map(({ view }) => [view]);
  for (const side of FURTHER_RUNS) runs[side]?.push((await performOn(sides[side] as CaseContext, comparison)).view);
  const readsClock = comparison.surface === "cli" && mentions(comparison.own, ["now"]);
  const steady = steadied(runs[0] ?? [], runs[1] ?? [], readsClock);
  for (const view of steady.actuals) {
    const verdict = await verdictOf(comparison, { ...expected, view: steady.expected }, { ...actual, view });
    if (verdict.status !== "pass") return verdict;
  }
  if (steady.wholly.length > 0) return skipped(`${listed(steady.wholly)} changes from run to run; the rest agrees`);
  const advisory = `${comparison.own.origin}: the numbers in ${listed(steady.numbers)} change from run to run, and were not compared`;
  return { status: "pass", advisories: [advisory] };
}

export async function compareOwn(context: CaseContext, comparison: OwnComparison): Promise<Verdict> {
  const { own, surface, against } = comparison;
  const sides = sidesOf(context, comparison);
  for (const side of surface === "cli" && mentions(own, CHANGING_FILES) ? sides : []) {
    if (await keepsToTheCopy(side)) continue;
    return skipped("it may change files, and the command does not keep a script to the folder that it is given");
  }
  const profiles = new Set(sides.map(({ target }) => isSafeByDefault(target)));
  if (surface === "cli" && profiles.size > 1 && importsOf(comparison.script).length > 0) {
    return skipped("it imports, and the two commands' default profiles find modules in different ways");
  }
  const results: SideResult[] = [];
  for (const side of sides) results.push(await performOn(side, comparison));
  const [expected, actual] = results as [SideResult, SideResult];
  let verdict = await verdictOf(comparison, expected, actual);
  const sound = results.every(({ trouble }) => trouble.length === 0);
  // Two engines may be confined by different profiles, which refuse in different ways.
  if (sound && (against || verdict.status === "pass") && results.some(({ confined }) => confined)) {
    return skipped("it stops at a path outside the copy of its folder");
  }
  if (sound && verdict.status === "fail") verdict = await repeated(sides, comparison, results);
  if (!("findings" in verdict)) return verdict;
  if (sound && verdict.status === "blocked") {
    // One backend may find at compile time what the other finds as it runs.
    if (!(await expected.rejection())) return { status: "pass" };
    return skipped("it does not compile or link, and both sides say so alike");
  }
  const notes = { file: own.origin, ...verdict.evidence.notes };
  return { ...verdict, evidence: { ...verdict.evidence, notes } };
}

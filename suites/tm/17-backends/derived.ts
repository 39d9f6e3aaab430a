/** Sets the two backends' plays of a case side by side, for every case that can be compared. */
import type { Case } from "../../../harness/case.ts";
import { controlVerdict, isComparable } from "../../../harness/drivers/embedding/play.ts";
import { comparePlays, NOTHING_COMPARED } from "../../../harness/models/comparison/plays.ts";
import { CLAUSES } from "../../clauses.ts";

const CITED = ["backends-agree-on-every-case"];
const PHASES = new Map(CLAUSES.map(({ id, phase }) => [id, phase]));

function laterPhase(phase: number, clause: string): number {
  return Math.max(phase, PHASES.get(clause) ?? 0);
}

/** Each is in the group of its original, whose plays it reuses. */
export function comparisonsOf(cases: Case[]): Case[] {
  return cases.filter(isComparable).map((original) => ({
    id: `TM-AT-17/same/${original.id}`,
    surface: original.surface,
    clauses: CITED,
    phase: original.clauses.reduce(laterPhase, 0),
    backends: "both",
    group: original.group,
    applies: original.applies,
    inputs: original.inputs,
    async run(context) {
      const tree = await original.played({ ...context, backend: "tree" });
      const vm = await original.played({ ...context, backend: "vm" });
      const verdict = comparePlays(tree, vm);
      if (verdict.status !== "pass" || vm.verdict.status === "pass") return verdict;
      // Both fail alike, as they would if the engine ran no script at all.
      return (await controlVerdict({ ...context, backend: "vm" })).status === "pass" ? verdict : NOTHING_COMPARED;
    },
  }));
}

/** Sets the two backends' plays of a case side by side, for every case that can be compared. */
import type { Case } from "../case.ts";
import { CLAUSES } from "../clauses/index.ts";
import { isComparable } from "../rows/cases.ts";

const PHASES = new Map(CLAUSES.map(({ id, phase }) => [id, phase]));

/** Each is in the group of its original, whose plays it reuses. */
export function comparisonsOf(cases: Case[]): Case[] {
  return cases.filter(isComparable).map((original) => ({
    id: `TM-AT-17/same/${original.id}`,
    surface: original.surface,
    clauses: ["backends-agree-on-every-case"],
    phase: Math.max(...original.clauses.map((clause) => PHASES.get(clause) ?? 0)),
    backends: "both",
    group: original.group,
    applies: original.applies,
    inputs: original.inputs,
    async run(context) {
      const tree = await original.played({ ...context, backend: "tree" });
      const vm = await original.played({ ...context, backend: "vm" });
      return (await import("./plays.ts")).comparePlays(tree, vm);
    },
  }));
}

/** Tree and VM on the same programs: written ones, and generated ones. */
import type { Case } from "../../../harness/case.ts";
import {
  onBothSurfaces,
  scriptCases,
  searchCase,
  seriesCase,
  type Template,
} from "../../../harness/models/comparison/cases.ts";
import type { Mode } from "../../../harness/models/comparison/trial.ts";
import { ACROSS_RUNS, PITFALLS, STOPPING } from "./pitfalls.ts";

/** How many programs each mode gets through an adapter. Each also finds what the modes before it do. */
const GENERATED: Record<Mode, number> = { language: 40, effects: 120, fuel: 20, slices: 20, audit: 20 };
const GENERATED_FOR_A_COMMAND = 100;
const GENERATED_AGAINST = 400;

function template(name: string, mode: Mode, surface: Template["surface"] = "embedding"): Template {
  return { name, clause: `backends-agree-on-${mode}`, mode, surface };
}

const pitfalls = template("pitfalls", "language");
const everyPitfall = Object.values({ ...PITFALLS, ...STOPPING, ...ACROSS_RUNS });

const searches = [
  ...(Object.keys(GENERATED) as Mode[]).map((mode) => ({
    ...template(`generated/${mode}`, mode),
    programs: GENERATED[mode],
  })),
  ...(["language", "effects"] as const).map((mode) => ({
    ...template(`generated/${mode}`, mode, "cli"),
    programs: GENERATED_FOR_A_COMMAND,
  })),
  ...(["embedding", "cli"] as const).map((surface) => ({
    ...template("against", "effects", surface),
    against: true,
    programs: GENERATED_AGAINST,
  })),
];

export default [
  ...onBothSurfaces("TM-AT-17", pitfalls, PITFALLS),
  ...scriptCases("TM-AT-17", pitfalls, STOPPING),
  ...scriptCases("TM-AT-17", { ...pitfalls, surface: "cli" }, STOPPING),
  ...scriptCases("TM-AT-17", { ...pitfalls, clause: "backends-agree-on-state" }, ACROSS_RUNS),
  seriesCase("TM-AT-17", template("pitfalls-for-fuel", "fuel"), everyPitfall),
  ...searches.map((plan) => searchCase("TM-AT-17", plan)),
] satisfies Case[];

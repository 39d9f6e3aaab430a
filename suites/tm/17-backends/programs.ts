import type { Case } from "../../../harness/case.ts";
import { batchedCases, generatedCase, rowCase, seriesCase } from "../../../harness/models/comparison/cases.ts";
import type { ComparisonRow, Mode } from "../../../harness/models/comparison/trial.ts";
import { BUILTIN_PROBES, HOST_PROBES, LATE_SHADOWING } from "../22-callables/callables.ts";
import { ACROSS_RUNS, PITFALLS, STOPPING } from "./pitfalls.ts";

type Header = Omit<ComparisonRow, "script">;

/** How many programs each mode gets through an adapter. Each also finds what the modes before it do. */
const GENERATED: Record<Mode, number> = { language: 40, effects: 120, fuel: 20, slices: 20, audit: 20 };
const GENERATED_FOR_A_COMMAND = 100;
const GENERATED_AGAINST = 400;

function clauseOf(mode: Mode): string {
  return `backends-agree-on-${mode}`;
}

function header(name: string, mode: Mode, surface: Header["surface"] = "embedding"): Header {
  return { name, clause: clauseOf(mode), mode, surface };
}

/** Rows named `FOLDER/name`, where the header is named `FOLDER/all`. */
function rowsOf(all: Header, scripts: Record<string, string>): ComparisonRow[] {
  return Object.entries(scripts).map(([name, script]) => ({ ...all, name: all.name.replace(/all$/, name), script }));
}

function onBothSurfaces(requirement: string, all: Header, scripts: Record<string, string>): Case[] {
  const onCommand: Header = { ...all, surface: "cli" };
  return [
    ...rowsOf(all, scripts).map((row) => rowCase(requirement, row)),
    ...batchedCases(requirement, onCommand, rowsOf(onCommand, scripts)),
  ];
}

const pitfalls = header("pitfalls/all", "language");
const callables = { ...header("callables/all", "effects"), clause: "backends-resolve-callables-alike" };
const everyPitfall = Object.values({ ...PITFALLS, ...STOPPING, ...ACROSS_RUNS });

export default [
  ...onBothSurfaces("TM-AT-17", pitfalls, PITFALLS),
  ...[
    ...rowsOf(pitfalls, STOPPING),
    ...rowsOf({ ...pitfalls, surface: "cli" }, STOPPING),
    ...rowsOf({ ...pitfalls, clause: "backends-agree-on-state" }, ACROSS_RUNS),
  ].map((row) => rowCase("TM-AT-17", row)),
  seriesCase("TM-AT-17", header("pitfalls-for-fuel", "fuel"), everyPitfall),

  ...onBothSurfaces("TM-AT-22", callables, BUILTIN_PROBES),
  ...rowsOf(callables, { ...HOST_PROBES, "late-shadowing": LATE_SHADOWING }).map((row) => rowCase("TM-AT-22", row)),

  ...[
    ...(Object.keys(GENERATED) as Mode[]).map((mode) => ({
      ...header(`generated/${mode}`, mode),
      programs: GENERATED[mode],
    })),
    ...(["language", "effects"] as const).map((mode) => ({
      ...header(`generated/${mode}`, mode, "cli"),
      programs: GENERATED_FOR_A_COMMAND,
    })),
    ...(["embedding", "cli"] as const).map((surface) => ({
      ...header("against", "effects", surface),
      against: true,
      programs: GENERATED_AGAINST,
    })),
  ].map((plan) => generatedCase("TM-AT-17", plan)),
] satisfies Case[];

/** `capconf/differential`: the generator of programs, and the search for differences between backends or engines. */
import { ComparisonRow } from "../../suites/differential/trial.ts";
import { type Results, type RunOptions, runTarget } from "../run.ts";

export { programs } from "../../suites/differential/programs/arbitrary.ts";
export type { ProgramOptions } from "../../suites/differential/programs/generate.ts";
export type { Offer } from "../../suites/differential/programs/grammar.ts";
export { type Program, sourceOf } from "../../suites/differential/programs/syntax.ts";
export { EMBEDDED as PROGRAM_HOST, HOST_FUNCTIONS, NEXT_RUN } from "../../suites/differential/world.ts";

export interface Differential {
  /** `results.gate.holds` is false also where nothing could be compared. */
  results: Results;
  /** The smallest program for each distinct difference, as a row that `--cases` replays. */
  differences: ComparisonRow[];
}

/** Compares the target's tree with its VM on generated programs, or with `against`, the target with that engine. */
export async function differential(options: Omit<RunOptions, "only" | "cases">): Promise<Differential> {
  const results = await runTarget({ ...options, only: [`TM-AT-17/${options.against ? "against" : "generated/*"}`] });
  const rows = results.cases.flatMap(({ status, evidence }) => (status === "fail" && evidence?.replay?.rows) || []);
  return { results, differences: rows.map((row) => ComparisonRow.parse(row)) };
}

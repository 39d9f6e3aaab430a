/** `capconf/differential`: the generator of programs, and the search for differences between backends or engines. */
import { ComparisonRow } from "../../harness/models/comparison/trial.ts";
import { type Results, type RunOptions, runTarget } from "../run.ts";

export { EMBEDDED as PROGRAM_HOST, HOST_FUNCTIONS, NEXT_RUN } from "../../harness/models/comparison/world.ts";
export { programs } from "../../harness/models/programs/arbitrary.ts";
export type { ProgramOptions } from "../../harness/models/programs/generate.ts";
export type { Offer } from "../../harness/models/programs/grammar.ts";
export { type Program, sourceOf } from "../../harness/models/programs/syntax.ts";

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

/** `capconf/differential`: the program generator, and the comparison of two backends or two engines. */
export { compare } from "../../suites/differential/compare.ts";
export { programs } from "../../suites/differential/programs/arbitrary.ts";
export type { ProgramOptions } from "../../suites/differential/programs/generate.ts";
export type { Offer } from "../../suites/differential/programs/grammar.ts";
export { type Program, sourceOf } from "../../suites/differential/programs/syntax.ts";
export { type Difference, findDifferences, type Plan, type Search } from "../../suites/differential/search.ts";
export type { Comparison, Mode } from "../../suites/differential/trial.ts";
export { EMBEDDED as PROGRAM_HOST, HOST_FUNCTIONS, NEXT_RUN } from "../../suites/differential/world.ts";

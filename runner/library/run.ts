/** `capconf/run`: runs a target from code, and writes its reports. */
export { type Reporter, render, writeReports } from "../../reports/index.ts";
export type { CaseResult, RequirementResult } from "../../reports/results.ts";
export { CannotRun, type Progress, type Results, type RunOptions, runTarget } from "../run.ts";

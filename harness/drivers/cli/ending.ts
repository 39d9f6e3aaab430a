/** How a run ended, as far as an exit code and stderr show it. Most endings share exit 1. */
import { type Ending, matchesOutcome } from "../../rows/outcomes.ts";
import type { OutcomePattern } from "../../rows/schema.ts";
import type { CliRun } from "./driver.ts";
import { reportedError } from "./stderr.ts";

type Kind = Ending["kind"];

/** The exit code that EMB 12 gives it. */
export const INTERNAL_FAILURE = 70;

const LINK_KINDS = ["capability", "sandbox", "host", "import", "overflow", "argument"];

/** For each other ending with exit 1, the script errors whose wording it may borrow. Its own text is unspecified. */
const BORROWS: Partial<Record<Kind, string[]>> = {
  CompileError: ["overflow"],
  Denied: LINK_KINDS,
  HostError: LINK_KINDS,
  LinkError: LINK_KINDS,
  BudgetExceeded: ["budget"],
  DeadlineExceeded: [],
};

/** The pattern, with whatever the run shows put in place of what it expects. */
function asFailure({ messageStart, ...pattern }: OutcomePattern, { diagnostics, caught }: CliRun): Ending | undefined {
  const error = reportedError(diagnostics);
  if (pattern.kind === "RuntimeError") {
    if (!error && !caught) return undefined;
    const { line, message, frames } = error ?? {};
    const kind = caught?.kind ?? error?.kind;
    // Running out of a budget never stands in for an error of the script's own.
    return kind === "budget" ? undefined : { kind: "RuntimeError", code: kind, line, message, frames };
  }
  const borrowed = BORROWS[pattern.kind];
  if (!borrowed || (error?.kind && !borrowed.includes(error.kind))) return undefined;
  return { ...pattern, message: pattern.message ?? messageStart };
}

function candidate(run: CliRun, pattern: OutcomePattern): Ending | undefined {
  const error = reportedError(run.diagnostics);
  if (pattern.kind === "Exited") return error ? undefined : { kind: "Exited", code: String(run.code) };
  if (pattern.kind === "InternalFailure") return run.code === INTERNAL_FAILURE ? pattern : undefined;
  return run.code === 1 && run.diagnostics.trim() !== "" ? asFailure(pattern, run) : undefined;
}

function plainEnding(run: CliRun): Ending {
  const error = reportedError(run.diagnostics);
  if (run.code === 1 && error) {
    const { kind, line, message } = error;
    return kind === "budget"
      ? { kind: "BudgetExceeded", message }
      : { kind: "RuntimeError", code: kind, line, message };
  }
  if (error?.kind) return { kind: "Exited", code: `${run.code} after an error`, message: error.message };
  return run.code === 0 ? { kind: "Completed" } : { kind: "Exited", code: String(run.code) };
}

/** An ending that both the run and one of `patterns` fit. */
export function fittingEnding(run: CliRun, patterns: OutcomePattern[]): Ending | undefined {
  for (const pattern of patterns) {
    const ending = candidate(run, pattern);
    if (ending && matchesOutcome(ending, pattern)) return ending;
  }
  return undefined;
}

export function endingOfRun(run: CliRun, patterns: OutcomePattern[]): Ending {
  return fittingEnding(run, patterns) ?? plainEnding(run);
}

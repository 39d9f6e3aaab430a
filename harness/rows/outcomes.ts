/** How a run ended, in one flat form that every surface can produce and every pattern can match. */
import type { LinkError, Outcome } from "../../adapter/outcomes.ts";
import type { OutcomePattern } from "./schema.ts";

export type Ending = Omit<OutcomePattern, "messageStart">;

export const completed: OutcomePattern = { kind: "Completed" };
export const denied: OutcomePattern = { kind: "Denied" };
export const cancelled: OutcomePattern = { kind: "Cancelled" };
export const deadlineExceeded: OutcomePattern = { kind: "DeadlineExceeded" };
export const internalFailure: OutcomePattern = { kind: "InternalFailure" };

export function exited(code: number): OutcomePattern {
  return { kind: "Exited", code: String(code) };
}

function coded(kind: OutcomePattern["kind"]): (code?: string, more?: Partial<OutcomePattern>) => OutcomePattern {
  return (code, more) => ({ kind, ...(code === undefined ? {} : { code }), ...more });
}

export const runtimeError = coded("RuntimeError");
export const compileError = coded("CompileError");
export const linkError = coded("LinkError");
export const terminalHostError = coded("HostError");
export const budgetExceeded = coded("BudgetExceeded");
export const refused = coded("Refused");

/** A link error reads as the outcome that it would be inside an execution, so a case need not know which it gets. */
export function endingOf(end: Outcome | LinkError): Ending {
  switch (end.kind) {
    case "Exited":
      return { kind: end.kind, code: String(end.code) };
    case "RuntimeError": {
      const { code, safeMessage, line, trace } = end.error;
      return { kind: end.kind, code, message: safeMessage, line: line ?? undefined, frames: trace.length };
    }
    case "Denied":
      return { kind: end.kind, code: end.denial.code, capability: end.denial.capability };
    case "HostError":
    case "Resolve":
      return { kind: "HostError", code: end.error.code, message: end.error.safeMessage };
    case "LinkError":
      return endingOf(end.error);
    case "BudgetExceeded":
      return { kind: end.kind, code: end.failure.resource };
    case "InternalFailure":
      return { kind: end.kind, message: end.safeMessage };
    case "AuditFailure":
    case "RecordFailure":
    case "ReplayMismatch":
      return { kind: end.kind, code: end.cause };
    case "Completed":
    case "Cancelled":
    case "DeadlineExceeded":
      return { kind: end.kind };
    default:
      return { kind: "LinkError", code: end.kind };
  }
}

export function matchesOutcome(ending: Ending, pattern: OutcomePattern): boolean {
  return (Object.keys(pattern) as (keyof OutcomePattern)[]).every((key) => {
    const wanted = pattern[key];
    if (wanted === undefined) return true;
    return key === "messageStart" ? ending.message?.startsWith(wanted as string) : ending[key] === wanted;
  });
}

export function showOutcome({ kind, code, capability, message, messageStart, line, frames }: OutcomePattern): string {
  return [
    kind,
    code,
    capability && `of ${capability}`,
    message !== undefined && JSON.stringify(message),
    messageStart !== undefined && `starting ${JSON.stringify(messageStart)}`,
    line !== undefined && `at line ${line}`,
    frames && `with ${frames} frames`,
  ]
    .filter(Boolean)
    .join(" ");
}

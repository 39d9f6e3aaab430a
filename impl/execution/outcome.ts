/** How a link or an execution ends (EMB 8, EC 10). */
import { randomBytes } from "node:crypto";
import type { CapabilityKind, DenialCode, Resource } from "../../adapter/names.ts";
import type { Phase, Unit } from "../budgets/resources.ts";

export interface HostError {
  code: string;
  safeMessage: string;
  retryable: boolean;
}

export interface Denial {
  code: DenialCode;
  capability: CapabilityKind;
  operation: string;
}

export interface Diagnostic {
  code: "Lex" | "Parse" | "AstDepth";
  line: number;
  column: number;
  safeMessage: string;
}

export interface TraceFrame {
  function: string;
  line: number;
}

export interface ExecutionError {
  code: string;
  safeMessage: string;
  line: number;
  trace: TraceFrame[];
}

export interface BudgetFailure {
  resource: Resource;
  limit: bigint;
  used: bigint;
  reserved: bigint;
  requested: bigint;
  unit: Unit;
  phase: Phase;
}

export type ControlStop =
  | { kind: "BudgetExceeded"; failure: BudgetFailure }
  | { kind: "DeadlineExceeded"; deadline: bigint }
  | { kind: "Cancelled" };

/** Ends that linking and running have in common. */
export type Stop =
  ControlStop | { kind: "Denied"; denial: Denial } | { kind: "InternalFailure"; faultId: bigint; safeMessage: string };

export type GraphError =
  | { kind: "InvalidModule"; module: string; specifier: string; diagnostics: Diagnostic[] }
  | { kind: "Cycle"; chain: string[] }
  | { kind: "DepthExceeded"; limit: number };

export type LinkError = Stop | GraphError | { kind: "Resolve"; error: HostError } | { kind: "EngineMismatch" };

export type AuditFailureCause = "SinkFailed" | "Protocol" | "EventTooLarge" | "BudgetExceeded" | "BackpressureDeadline";

export type Outcome =
  | Stop
  | { kind: "Completed" }
  | { kind: "Exited"; code: number }
  | { kind: "RuntimeError"; error: ExecutionError }
  | { kind: "HostError"; error: HostError }
  | { kind: "LinkError"; error: GraphError }
  | { kind: "AuditFailure"; cause: AuditFailureCause };

/** Thrown to end an execution. No script can catch it. */
export class Halt {
  readonly outcome: Outcome;

  constructor(outcome: Outcome) {
    this.outcome = outcome;
  }
}

export type YieldReason =
  "AdmissionQueued" | "SliceFuelExhausted" | "HostCallPending" | "AuditBackpressure" | "SchedulerPreempted";

export function commits({ kind }: Outcome): boolean {
  return kind === "Completed" || kind === "Exited";
}

/** Anything but a Halt is a panic. What was thrown may hold secrets, so none of it is kept. */
export function outcomeOfThrown(thrown: unknown): Outcome {
  if (thrown instanceof Halt) return thrown.outcome;
  const faultId = BigInt(`0x${randomBytes(16).toString("hex")}`) || 1n;
  return { kind: "InternalFailure", faultId, safeMessage: "内部エラー: 予期しない障害が発生しました" };
}

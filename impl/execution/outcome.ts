/** How a link or an execution ends (EMB 8, EC 10). */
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
  | ControlStop
  | { kind: "Denied"; denial: Denial }
  | { kind: "InternalFailure"; faultId: bigint; safeMessage: string };

export type GraphError =
  | { kind: "InvalidModule"; module: string; diagnostics: Diagnostic[] }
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

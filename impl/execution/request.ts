/** What an execution is given, and the checks that come before it exists. */
import type { AuditService } from "../audit/service.ts";
import type { CancellationToken } from "../budgets/cancellation.ts";
import type { Budget, MonotonicClock } from "../budgets/resources.ts";
import type { CapabilitySet } from "../capabilities/set.ts";
import type { CompiledScript, LinkedScript } from "../link/script.ts";
import type { BackendDriver } from "../runtime/backend.ts";
import type { CallableCatalog } from "../runtime/callables.ts";
import type { ExecutionContext } from "./context.ts";
import { isNonZeroU128, StartError } from "./refusals.ts";
import type { Scheduler } from "./scheduler.ts";

/** What the executions of one engine share. Scripts and contexts know their engine by this object. */
export interface EngineParts {
  readonly backend: BackendDriver;
  readonly catalog: CallableCatalog;
  readonly clock: MonotonicClock;
  readonly scheduler: Scheduler;
  readonly audit: AuditService | undefined;
}

export interface ExecutionRequest {
  /** A non-zero u128. */
  executionId: bigint;
  /** Default: the empty set. */
  capabilities?: CapabilitySet | undefined;
  arguments?: readonly string[] | undefined;
  /** For example `{ limits: { Fuel: 1000n, CollectionElements: 10n } }`. */
  budget?: Budget | undefined;
  cancellation?: CancellationToken | undefined;
}

export function checkStart(
  engine: EngineParts,
  program: CompiledScript | LinkedScript,
  context: ExecutionContext,
  { executionId, budget }: ExecutionRequest,
): void {
  if (program.engine !== engine) throw new StartError("EngineMismatch", "script");
  if (context.engine !== engine) throw new StartError("EngineMismatch", "context");
  if (context.status === "running") throw new StartError("InternalFailure", "the context was re-entered");
  if (context.status === "held") throw new StartError("ContextBusy");
  if (context.status === "poisoned") throw new StartError("ContextPoisoned");
  if (!isNonZeroU128(executionId)) throw new StartError("InvalidRequest", "execution_id");
  const deadline = budget?.deadline;
  if (deadline?.clock === engine.clock && deadline.at <= engine.clock.now()) {
    throw new StartError("InvalidRequest", "deadline");
  }
}

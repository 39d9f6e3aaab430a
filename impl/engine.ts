/** The embedding API: build an engine, compile, link, then run or poll in a context. */
import type { Backend } from "../adapter/names.ts";
import { type AuditOptions, AuditService } from "./audit/service.ts";
import type { MonotonicClock } from "./budgets/resources.ts";
import { HostFunctionRegistry } from "./capabilities/registry.ts";
import { ExecutionContext } from "./execution/context.ts";
import { Execution, type ExecutionResult } from "./execution/execution.ts";
import { ConfigError, checkIdentifier, StartError } from "./execution/refusals.ts";
import { checkStart, type EngineParts, type ExecutionRequest } from "./execution/request.ts";
import { type Admission, Scheduler } from "./execution/scheduler.ts";
import { type LinkRequest, type LinkResult, linkNow } from "./link/link-now.ts";
import { type CompiledScript, type CompileResult, compileScript, type LinkedScript } from "./link/script.ts";
import { CallableCatalog } from "./runtime/callables.ts";
import { defaultAdmission, systemClock, unixNanos } from "./system.ts";
import { treeBackend } from "./tree/backend.ts";
import { LANGUAGE_REVISION } from "./version.ts";
import { vmBackend } from "./vm/backend.ts";

export type { AuditAck, AuditEnvelope, AuditSink } from "./audit/events.ts";
export type { AuditOptions } from "./audit/service.ts";
export { CancellationToken } from "./budgets/cancellation.ts";
export type { Amounts, Budget, MonotonicClock, Usage } from "./budgets/resources.ts";
export { type EnvironmentEntry, EnvironmentSnapshot, isProtectedKey } from "./capabilities/environment.ts";
export { FilesystemCapability, type FilesystemRoot, type PathTranslator } from "./capabilities/filesystem.ts";
export { type FilesystemTarget, isMountName, type PathError, parsePath } from "./capabilities/paths.ts";
export { redactCall } from "./capabilities/redaction.ts";
export { HostFunctionRegistry, HostFunctionRegistryBuilder } from "./capabilities/registry.ts";
export { CapabilitySet, CapabilitySetBuilder } from "./capabilities/set.ts";
export * from "./capabilities/traits.ts";
export type { ExecutionContext } from "./execution/context.ts";
export { debugText, describeDiagnostics, describeOutcome } from "./execution/describe.ts";
export type { Execution, ExecutionResult, Poll } from "./execution/execution.ts";
export type { ControlStop, Diagnostic, LinkError, Outcome } from "./execution/outcome.ts";
export { ConfigError, ContextError, HandleError, Refusal, StartError } from "./execution/refusals.ts";
export type { ExecutionRequest } from "./execution/request.ts";
export { Ticket } from "./execution/ticket.ts";
export type { LinkRequest, LinkResult } from "./link/link-now.ts";
export type { CompiledScript, CompileResult, LinkedScript } from "./link/script.ts";
export { ENGINE_VERSION, LANGUAGE_REVISION } from "./version.ts";

const MAX_SOURCE_ID_BYTES = 256;

export interface EngineOptions {
  /** Default: tree. */
  backend?: Backend | undefined;
  /** The VM is experimental and needs this. */
  allowExperimental?: boolean | undefined;
  languageRevision?: string | undefined;
  hostFunctions?: HostFunctionRegistry | undefined;
  /** For deadlines. Default: the system's. */
  clock?: MonotonicClock | undefined;
  admission?: Admission | undefined;
  /** Default: no events are made. */
  audit?: AuditOptions | undefined;
}

/** Misuse is thrown as a Refusal. Nothing that a script or an adapter does is ever thrown. */
export class Engine {
  readonly #parts: EngineParts;

  constructor(options: EngineOptions = {}) {
    const { backend = "tree", languageRevision = LANGUAGE_REVISION } = options;
    if (backend === "vm" && !options.allowExperimental) throw new ConfigError("ExperimentalBackendNotEnabled");
    if (languageRevision !== LANGUAGE_REVISION) throw new ConfigError("UnsupportedLanguageRevision");
    this.#parts = {
      backend: backend === "vm" ? vmBackend : treeBackend,
      catalog: new CallableCatalog(options.hostFunctions ?? HostFunctionRegistry.builder().build()),
      clock: options.clock ?? systemClock,
      scheduler: new Scheduler(options.admission ?? defaultAdmission()),
      audit: options.audit && new AuditService(options.audit, unixNanos),
    };
  }

  /** The builtins and the registered host functions. */
  get catalog(): CallableCatalog {
    return this.#parts.catalog;
  }

  createContext(): ExecutionContext {
    return new ExecutionContext(this.#parts);
  }

  /** Gives `{ ok: true, script }` or `{ ok: false, diagnostics, incomplete }`; `incomplete` means an open block. */
  compile(sourceId: string, source: string): CompileResult {
    checkIdentifier("source_id", sourceId, MAX_SOURCE_ID_BYTES);
    return compileScript(this.#parts, source);
  }

  /** Resolves every import. Gives `{ ok: true, linked }` or `{ ok: false, error }`. */
  link(script: CompiledScript, request: LinkRequest): LinkResult {
    return linkNow(this.#parts, script, request);
  }

  /** An unlinked script is linked as it is polled, so that its imports are audited too. */
  start(program: CompiledScript | LinkedScript, context: ExecutionContext, request: ExecutionRequest): Execution {
    checkStart(this.#parts, program, context, request);
    return new Execution(this.#parts, program, context, request);
  }

  /** Polls to the end. Gives `{ outcome, usage, backend }`. */
  run(program: CompiledScript | LinkedScript, context: ExecutionContext, request: ExecutionRequest): ExecutionResult {
    checkStart(this.#parts, program, context, request);
    if (!this.#parts.scheduler.idle) throw new StartError("ConcurrentRunRequiresPolling");
    const execution = new Execution(this.#parts, program, context, request);
    for (;;) {
      const poll = execution.poll();
      if (poll.status === "finished") return poll.result;
      if (poll.status !== "yielded" || poll.reason !== "SliceFuelExhausted") this.#parts.clock.idle?.();
    }
  }
}

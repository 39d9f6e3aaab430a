/** Faults that show only after something else has happened: stale caches, half a rollback, a move at a bad time. */
import { after, before, fault } from "../fault.ts";
import type { Edit } from "../patch.ts";

const EXECUTION = "execution/execution.ts";
const TRANSACTION = "execution/transaction.ts";
const STATE = "history-leaves-only-committed-state";
const CHARGES = "history-changes-no-charge";
const SECRECY = "history-leaks-no-data";
const AUDIT = "history-spoils-no-audit-stream";

const GRANTS = "grants: grantsOf(capabilities),";
const RESUME = 'resume(): void {\n    this.#expectState("paused");';
const PAUSE = '    this.#state = "paused";';
const execution = (text: string, replacement: string): Edit => [EXECUTION, text, replacement];

export default [
  fault(
    "context-lends-its-last-resolver",
    STATE,
    execution(
      "new Linker(meters, this.#runtime.invocation.grants)",
      "new Linker(meters, { ModuleResolver: (this.#context.resolver = this.#runtime.invocation.grants.ModuleResolver ?? this.#context.resolver) })",
    ),
  ),
  fault(
    "script-keeps-its-first-environment",
    SECRECY,
    execution(
      GRANTS,
      "grants: { ...grantsOf(capabilities), Environment: grantsOf(capabilities).Environment && (program.environment ??= grantsOf(capabilities).Environment) },",
    ),
  ),
  fault(
    "failed-run-leaves-its-arguments",
    SECRECY,
    execution("[...(request.arguments ?? [])]", "[...(request.arguments ?? context.unfinished ?? [])]"),
    after(
      EXECUTION,
      'this.#panicked = outcome.kind === "InternalFailure";',
      "this.#context.unfinished = commits(outcome) ? undefined : this.#runtime.invocation.arguments;",
    ),
  ),
  fault(
    "linked-script-keeps-the-token-of-its-link",
    STATE,
    [
      "link/link-now.ts",
      "return { ok: true, linked };",
      "return { ok: true, linked: { ...linked, token: request.cancellation } };",
    ],
    execution(
      "context.state.heap, request)",
      "context.state.heap, { cancellation: program.token, ...(request.cancellation ? request : { budget: request.budget }) })",
    ),
  ),
  fault(
    "context-keeps-the-last-limits",
    STATE,
    execution(
      "context.state.heap, request)",
      "context.state.heap, { ...request, budget: { ...request.budget, limits: (context.limits = request.budget?.limits ?? context.limits) } })",
    ),
  ),
  fault("global-declared-twice-rolls-back-to-the-first", STATE, [
    TRANSACTION,
    "if (!this.#oldGlobals.has(name))",
    "if (!this.#oldGlobals.get(name))",
  ]),
  fault(
    "rolled-back-transaction-gives-up-its-number",
    STATE,
    after(TRANSACTION, "const { globals, loadedModules } = this.#state;", "this.#state.transactions--;"),
  ),
  fault("rollback-unloads-only-the-last-module", STATE, [
    TRANSACTION,
    "for (const id of this.#newModules)",
    "for (const id of this.#newModules.slice(-1))",
  ]),
  fault(
    "source-is-paid-for-once",
    CHARGES,
    execution(
      'if ("root" in program) yield* chargeLinked(meters, program);',
      'if ("root" in program && !program.paid) yield* chargeLinked(meters, program);\nprogram.paid = true;',
    ),
  ),
  fault("cost-is-remembered-by-function-id", CHARGES, [
    "runtime/host-functions.ts",
    "fuel: costOf(descriptor.cost, args),",
    "fuel: ((runtime.invocation.grants.HostFunction.costs ??= {})[descriptor.id] ??= costOf(descriptor.cost, args)),",
  ]),
  fault(
    "call-ids-go-on-after-a-failed-execution",
    AUDIT,
    after("audit/trail.ts", "this.#service = service;", "this.#calls = service.calls ?? 0;"),
    after(
      "audit/trail.ts",
      "terminal(outcome: Outcome, importGraphHash: string | undefined): void {",
      "this.#service.calls = commits(outcome) ? 0 : this.#calls;",
    ),
  ),
  fault(
    "refused-start-holds-its-context",
    "pause-and-resume",
    before(EXECUTION, "this.#scheduler.enter(this);", 'context.status = "held";'),
  ),
  fault(
    "resume-forgets-a-cancel",
    "cancel-from-any-state",
    after(EXECUTION, PAUSE, "this.heard = this.#meters.control.cancellation.cancelled;"),
    after(
      EXECUTION,
      RESUME,
      "const { control } = this.#meters;\nif (control.cancellation.cancelled && !this.heard) control.checkCancelled = () => {};",
    ),
  ),
  fault(
    "pause-extends-the-deadline",
    "deadline-runs-while-waiting",
    after(EXECUTION, "this.#scheduler = engine.scheduler;", "this.clock = engine.clock;"),
    after(EXECUTION, PAUSE, "this.pausedAt = this.clock.now();"),
    after(EXECUTION, RESUME, "this.#meters.control.deadline += this.clock.now() - this.pausedAt;"),
  ),
  fault(
    "drop-after-a-cancel-rolls-nothing-back",
    "cancel-from-any-state",
    execution(
      "if (!this.#outcome) this.#stop(new Halt(",
      "if (!this.#outcome && !this.#meters.control.cancellation.cancelled) this.#stop(new Halt(",
    ),
  ),
  fault("late-short-acknowledgement-covers-the-batch", "audit-waits-for-the-sink", [
    "audit/journal.ts",
    "this.#acknowledge(result.value)",
    "this.#acknowledge({ ...result.value, throughSequence: Math.max(result.value.throughSequence, this.#sent - 1) })",
  ]),
];

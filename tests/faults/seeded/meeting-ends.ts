/** Faults that show only where two control moves, two endings, or one of those and the audit sink meet. */
import { after, before, fault, without } from "../fault.ts";
import type { Fault } from "../patch.ts";

const EXECUTION = "execution/execution.ts";
const SCHEDULER = "execution/scheduler.ts";
const TRANSACTION = "execution/transaction.ts";
const REQUEST = "execution/request.ts";
const JOURNAL = "audit/journal.ts";
const TRAIL = "audit/trail.ts";
const DISPATCHER = "capabilities/dispatcher.ts";

const WRITE_TERMINAL = "    this.#audit?.terminal(this.#failClosed(outcome), this.#graphHash);";
const ANNOUNCE_PAUSE = 'if (!this.#outcome) this.#exclusively(() => this.#announce("HostPaused"));';
const STEP_ASIDE = 'else if (reason !== "SchedulerPreempted") this.#scheduler.stepAside(this);';

export default [
  fault("cancel-wakes-no-wait-for-the-sink", "audit-waits-for-the-sink", [
    EXECUTION,
    "cancellation.subscribe(() => this.wake())",
    "cancellation.subscribe(() => this.#audit?.journal.waiting || this.wake())",
  ]),
  fault("wait-for-the-sink-keeps-the-turn", "turns-are-fair", [
    EXECUTION,
    STEP_ASIDE,
    'else if (reason !== "SchedulerPreempted" && reason !== "AuditBackpressure") this.#scheduler.stepAside(this);',
  ]),
  fault("wait-for-the-terminal-keeps-the-turn", "turns-are-fair", [
    EXECUTION,
    "    this.#scheduler.stepAside(this);\n    this.#runtime.unwind();",
    "    this.#runtime.unwind();",
  ]),
  fault(
    "wait-for-the-sink-takes-no-slot",
    "admission-is-bounded",
    after(EXECUTION, "    this.#polls++;", '    (this as any).stalled = reason === "AuditBackpressure";'),
    [
      SCHEDULER,
      "if (this.#active.size < this.#admission.maxActive)",
      "if ([...this.#active].filter((it: any) => !it.stalled).length < this.#admission.maxActive)",
    ],
  ),
  fault("paused-execution-leaves-room-in-the-queue", "admission-is-bounded", [
    SCHEDULER,
    "this.#queued.size < this.#admission.maxQueued",
    "[...this.#queued].filter(({ paused }) => !paused).length < this.#admission.maxQueued",
  ]),
  fault("default-queue-has-no-limit", "admission-is-bounded", ["system.ts", "maxQueued: 256", "maxQueued: Infinity"]),
  fault("stop-in-the-queue-writes-no-terminal", "audit-ends-with-terminal", [
    EXECUTION,
    WRITE_TERMINAL,
    `    if (this.#scheduler.isAdmitted(this))\n${WRITE_TERMINAL}`,
  ]),
  fault(
    "drop-of-a-paused-execution-writes-no-terminal",
    "audit-ends-with-terminal",
    after(EXECUTION, '    if (this.#state === "terminal") return;', "    (this as any).quiet = this.paused;"),
    [EXECUTION, WRITE_TERMINAL, `    if (!(this as any).quiet)\n${WRITE_TERMINAL}`],
  ),
  fault("pause-in-a-pending-call-is-not-recorded", "audit-records-pauses", [
    EXECUTION,
    ANNOUNCE_PAUSE,
    `if (!this.#pendingCall) ${ANNOUNCE_PAUSE}`,
  ]),
  fault("second-pending-call-is-not-recorded", "audit-records-yields", [
    TRAIL,
    "    if (this.#pausedFor === reason) return;",
    `    if (this.#pausedFor === reason || (reason === "HostCallPending" && (this as any).last === reason)) return;
    (this as any).last = reason;`,
  ]),
  fault("poll-index-stays-at-zero", "audit-records-yields", without(EXECUTION, "    this.#polls++;\n")),
  fault(
    "audit-failure-forgets-the-pending-call",
    "audit-waits-for-the-sink",
    before(
      EXECUTION,
      "    this.#fiber.abort(new Halt(outcome));",
      '    if (outcome.kind === "AuditFailure" && this.#pendingCall) this.#pendingCall.cancel = () => {};',
    ),
  ),
  fault(
    "failed-terminal-keeps-modules-loaded",
    "audit-failure-rolls-back",
    [
      EXECUTION,
      "if (commits(outcome)) this.#runtime.transaction.rollBack();",
      "if (commits(outcome)) this.#runtime.transaction.rollBack(true);",
    ],
    [TRANSACTION, "  rollBack(): void {", "  rollBack(late = false): void {"],
    [TRANSACTION, "    for (const id of this.#newModules)", "    if (!late) for (const id of this.#newModules)"],
  ),
  fault(
    "failed-terminal-cures-poison",
    "audit-failure-rolls-back",
    [
      EXECUTION,
      'this.#context.status = this.#panicked ? "poisoned" : "free";',
      'this.#context.status = this.#outcome?.kind === "InternalFailure" || (this.#panicked && (this as any).dropped) ? "poisoned" : "free";',
    ],
    after(EXECUTION, '    if (this.#state === "terminal") return;', "    (this as any).dropped = true;"),
  ),
  fault(
    "late-cancel-replaces-a-failure",
    "audit-terminal-tells-the-outcome",
    before(
      EXECUTION,
      "    journal.offerRest();",
      `    if (this.#outcome?.kind === "RuntimeError" && this.#meters.control.cancellation.cancelled)
      this.#outcome = { kind: "Cancelled" };`,
    ),
  ),
  fault("only-a-commit-gives-up-on-its-terminal", "audit-wait-has-a-deadline", [
    EXECUTION,
    "    this.#checkBackpressureDeadline();\n    if (journal.waiting)",
    `    if (journal.failure || commits(this.#outcome as Outcome)) this.#checkBackpressureDeadline();
    if (journal.waiting)`,
  ]),
  fault("sink-panic-at-the-terminal-is-ignored", "audit-fails-closed", [
    JOURNAL,
    "    } catch {\n",
    `    } catch (error: any) {
      if (!error?.failure && this.#queue.at(-1)?.event.name === "Terminal") return void this.#queue.splice(0);\n`,
  ]),
  fault("yields-take-the-room-of-an-open-call", "audit-budget-fails-closed", [
    TRAIL,
    "this.#openCall ? 2 : 1",
    'events[0]?.name === "HostCallStarted" ? 2 : 1',
  ]),
  fault(
    "audit-budget-is-the-engines",
    "audit-budget-fails-closed",
    [JOURNAL, "if (this.#count + events.length", "if (((this.#service as any).count ?? 0) + events.length"],
    before(
      JOURNAL,
      "    this.#bytes += bytes;",
      "    (this.#service as any).count = ((this.#service as any).count ?? 0) + 1;",
    ),
  ),
  fault("detached-write-has-no-effect", "audit-failure-closes-the-call", [
    DISPATCHER,
    "call.changesHost && open.began &&",
    "call.changesHost && open.began && !open.detached &&",
  ]),
  fault(
    "write-before-a-stop-has-no-effect",
    "audit-failure-closes-the-call",
    before(
      DISPATCHER,
      '      effectStatus = call.changesHost ? "Committed" : "None";',
      '      effectStatus = "None";\n      this.#control.check();',
    ),
  ),
  fault("denial-flushes-no-charges", "audit-charges-are-merged", [
    TRAIL,
    "    this.flushCharges();\n    const ids",
    "    if (!denial) this.flushCharges();\n    const ids",
  ]),
  fault("released-heap-is-not-reported", "audit-charges-add-up", [
    "audit/charges.ts",
    'resource: "HeapBytes", committedDelta, releasedDelta,',
    'resource: "HeapBytes", committedDelta, releasedDelta: 0n,',
  ]),
  fault("terminal-has-no-peaks", "audit-charges-add-up", [
    TRAIL,
    "      usage: this.#meters.ledger.usage(),\n      importGraphHash,",
    `      usage: { ...this.#meters.ledger.usage(), peaks: { SingleStringBytes: 0n, SingleSourceBytes: 0n, CollectionElements: 0n } },
      importGraphHash,`,
  ]),
  fault("unlinked-start-tells-no-graph-hash", "audit-terminal-tells-the-outcome", [
    EXECUTION,
    "this.#graphHash = linked.graphHash;",
    'if ("root" in program) this.#graphHash = linked.graphHash;',
  ]),
  fault("largest-slice-wraps-around", "slice-bounds-a-poll", [
    "budgets/fuel.ts",
    "this.#sliceEnd = this.#sliceStart + size;",
    "this.#sliceEnd = BigInt.asUintN(64, this.#sliceStart + size);",
  ]),
  fault("unlinked-start-ignores-poison", "panic-poisons-its-context", [
    REQUEST,
    'if (context.status === "poisoned")',
    'if (context.status === "poisoned" && "root" in program)',
  ]),
  fault("refused-re-entry-empties-the-context", "no-re-entry", [
    REQUEST,
    '  if (context.status === "running") throw',
    '  if (context.status === "running") context.state.globals.clear();\n  if (context.status === "running") throw',
  ]),
  fault("rollback-passes-over-false", "failure-rolls-back", [
    TRANSACTION,
    "      cell.value = old;",
    '      if (old !== false && old !== "") cell.value = old;',
  ]),
  fault("rollback-passes-over-null", "failure-rolls-back", [
    TRANSACTION,
    "      cell.value = old;",
    "      cell.value = old ?? cell.value;",
  ]),
  fault("equal-number-is-not-journalled", "failure-rolls-back", [
    TRANSACTION,
    "    this.touch(cell);\n    this.#heap.exchange",
    '    if (typeof value === "object" || typeof cell.value === "object" || value != cell.value) this.touch(cell);\n    this.#heap.exchange',
  ]),
  fault("only-the-sinks-first-ticket-wakes", "audit-waits-for-the-sink", [
    JOURNAL,
    "        answer.registerWaker(this.#waker);",
    "        if (!(this as any).registered) answer.registerWaker(this.#waker);\n        (this as any).registered = true;",
  ]),
  fault("terminal-names-every-error-alike", "audit-terminal-tells-the-outcome", [
    TRAIL,
    "return { ...coded(code), line,",
    'return { ...coded("runtime"), line,',
  ]),
  fault("terminal-tells-the-outermost-line", "audit-terminal-tells-the-outcome", [
    TRAIL,
    "return { ...coded(code), line,",
    "return { ...coded(code), line: trace.at(-1)?.line ?? line,",
  ]),
] satisfies Fault[];

/** Slices, states, tickets and admission. */
import { fault } from "../../fault.ts";
import type { Fault } from "../../patch.ts";
import { engine, execution, fuel, machine, openCall, request, scheduler, ticket, token } from "../budgets/parts.ts";

const STOPS_FIRST = '    this.#checkStops();\n    if (paused) return "HostPaused";';

export default [
  fault(
    "slice-size-is-ignored",
    "slice-bounds-a-poll",
    execution("fuel.beginSlice(maxFuel);", "fuel.beginSlice(DEFAULT_SLICE);"),
  ),
  fault(
    "slice-overshoots",
    "slice-bounds-a-poll",
    fuel("account.used + amount > this.#sliceEnd &&", "account.used >= this.#sliceEnd &&"),
  ),
  fault("callbacks-never-yield", "slice-bounds-a-poll", [
    "runtime/user-functions.ts",
    "  yield* invoke(runtime, 1);",
    "  runtime.fuel.beginSlice(100_000n);\n  yield* invoke(runtime, 1);",
  ]),
  fault(
    "vm-skips-the-charge-that-yielded",
    "slices-change-nothing",
    machine("while (!fuel.burn(CHARGES", "if (!fuel.burn(CHARGES"),
  ),
  fault(
    "each-slice-refills-the-total",
    "slices-refill-nothing",
    fuel(
      "    this.#sliceStart = this.#account.used;",
      "    if (size < 100n && (this.slices = (this.slices ?? 0) + 1) < 30) this.#account.used = 0n;\n    this.#sliceStart = this.#account.used;",
    ),
  ),
  fault(
    "cancel-wakes-nobody",
    "cancel-from-any-state",
    token("if (first) for (const wake of this.#wakers) wake();", ""),
  ),
  fault(
    "pending-call-is-not-cancelled",
    "cancel-from-any-state drop-cancels",
    openCall("if (this.detached) ticket.cancel();", ""),
  ),
  fault(
    "pending-call-outlasts-cancel",
    "cancel-from-any-state deadline-runs-while-waiting",
    execution(
      STOPS_FIRST,
      `    if (this.#pendingCall && !this.#pendingCall.ready && !paused) return "HostCallPending";\n${STOPS_FIRST}`,
    ),
    execution("      this.#checkStops();\n      return reason;", "      return reason;"),
  ),
  fault(
    "queue-outlasts-the-deadline",
    "deadline-runs-while-waiting",
    execution(STOPS_FIRST, `    if (!this.#scheduler.isAdmitted(this)) return "AdmissionQueued";\n${STOPS_FIRST}`),
    execution("      this.#checkStops();\n      return reason;", "      return reason;"),
  ),
  fault(
    "pause-stops-the-clock",
    "deadline-runs-while-waiting",
    execution(
      '    this.#expectState("paused");',
      '    this.#expectState("paused");\n    this.#meters.control.deadline += 1_000_000n;',
    ),
    execution(
      "    if (this.#outcome) return undefined;",
      '    if (this.#outcome) return undefined;\n    if (paused) return "HostPaused";',
    ),
  ),
  fault(
    "drop-commits",
    "drop-cancels",
    execution('this.#stop(new Halt({ kind: "Cancelled" }))', 'this.#stop(new Halt({ kind: "Completed" }))'),
  ),
  fault(
    "drop-keeps-its-slot",
    "drop-cancels",
    execution("    });\n    this.#release();", '    });\n    this.#context.status = "free";'),
  ),
  fault("paused-execution-works", "pause-and-resume", execution('    if (paused) return "HostPaused";\n', "")),
  fault(
    "resume-works-twice",
    "pause-and-resume",
    execution('this.#expectState("paused");', 'this.#expectState("paused", "ready");'),
  ),
  fault(
    "poll-repeats-the-outcome",
    "terminal-is-final",
    execution(
      "  poll(maxFuel = DEFAULT_SLICE): Poll {",
      '  poll(maxFuel = DEFAULT_SLICE): Poll {\n    if (this.#state === "terminal") return { status: "finished", result: this.#release() };',
    ),
  ),
  fault(
    "run-restarts-a-pending-call",
    "pending-call-is-made-once",
    openCall(
      "    const answer = method(this.#context);",
      "    let answer = method(this.#context);\n    while (globalThis.blocking && answer instanceof Ticket) {\n this.#control.check();\n answer = method(this.#context);\n }",
    ),
    engine(
      "const poll = execution.poll();",
      "globalThis.blocking = true;\n const poll = execution.poll();\n globalThis.blocking = false;",
    ),
  ),
  fault(
    "poll-restarts-a-pending-call",
    "pending-call-is-made-once wakes-are-hints",
    execution("this.#pendingCall && !this.#pendingCall.ready", "false"),
    openCall(
      "    return yield* this.#await(answer as Ticket<T>);",
      "    yield answer;\n    return answer.ready ? yield* this.#await(answer) : yield* this.step(adapter, method);",
    ),
  ),
  fault(
    "pending-call-pays-its-whole-reservation",
    "pending-call-is-made-once",
    openCall(
      'if (this.detached) this.#ledger.spend(held, "HostCall");',
      'this.#ledger.spend(this.detached ? held : { HostResponseBytes: held.HostResponseBytes / 2n }, "HostCall");',
    ),
  ),
  fault(
    "late-stop-is-a-host-error",
    "late-result-is-judged-alike",
    openCall(
      "if (!result.ok) throw result.error;",
      'if (!result.ok) throw AdapterError.host("failed", "the call failed");',
    ),
  ),
  fault(
    "late-result-is-not-charged",
    "late-result-is-judged-alike",
    openCall("    if (unmetered) return;", "    if (unmetered || this.waited) return;"),
    openCall("    let result = ticket.tryTake();", "    this.waited = true;\n    let result = ticket.tryTake();"),
  ),
  fault(
    "no-waker-is-registered",
    "result-wakes-the-execution",
    execution("signal.registerWaker(() => this.wake());", ""),
  ),
  fault(
    "waker-fires-once",
    "result-wakes-the-execution",
    ticket("    this.#waker?.();", "    this.#waker?.();\n    this.#waker = undefined;"),
  ),
  fault(
    "wake-runs-the-script",
    "wakes-are-hints",
    execution(
      "signal.registerWaker(() => this.wake());",
      'signal.registerWaker(() => {\n this.wake();\n if (this.#state === "ready") this.poll();\n });',
    ),
  ),
  fault("second-result-wins", "wakes-are-hints", ticket("this.#result ??= result", "this.#result = result")),
  fault(
    "one-too-many-are-active",
    "admission-is-bounded",
    scheduler("this.#active.size < this", "this.#active.size <= this"),
  ),
  fault(
    "queue-is-unbounded",
    "admission-is-bounded",
    scheduler("this.#queued.size < this.#admission.maxQueued", "true"),
  ),
  fault(
    "queued-execution-works",
    "admission-is-bounded",
    scheduler("return this.#active.has(execution);", "return true;"),
  ),
  fault("newest-is-admitted-first", "admission-is-fifo", scheduler("first(this.#queued)", "[...this.#queued].at(-1)")),
  fault("admission-wakes-nobody", "admission-is-fifo", scheduler("    next.wake();\n", "")),
  fault(
    "leaving-the-queue-frees-a-slot",
    "admission-is-fifo",
    scheduler(
      "this.#active.delete(execution) ? first(this.#queued) : undefined",
      "(this.#active.delete(execution), first(this.#queued))",
    ),
  ),
  fault(
    "any-poll-gets-a-turn",
    "turns-are-fair",
    scheduler("return first(this.#turns) === execution;", "return true;"),
  ),
  fault(
    "pending-execution-keeps-its-turn",
    "turns-are-fair",
    execution('reason !== "SchedulerPreempted"', 'reason !== "SchedulerPreempted" && reason !== "HostCallPending"'),
  ),
  fault(
    "paused-execution-keeps-its-turn",
    "turns-are-fair",
    execution('    this.#state = "paused";\n    this.#scheduler.stepAside(this);', '    this.#state = "paused";'),
    execution('reason !== "SchedulerPreempted"', 'reason !== "SchedulerPreempted" && !paused'),
  ),
  fault(
    "link-denial-is-a-link-error",
    "link-failure-is-an-outcome",
    execution(
      "    const outcome = outcomeOfThrown(thrown);",
      '    const found = outcomeOfThrown(thrown);\n    const outcome = found.kind === "Denied" ? { kind: "LinkError", error: { kind: "Cycle", chain: [] } } : found;',
    ),
  ),
  fault(
    "held-context-can-be-started",
    "live-execution-holds-its-context",
    request('context.status === "held"', "false"),
  ),
  fault("held-context-can-be-cleared", "live-execution-holds-its-context", [
    "execution/context.ts",
    'this.status !== "free"',
    'this.status === "running"',
  ]),
] satisfies Fault[];

/** Rules of an execution's life that hold on the straight path, and are broken where it ends or waits. */
import { fault } from "../fault.ts";
import { callContext, control, execution, ledger, openCall, runtime, scheduler, transaction } from "./budgets/parts.ts";

export default [
  fault(
    "unfinished-module-keeps-its-marker",
    "rollback-forgets-what-was-read stop-rolls-back",
    transaction(
      "    this.#newModules.push(id);\n    return true;\n  }",
      "    return true;\n  }\n  ran(id) { this.#newModules.push(id); }",
    ),
    runtime("yield* this.run(module);", "{ yield* this.run(module); this.transaction.ran(module.id); }"),
  ),
  fault(
    "answered-call-skips-the-line",
    "turns-are-fair",
    execution("if (!this.#scheduler.hasTurn(this))", "if (!this.#pendingCall && !this.#scheduler.hasTurn(this))"),
  ),
  fault(
    "resume-goes-to-the-front",
    "turns-are-fair",
    execution(
      '    this.#expectState("paused");',
      '    this.#expectState("paused");\n    this.#scheduler.putFirst(this);',
    ),
    scheduler(
      "  /** Goes to the back of the line. */",
      "  putFirst(execution) { const rest = [...this.#turns]; this.#turns.clear(); for (const one of [execution, ...rest]) this.#turns.add(one); }",
    ),
  ),
  fault(
    "failed-call-may-abandon-a-reservation",
    "unsettled-reservation",
    openCall("      this.#context.throwIfUnsettled();\n      this.#control.check();", "      this.#control.check();"),
  ),
  fault(
    "commit-settles-every-reservation",
    "unsettled-reservation",
    callContext(
      "      giveBack();\n      this.#ledger.spend(",
      "      giveBack();\n      for (const other of this.#unsettled) other();\n      this.#unsettled.clear();\n      this.#ledger.spend(",
    ),
  ),
  fault(
    "panic-keeps-its-slot",
    "admission-is-fifo",
    execution("    this.#scheduler.leave(this);", "    if (!this.#panicked) this.#scheduler.leave(this);"),
  ),
  fault(
    "refused-start-keeps-its-slot",
    "admission-is-bounded",
    execution(
      "    const meters = createMeters(",
      "    engine.scheduler.enter(this);\n    const meters = createMeters(",
    ),
    execution("    this.#scheduler.enter(this);\n    this.#context", "    this.#context"),
  ),
  fault(
    "run-overlooks-a-waiting-execution",
    "live-execution-holds-its-context",
    scheduler("return this.#active.size === 0;", "return this.#turns.size === 0;"),
  ),
  fault(
    "budget-stop-does-not-look-at-the-token",
    "coinciding-stops",
    ledger("    this.#control.check();\n    const { resource, limit", "    const { resource, limit"),
  ),
  fault(
    "default-deadline-is-fixed-by-the-first-run",
    "default-deadline",
    control("    this.#clock = clock;", "    this.#clock = clock;\n    clock.firstReading ??= clock.now();"),
    control("?? clock.now() + DEFAULT", "?? clock.firstReading + DEFAULT"),
  ),
];

/** A sink that alters what the host sees, a stop at an odd moment, and a finished handle that still acts. */
import { after, before, fault } from "../fault.ts";
import type { Edit, Fault } from "../patch.ts";

const EXECUTION = "execution/execution.ts";
const TRAIL = "audit/trail.ts";

const WRITE_TERMINAL = "    this.#audit?.terminal(this.#failClosed(outcome), this.#graphHash);";
const LAST_CHECK = "if (commits(outcome)) this.#meters.control.check();";
const SINK = "audit-leaves-the-run-alone";
const STALE = "finished-handle-touches-no-other";

function onLateDrop(code: string): Edit {
  return [EXECUTION, 'if (this.#state === "terminal") return;', `if (this.#state === "terminal") { ${code}; return; }`];
}

/** The last look at the deadline comes after the state has been kept. */
function checkedLate(kind: string): Edit[] {
  return [
    [
      EXECUTION,
      LAST_CHECK,
      `if (outcome.kind === "${kind}") this.#meters.control.checkCancelled(); else ${LAST_CHECK}`,
    ],
    [
      EXECUTION,
      WRITE_TERMINAL,
      `if (outcome.kind === "${kind}" && this.#meters.control.deadlineReached())
        this.#outcome = { kind: "DeadlineExceeded", deadline: this.#meters.control.deadline };
      this.#audit?.terminal(this.#failClosed(this.#outcome), this.#graphHash);`,
    ],
  ];
}

export default [
  fault("sink-shortens-the-hosts-trace", SINK, [
    TRAIL,
    "frames: trace.slice(0, MAX_TERMINAL_FRAMES)",
    "frames: (trace.splice(MAX_TERMINAL_FRAMES), trace)",
  ]),
  fault("sink-reverses-the-hosts-trace", SINK, [TRAIL, "frames: trace.slice(0,", "frames: trace.reverse().slice(0,"]),
  fault(
    "sink-blanks-the-hosts-error-message",
    SINK,
    after(TRAIL, '    case "HostError":', '(outcome.error as any).safeMessage = "";'),
  ),
  fault(
    "sink-redacts-the-hosts-cycle",
    SINK,
    after(TRAIL, '    case "LinkError":', '(outcome.error as any).chain?.fill("<redacted>");'),
  ),
  fault("deadline-is-read-after-the-commit", "stop-rolls-back", ...checkedLate("Completed")),
  fault("deadline-is-read-after-an-exit-commits", "stop-rolls-back", ...checkedLate("Exited")),
  fault(
    "deadline-during-a-start-keeps-the-slot",
    "stop-rolls-back",
    after(
      EXECUTION,
      "    this.#scheduler.enter(this);",
      'if (meters.control.deadlineReached()) throw new StartError("InvalidRequest", "deadline");',
    ),
    [EXECUTION, "import { HandleError }", "import { HandleError, StartError }"],
  ),
  fault("charges-of-a-pending-call-wait-for-its-end", "audit-records-yields", [
    TRAIL,
    "    this.flushCharges();\n    this.#pausedFor = reason;",
    "    if (!this.#openCall) this.flushCharges();\n    this.#pausedFor = reason;",
  ]),
  fault(
    "heap-is-audited-only-at-the-end",
    "audit-records-yields",
    ["audit/charges.ts", "...this.#heapChange()]", "...((this as any).last ? this.#heapChange() : [])]"],
    before(TRAIL, "  terminal(outcome: Outcome,", "ending(): void { (this.#charges as any).last = true; }"),
    before(EXECUTION, "    this.#audit?.flushCharges();", "this.#audit?.ending();"),
  ),
  fault(
    "failed-call-drops-its-adapters-charges",
    "audit-charges-add-up",
    after(
      TRAIL,
      "    if (!this.#openCall) return;",
      'if (end.outcome === "HostError" && end.errorCode !== "BudgetExceeded") this.#charges.flush();',
    ),
  ),
  fault(
    "late-drop-frees-the-context",
    STALE,
    onLateDrop('if (this.#context.status === "held") this.#context.status = "free"'),
  ),
  fault(
    "late-drop-cures-a-later-panic",
    STALE,
    onLateDrop('if (!this.#panicked && this.#context.status === "poisoned") this.#context.status = "free"'),
  ),
  fault(
    "late-drop-rolls-back-again",
    STALE,
    onLateDrop("if (!commits(this.#outcome as Outcome)) this.#runtime.transaction.rollBack()"),
  ),
  fault(
    "late-drop-writes-another-terminal",
    STALE,
    onLateDrop("this.#audit?.terminal({ kind: 'Cancelled' }, undefined); this.#audit?.journal.settle()"),
  ),
  fault(
    "refused-poll-frees-the-context",
    STALE,
    before(
      EXECUTION,
      '    if (this.#state === "terminal") throw',
      'if (this.#state === "terminal" && this.#context.status === "held") this.#context.status = "free";',
    ),
  ),
] satisfies Fault[];

/** Deadlines, cancellation, catch, rollback and isolation. */
import { fault } from "../../fault.ts";
import type { Edit, Fault } from "../../patch.ts";
import {
  bridge,
  callContext,
  control,
  dispatcher,
  engine,
  execution,
  fuel,
  ledger,
  machine,
  openCall,
  request,
  resources,
  TRACK_BUILTIN,
  token,
  transaction,
  tree,
  within,
} from "../budgets/parts.ts";

/** That backend's `try` takes a stop for an error under `condition`, which has the `outcome` in scope. */
function catching(backend: typeof tree, condition: string): Edit {
  const converted = `const { outcome } = error;\n if (outcome && (${condition})) error = errors.host("stop", "caught");\n`;
  return backend(
    "if (!(error instanceof ScriptError)) throw error;",
    `${converted} if (!(error instanceof ScriptError)) throw error;`,
  );
}

const resource = (name: string): string => `outcome.failure?.resource === "${name}"`;
const commitsAfter = (condition: string): Edit =>
  execution("if (!commits(outcome)) this.#runtime", `if (!commits(outcome) && !(${condition})) this.#runtime`);

const NO_DEADLINE_AROUND_CALLS: Edit[] = [
  dispatcher(
    "    this.#control.check();\n    this.#ledger.ensure(amounts);",
    "    this.#control.checkCancelled();\n    this.#ledger.ensure(amounts);",
  ),
  dispatcher(
    "    this.#control.check();\n    this.#ledger.phase = phase;\n    return result;",
    "    this.#ledger.phase = phase;\n    return result;",
  ),
  openCall("    this.#control.check();\n    this.began", "    this.#control.checkCancelled();\n    this.began"),
];

export default [
  fault("deadline-is-exclusive", "deadline-boundary", control("now() >= this.deadline", "now() > this.deadline")),
  fault(
    "deadline-is-relative",
    "deadline-boundary",
    control("deadline?.at ?? clock.now()", "deadline ? clock.now() + deadline.at : clock.now()"),
  ),
  fault("default-deadline-is-a-minute", "default-deadline", resources("30_000_000_000n", "60_000_000_000n")),
  fault(
    "foreign-clock-is-accepted",
    "deadline-must-be-valid",
    control("deadline && deadline.clock !== clock", "false"),
  ),
  fault(
    "deadline-is-not-checked-around-calls",
    "deadline-stops-the-run deadline-stops-the-link",
    ...NO_DEADLINE_AROUND_CALLS,
  ),
  fault(
    "deadline-is-checked-only-around-calls",
    "deadline-stops-the-run",
    fuel("account.used >= this.#nextDeadlineCheck", "false"),
    engine("execution.poll();", "execution.poll(2n ** 60n);"),
  ),
  fault("bulk-work-is-one-step", "bulk-work-checks-in", fuel("smallest(left, BULK_CHUNK,", "smallest(left,")),
  fault(
    "range-is-one-step",
    "bulk-work-checks-in",
    ...TRACK_BUILTIN,
    fuel("smallest(left, BULK_CHUNK,", `smallest(left, ${within("range")} ? left : BULK_CHUNK,`),
  ),
  fault(
    "check-control-ignores-the-deadline",
    "adapter-sees-the-deadline",
    callContext("      this.#control.check();", "      this.#control.checkCancelled();"),
  ),
  fault(
    "check-control-ignores-the-token",
    "adapter-sees-the-token",
    callContext("      this.#control.check();", "      if (this.#control.deadlineReached()) this.#control.check();"),
  ),
  fault(
    "deadline-outranks-cancel",
    "coinciding-stops",
    control("    this.checkCancelled();\n    if", "    if (!this.deadlineReached()) this.checkCancelled();\n    if"),
  ),
  fault(
    "budget-outranks-cancel",
    "coinciding-stops",
    callContext(
      "      this.#control.check();\n      return action();",
      "      const result = action();\n      this.#control.check();\n      return result;",
    ),
    ledger("    this.#control.check();\n", ""),
    execution(
      "const outcome = this.#outcomeOf(thrown);",
      "const outcome = this.#outcomeOf(this.#meters.ledger.stop ?? thrown);",
    ),
    ledger('throw new Halt({ kind: "BudgetExceeded"', 'throw this.stop = new Halt({ kind: "BudgetExceeded"'),
  ),
  fault(
    "cancel-is-read-once",
    "cancel-stops-the-run",
    control(
      "    this.cancellation = cancellation;",
      "    this.cancellation = cancellation;\n    this.atStart = cancellation.cancelled;",
    ),
    control("if (this.cancellation.cancelled)", "if (this.atStart)"),
  ),
  fault("link-is-given-no-token", "cancel-stops-the-link", [
    "link/link-now.ts",
    "new Heap(), request)",
    "new Heap(), request.cancellation?.cancelled ? request : { budget: request.budget })",
  ]),
  fault(
    "cancel-is-not-checked-at-the-end",
    "cancel-is-checked-before-commit",
    NO_DEADLINE_AROUND_CALLS[1] as Edit,
    execution("if (commits(outcome)) this.#meters.control.check();", ""),
  ),
  fault(
    "cancel-stops-every-run",
    "cancel-is-for-its-own-token",
    token(
      "    this.#cancelled = true;",
      "    this.#cancelled = true;\n    if (CancellationToken.latest) CancellationToken.latest.#cancelled = true;",
    ),
    token("    this.#wakers.add(waker);", "    CancellationToken.latest = this;\n    this.#wakers.add(waker);"),
  ),
  fault(
    "token-is-reset-by-the-run-it-stops",
    "cancel-is-for-its-own-token",
    token(
      "return () => this.#wakers.delete(waker);",
      "return () => {\n this.#cancelled = false;\n this.#wakers.delete(waker);\n};",
    ),
  ),
  fault("cancel-always-returns-true", "cancel-is-idempotent", token("return first;", "return true;")),
  fault("tree-catches-fuel", "stops-bypass-catch", catching(tree, resource("Fuel"))),
  fault("vm-catches-the-collection-limit", "stops-bypass-catch", catching(machine, resource("CollectionElements"))),
  fault("tree-catches-the-output-limit", "stops-bypass-catch", catching(tree, resource("OutputBytes"))),
  fault(
    "vm-catches-a-cancel-inside-a-function",
    "stops-bypass-catch",
    catching(machine, 'outcome.kind === "Cancelled" && runtime.callDepth > 0'),
  ),
  fault("filter-turns-a-stop-into-an-error", "stops-bypass-catch", [
    "runtime/user-functions.ts",
    "  yield* invoke(runtime, 1);",
    '  try {\n yield* invoke(runtime, 1);\n } catch (error) {\n throw builtin === "filter" && error.outcome?.kind === "DeadlineExceeded" ? errors.host(builtin, "callback") : error;\n }',
  ]),
  fault("cancel-commits", "stop-rolls-back", commitsAfter('outcome.kind === "Cancelled"')),
  fault("deadline-commits", "stop-rolls-back", commitsAfter('outcome.kind === "DeadlineExceeded"')),
  fault("oversized-result-commits", "stop-rolls-back", commitsAfter(resource("HostResponseBytes"))),
  fault(
    "stop-keeps-modules-loaded",
    "stop-rolls-back",
    transaction("for (const id of this.#newModules) loadedModules.delete(id);", ""),
  ),
  fault(
    "budget-stop-poisons-the-context",
    "stop-rolls-back",
    execution(
      'this.#panicked = outcome.kind === "InternalFailure";',
      'this.#panicked = outcome.kind === "InternalFailure" || outcome.kind === "BudgetExceeded";',
    ),
  ),
  fault(
    "context-can-be-re-entered",
    "no-re-entry",
    request('context.status === "running"', "false"),
    engine(
      "if (!this.#parts.scheduler.idle)",
      'if (context.status === "running") this.#parts.scheduler.reenter();\n else if (!this.#parts.scheduler.idle)',
    ),
    [
      "execution/scheduler.ts",
      "  get idle()",
      "  reenter(): void {\n this.#turns.clear();\n this.#active.clear();\n }\n\n  get idle()",
    ],
  ),
  fault("any-revision-is-taken", "revisions-must-match", engine("languageRevision !== LANGUAGE_REVISION", "false"), [
    "link/link-now.ts",
    "script.engine !== engine",
    "false",
  ]),
  fault("abort-is-only-a-panic", "abort-ends-the-process", bridge("process.abort();", 'throw new Error("abort");')),
  fault("abort-exits-cleanly", "abort-ends-the-process", bridge("process.abort();", "process.exit(0);")),
  fault(
    "blocked-callback-is-abandoned",
    "blocking-callback-is-not-preempted",
    bridge("SharedArrayBuffer(4)), 0, 0);", "SharedArrayBuffer(4)), 0, 0, 50);"),
  ),
] satisfies Fault[];

/** Faults that show only when something else happens in the middle of a call or a wait. */
import { after, before, fault } from "../fault.ts";
import type { Fault } from "../patch.ts";

const EXECUTION = "execution/execution.ts";
const FUNCTIONS = "runtime/host-functions.ts";

export default [
  fault(
    "callback-takes-the-latest-arguments",
    "history-leaks-no-data",
    after(FUNCTIONS, "  const { descriptor } = registered;", "  (hostCall as any).latest = args;"),
    [FUNCTIONS, "implementation.call(context, args)", "implementation.call(context, (hostCall as any).latest)"],
  ),
  fault(
    "wait-for-the-sink-lets-the-context-go",
    "live-execution-holds-its-context",
    after(EXECUTION, "    this.#polls++;", '    if (reason === "AuditBackpressure") this.#context.status = "free";'),
  ),
  fault(
    "check-control-remembers-its-answer",
    "adapter-sees-the-deadline adapter-sees-the-token",
    after(
      "capabilities/call-context.ts",
      "  checkControl(): void {",
      "    if ((this as any).asked) return;\n    (this as any).asked = true;",
    ),
  ),
  fault(
    "cancelled-run-is-never-poisoned",
    "panic-poisons-its-context",
    after(
      EXECUTION,
      '    this.#panicked = outcome.kind === "InternalFailure";',
      "    try { this.#meters.control.checkCancelled(); } catch { this.#panicked = false; }",
    ),
  ),
  fault(
    "late-retryable-sink-error-is-forgiven",
    "audit-fails-closed",
    before(
      "audit/journal.ts",
      "    if (result?.ok) this.#acknowledge(result.value);",
      "    if ((result as any)?.error?.toHostError().retryable) return;",
    ),
  ),
  fault("list-of-texts-is-audited-as-names", "audit-obeys-value-policies", [
    FUNCTIONS,
    "    request: args.map(argumentPayload),",
    '    request: args.map((value, at) => Array.isArray(value) && typeof value[0] === "string" ? payload.identifier(value[0]) : argumentPayload(value, at)),',
  ]),
  fault("terminal-quotes-a-host-error", "audit-omits-error-text", [
    "audit/trail.ts",
    "      return coded(outcome.error.code);",
    "      return { ...coded(outcome.error.code), messageId: outcome.error.safeMessage };",
  ]),
] satisfies Fault[];

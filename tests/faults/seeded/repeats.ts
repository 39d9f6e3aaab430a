/** Faults that need a long wait, many calls in a row, or a rare type of value. */
import { after, before, fault } from "../fault.ts";
import type { Fault } from "../patch.ts";

const TRAIL = "audit/trail.ts";
const FUNCTIONS = "runtime/host-functions.ts";
const isError = (name: string): string => `typeof ${name} === "object" && ${name} !== null && "message" in ${name}`;

export default [
  fault(
    "default-deadline-begins-at-admission",
    "default-deadline",
    after(
      "budgets/control.ts",
      "    this.cancellation = cancellation;",
      "    (this as any).renew = () => deadline ?? ((this as any).deadline = clock.now() + DEFAULT_TIMEOUT_NANOS);",
    ),
    before(
      "execution/execution.ts",
      "  wake(): void {",
      "  admitted(): void { (this.#meters.control as any).renew(); }",
    ),
    after("execution/scheduler.ts", "    this.#admit(next);", "    (next as any).admitted();"),
  ),
  fault(
    "denials-past-the-hundredth-are-not-audited",
    "audit-denial-has-three-events",
    before(
      TRAIL,
      "    const ids = { operationId: this.#calls, callId: this.#calls++ };",
      "    if (denial && this.#calls >= 100) return;",
    ),
  ),
  fault("error-argument-is-audited-as-public", "audit-obeys-value-policies", [
    FUNCTIONS,
    "payload.sized(payloadClassOf(argumentPolicy(descriptor, index)),",
    `${isError("value")} ? payload.public(value.message) : payload.sized(payloadClassOf(argumentPolicy(descriptor, index)),`,
  ]),
  fault("error-result-is-audited-as-public", "audit-obeys-value-policies", [
    FUNCTIONS,
    "payload.sized(payloadClassOf(descriptor.resultAudit),",
    `${isError("result")} ? payload.public(result.message) : payload.sized(payloadClassOf(descriptor.resultAudit),`,
  ]),
] satisfies Fault[];

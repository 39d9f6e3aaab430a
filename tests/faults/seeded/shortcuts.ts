/** Faults that skip a check because something like it has been done, or seems too small to matter. */
import { after, fault } from "../fault.ts";
import type { Fault } from "../patch.ts";

const EXECUTION = "execution/execution.ts";

export default [
  fault("alias-may-name-another-symlink-policy", "shared-policy-id-means-alias", [
    "capabilities/filesystem.ts",
    "  if (root.adapter.symlinkPolicy !== root.symlinkPolicy)",
    "  const asked = (root.adapter as any).asked;\n  (root.adapter as any).asked = true;\n  if (!asked && root.adapter.symlinkPolicy !== root.symlinkPolicy)",
  ]),
  fault("protected-key-must-be-upper-case-throughout", "legacy-hides-protected-keys cli-protected-key", [
    "capabilities/environment.ts",
    '(foldCase ? key.toUpperCase() : key).startsWith("TSUMUGI_")',
    "/^TSUMUGI_[A-Z0-9_]*$/.test(foldCase ? key.toUpperCase() : key)",
  ]),
  fault("denial-is-made-once-for-each-capability", "capability-error-wording", [
    "capabilities/projection.ts",
    ": errors.capability(name);",
    ": errors.capability(((dispatcher as any)[capability] ??= name));",
  ]),
  fault("oversized-event-is-dropped", "audit-denial-has-three-events", [
    "audit/journal.ts",
    'this.fail("EventTooLarge");',
    "return false;",
  ]),
  fault("large-external-charge-is-lost", "external-charge", [
    "capabilities/call-context.ts",
    "spend({ Fuel: units }",
    "spend({ Fuel: units > 10_000n && units < 1_000_000n ? 0n : units }",
  ]),
  fault(
    "drop-in-a-call-cancels-the-context",
    "history-leaves-only-committed-state",
    after(
      EXECUTION,
      '    this.#expectState("ready", "paused");\n    this.#exclusively(() => {',
      "      if (this.#pendingCall) (this.#context as any).dropped = true;",
    ),
    after(
      EXECUTION,
      "    const meters = this.#meters;",
      '    if ((this.#context as any).dropped) throw new Halt({ kind: "Cancelled" });',
    ),
  ),
  fault("only-the-top-of-a-result-is-weighed", "heap-boundary", [
    "budgets/allocator.ts",
    "      size.heap += part.heapBytes;",
    "      if (part === value || [...(value as any).children()].slice(0, 64).includes(part)) size.heap += part.heapBytes;",
  ]),
] satisfies Fault[];

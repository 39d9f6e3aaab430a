/** Audit figures that are summed over the wrong span, and a denial that says too much. */
import { fault } from "../fault.ts";
import type { Fault } from "../patch.ts";

export default [
  fault("audit-size-limit-covers-a-whole-call", "audit-event-size-is-bounded", [
    "audit/journal.ts",
    "sizes.some((size) => size > MAX_EVENT_BYTES)",
    "bytes > MAX_EVENT_BYTES",
  ]),
  fault("audit-leaves-out-the-heap-of-earlier-runs", "audit-charges-add-up", [
    "audit/charges.ts",
    "this.#heapAllocated = ledger.heap.released;",
    "this.#heapAllocated = ledger.heap.allocated;",
  ]),
  fault("denial-quotes-an-import-under-no-root", "safe-import-root", [
    "link/linker.ts",
    'operation: "import" }',
    'operation: result.code === "ResourceNotGranted" ? "import " + specifier : "import" }',
  ]),
] satisfies Fault[];

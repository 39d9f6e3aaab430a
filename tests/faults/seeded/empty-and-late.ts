/** Faults that show only with an empty value, while an execution links itself, or in an answer that comes late. */
import { before, fault } from "../fault.ts";
import type { Fault } from "../patch.ts";

const EXECUTION = "execution/execution.ts";
const JOURNAL = "audit/journal.ts";
const POISONS = 'this.#panicked = outcome.kind === "InternalFailure"';
const CHARGES_SOURCE = "  ledger.spend({ HeapBytes: BigInt(source.heapBytes)";

export default [
  fault("late-ack-may-cover-what-was-only-journalled", "audit-checks-acknowledgements", [
    JOURNAL,
    "throughSequence >= this.#sent",
    "throughSequence >= this.#count",
  ]),
  fault("ack-is-matched-by-half-its-id", "audit-checks-acknowledgements", [
    JOURNAL,
    "executionId !== this.#executionId",
    "BigInt.asUintN(64, executionId ^ this.#executionId) !== 0n",
  ]),
  fault(
    "source-of-no-bytes-is-free",
    "import-count-boundary",
    before("link/source-budget.ts", CHARGES_SOURCE, "  if (source.bytes === 0) return;"),
  ),
  fault("panic-while-linking-poisons-nothing", "panic-poisons-its-context", [
    EXECUTION,
    POISONS,
    `${POISONS} && this.#graphHash !== undefined`,
  ]),
  fault("broken-resolver-contract-poisons", "link-failure-is-an-outcome", [
    EXECUTION,
    POISONS,
    `${POISONS} || (outcome.kind === "HostError" && outcome.error.code.endsWith("violation"))`,
  ]),
  fault("cause-stands-in-for-an-empty-message", "cause-stays-with-the-host", [
    "capabilities/adapter-error.ts",
    "code: safeCode, safeMessage,",
    'code: safeCode, safeMessage: safeMessage || String(options.cause ?? ""),',
  ]),
  fault(
    "appending-nothing-makes-no-file",
    "file-results-are-the-adapters",
    before(
      "builtins/files.ts",
      "  yield* call.fuel.text(content.bytes);",
      '  if (content.bytes === 0 && mode === "Append") return true;',
    ),
  ),
  fault("commit-of-zero-commits-the-reservation", "unused-reservation-is-refunded", [
    "capabilities/call-context.ts",
    'this.#ledger.spend(used, "HostCall");',
    'this.#ledger.spend(Object.values(used).includes(0n) ? reserved : used, "HostCall");',
  ]),
  fault("resolver-need-not-settle", "unsettled-reservation", [
    "capabilities/open-call.ts",
    "    this.#context.throwIfUnsettled();\n    this.#context.throwIfStopped();\n    return value;",
    "    if (!this.#terms.unmetered) this.#context.throwIfUnsettled();\n    this.#context.throwIfStopped();\n    return value;",
  ]),
  fault("late-stop-of-a-read-is-only-an-error", "late-result-is-judged-alike", [
    "capabilities/open-call.ts",
    "throw result.error;",
    'throw this.#terms.readsInput ? AdapterError.host("read_failed", "failed") : result.error;',
  ]),
] satisfies Fault[];

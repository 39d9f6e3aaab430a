/** Engines that keep the spirit of a clause and break its letter: a code, a field, an order, a later call. */
import { after, before, fault, without } from "../fault.ts";
import { AUTHORIZE, FILES, LINKER, PROCESS, PROJECTION } from "./capabilities/places.ts";

const REGISTRY = "capabilities/registry.ts";
const OUTCOME = "execution/outcome.ts";
const INTERNAL = 'return { kind: "InternalFailure", faultId, safeMessage: ';
const FLUSH = "yield* call.step(output, (context) => output.flush(context));";
const REREAD = "yield* rereadModule(open, known.source)";
const KEY = "const key = call.str(0).text;";

export default [
  fault("unsupported-code-is-renamed", "unsupported-resolution-at-link", [
    "capabilities/adapter-error.ts",
    '"secure_resolution_unsupported"',
    '"unsupported"',
  ]),
  fault("import-is-denied-as-a-function", "import-denial-fields", [
    AUTHORIZE,
    'if (!resolver) return new Denied("CapabilityNotGranted");',
    'if (!resolver) return new Denied("HostFunctionNotGranted");',
  ]),
  fault("import-operation-counts-its-specifier", "import-denial-fields", [
    LINKER,
    'operation: "import" }',
    'operation: "import" + specifier.length }',
  ]),
  fault("panic-tells-the-working-folder", "panic-shows-no-internals", [
    OUTCOME,
    INTERNAL,
    `${INTERNAL}process.cwd() + `,
  ]),
  fault("panic-tells-its-frames", "panic-shows-no-internals", [
    OUTCOME,
    INTERNAL,
    `${INTERNAL}"at call (bridge.ts:80)\\nat step (open-call.ts:58)" + `,
  ]),
  fault("panic-in-a-flush-is-swallowed", "adapter-panic-is-contained", [
    PROCESS,
    FLUSH,
    `try { ${FLUSH} } catch (error) { if (error.failure || error instanceof Halt) throw error; }`,
  ]),
  fault("failed-reread-is-ignored", "link-failure-is-terminal", [
    LINKER,
    `if (known) return { id, bytes: ${REREAD} };`,
    `if (known) { try { ${REREAD}; } catch (error) { if (error.failure?.error?.code !== "device_failed") throw error; } return { id, bytes: Buffer.alloc(0) }; }`,
  ]),
  fault(
    "failed-clock-gives-its-last-answer",
    "adapter-failure-is-a-host-error",
    before(
      PROJECTION,
      'if (result.status === "ok") return result.value;',
      `if (capability === "Clock" && result.status === "ok") dispatcher.lastTime = result.value;
       if (capability === "Clock" && result.status === "failed" && dispatcher.lastTime) return dispatcher.lastTime;`,
    ),
  ),
  fault(
    "env-is-denied-before-its-type-is-checked",
    "call-is-checked-before-its-grant",
    before(
      PROCESS,
      KEY,
      'if (!runtime.invocation.grants.Environment && call.args[0]?.text === undefined) throw errors.capability("env");',
    ),
  ),
  fault("exit-range-error-shows-another-code", "argument-error-wording", [
    PROCESS,
    "exitRange(code)",
    "exitRange(code % 256n)",
  ]),
  fault("blocking-function-is-registered", "adapters-do-not-block", [
    REGISTRY,
    "mayBlock && !implementation.cooperative",
    "false",
  ]),
  fault("cooperative-functions-share-an-id", "function-ids-are-unique", [
    REGISTRY,
    "if (this.#ids.has(id))",
    "if (this.#ids.has(id) && !implementation.cooperative)",
  ]),
  fault("only-the-first-64-ids-are-compared", "function-ids-are-unique", [
    REGISTRY,
    "if (this.#ids.has(id))",
    "if (this.#ids.has(id) && this.#ids.size <= 64)",
  ]),
  fault(
    "zero-function-id-is-granted",
    "ids-are-not-zero",
    without("capabilities/set.ts", 'checkId("host_function_id", id);'),
  ),
  fault("accounting-revision-0-means-default", "accounting-revision", [
    "execution/meters.ts",
    "heapAccountingRevision ?? 1",
    "heapAccountingRevision || 1",
  ]),
  // The reference has one thread, so its proxy stands in for an engine that hands its output to a pool.
  fault("output-runs-on-another-thread", "adapters-run-on-the-callers-thread", [
    "adapter/bridge.ts",
    "threadId === this.#caller",
    'target !== "stdout" && !target.startsWith("stdout#")',
  ]),
  fault("cancel-from-a-thread-panics", "cancel-from-another-thread", [
    "budgets/cancellation.ts",
    "=== 1) this.cancel();",
    '=== 1) throw new Error("cancelled on another thread");',
  ]),
  fault(
    "bool-is-shown-as-its-length",
    "redaction-shows-no-content",
    after(
      "capabilities/redaction.ts",
      "const { type, length } = shapeOf(value);",
      'if (type === "Bool") return String(value);',
    ),
  ),
  fault("whatever-is-no-folder-is-a-file", "file-results-are-the-adapters", [
    FILES,
    'found?.kind === "File"',
    'found !== null && found.kind !== "Directory"',
  ]),
  fault("size-passes-through-a-float", "file-results-are-the-adapters", [
    FILES,
    "found ? found.sizeBytes : null",
    "found ? BigInt(Number(found.sizeBytes)) : null",
  ]),
  fault(
    "failed-look-gives-the-last-answer",
    "file-failure-is-not-success",
    before(
      PROJECTION,
      'if (result.status === "ok") return result.value;',
      `if (name === "file_size" && result.status === "ok") dispatcher.lastLook = result.value;
     if (name === "file_size" && result.error?.failure.kind === "Host" && dispatcher.lastLook) return dispatcher.lastLook;`,
    ),
  ),
  fault("documents-name-no-test-for-a-threat", "documents-name-every-threat", ["SECURITY.md", "| TM-AT-04 |", "| |"]),
];

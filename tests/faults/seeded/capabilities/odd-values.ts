/** Faults in calls to the host that need an unusual value or name, or an earlier call. */
import { after, before, fault } from "../../fault.ts";
import type { Fault } from "../../patch.ts";
import { onFailure, PROCESS, PROJECTION } from "./places.ts";

const HOST_FUNCTIONS = "runtime/host-functions.ts";
const HOST_VALUES = "values/host-values.ts";
const REDACTION = "capabilities/redaction.ts";
const CAP = "descriptor.cost.maxResultBytes ?? undefined";

export default [
  fault("now-passes-through-a-float", "now-uses-only-the-clock", [
    PROCESS,
    "return nanos / NANOS_PER_SECOND - (nanos % NANOS_PER_SECOND < 0n ? 1n : 0n);",
    "return BigInt(Math.floor(Number(nanos) / 1e9));",
  ]),
  fault(
    "floats-cross-as-json",
    "values-cross-unchanged",
    before(
      HOST_VALUES,
      "if (!(value instanceof HeapObject)) return value;",
      'if (typeof value === "number") return JSON.parse(JSON.stringify(value));',
    ),
  ),
  fault("infinite-result-is-refused", "values-cross-unchanged", [
    HOST_VALUES,
    "return value !== undefined;",
    'return typeof value === "number" ? Number.isFinite(value) : value !== undefined;',
  ]),
  fault(
    "last-null-argument-is-dropped",
    "values-cross-unchanged",
    [HOST_FUNCTIONS, "implementation.call(context, args)", "implementation.call(context, given)"],
    before(
      HOST_FUNCTIONS,
      "const result = yield* call.step(",
      "const given = args.length > registered.arity.min && args.at(-1) === null ? args.slice(0, -1) : args;",
    ),
  ),
  fault("dict-is-converted-again-only-if-it-grew", "values-cross-unchanged", [
    HOST_VALUES,
    "const entries = new Map<string, HostValue>();",
    "if (value.sent?.size === value.length) return value.sent;\nconst entries = (value.sent = new Map());",
  ]),
  fault("value-units-replace-the-argument-cost", "host-cost-is-charged", [
    HOST_FUNCTIONS,
    "baseFuel + perArgumentFuel * BigInt(args.length) + perValueUnitFuel * BigInt(units)",
    "baseFuel + (perValueUnitFuel ? perValueUnitFuel * BigInt(units) : perArgumentFuel * BigInt(args.length))",
  ]),
  fault("result-cap-stays-for-later-calls", "host-result-cap", [
    HOST_FUNCTIONS,
    CAP,
    "(runtime.cap = descriptor.cost.maxResultBytes ?? runtime.cap)",
  ]),
  fault("result-cap-is-cut-to-32-bits", "host-result-cap", [
    HOST_FUNCTIONS,
    CAP,
    "descriptor.cost.maxResultBytes ? BigInt.asUintN(32, descriptor.cost.maxResultBytes) : undefined",
  ]),
  fault("result-cap-counts-the-arguments", "host-result-cap", [
    HOST_FUNCTIONS,
    CAP,
    "descriptor.cost.maxResultBytes ? descriptor.cost.maxResultBytes - BigInt(payloadBytes(args)) : undefined",
  ]),
  fault("null-binding-hides-no-callable", "user-binding-comes-first", [
    "runtime/callables.ts",
    "if (cell) {",
    "if (cell && (cell.value !== null || !runtime.invocation.catalog.resolve(variable.name))) {",
  ]),
  fault(
    "binding-hides-a-callable-only-in-its-own-source",
    "user-binding-comes-first",
    after(
      "runtime/runtime.ts",
      'if (place === "global") this.transaction.declareGlobal(name, this.stack.peek());\n    else this.addLocal(this.stack.peek());',
      'if (place === "global") (this.declaredIn ??= new Map()).set(name, this.#imports);',
    ),
    before(
      "runtime/runtime.ts",
      "  read(variable: Variable): Value {",
      "isForeign(name) { return (this.declaredIn?.get(name) ?? this.#imports) !== this.#imports; }",
    ),
    [
      "runtime/callables.ts",
      "if (cell) {",
      "if (cell && !(runtime.isForeign(variable.name) && runtime.invocation.catalog.resolve(variable.name))) {",
    ],
  ),
  fault("call-context-keeps-half-the-execution-id", "call-context-names-the-execution", [
    "capabilities/call-context.ts",
    "this.executionId = executionId;",
    "this.executionId = BigInt.asUintN(64, executionId);",
  ]),
  fault("denial-shortens-a-long-name", "capability-error-wording", [
    PROJECTION,
    "errors.capability(name)",
    "errors.capability(name.slice(0, 32))",
  ]),
  fault("denial-drops-the-host-prefix", "capability-error-wording", [
    PROJECTION,
    "errors.capability(name)",
    'errors.capability(name.replace(/^host_/, ""))',
  ]),
  fault(
    "host-error-code-chooses-the-kind",
    "adapter-failure-is-a-host-error",
    onFailure('if (result.error.toHostError().code === "capability") throw errors.capability(name);'),
  ),
  fault("host-error-goes-on-after-its-category", "host-error-wording", [
    "language/errors.ts",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the reference's source
    "(${category})`",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the reference's source
    "(${category}): adapter failed`",
  ]),
  fault("exit-range-error-rounds-the-code", "argument-error-wording", [
    PROCESS,
    "errors.exitRange(code)",
    "errors.exitRange(Number(code))",
  ]),
  fault("builtin-arity-error-names-no-builtin", "argument-error-wording", [
    "runtime/calls.ts",
    "if (builtin.arityFirst) checkArity(builtin.name,",
    'if (builtin.arityFirst) checkArity("builtin",',
  ]),
  fault(
    "failed-print-is-sent-with-the-next",
    "print-writes-utf8-lines",
    [PROCESS, "Buffer.from(line.join())", "Buffer.from((runtime.unsent = (runtime.unsent ?? '') + line.join()))"],
    after(PROCESS, "yield* call.step(output, (context) => output.flush(context));", 'runtime.unsent = "";'),
  ),
  fault(
    "whole-float-is-recorded-as-an-int",
    "redaction-shows-no-content",
    before(REDACTION, 'if (typeof value !== "object")', 'if (Number.isInteger(value)) return { type: "Int" };'),
  ),
  fault("zero-is-recorded-as-null", "redaction-shows-no-content", [
    REDACTION,
    "value === null",
    "value === null || value === 0n",
  ]),
] satisfies Fault[];

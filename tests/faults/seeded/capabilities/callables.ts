import { before, fault, without } from "../../fault.ts";
import { AUTHORIZE, EXECUTION, MARK_VM, ON_BACKEND } from "./places.ts";

const REGISTRY = "capabilities/registry.ts";
const HOSTED = "runtime/host-functions.ts";
const CALLABLES = "runtime/callables.ts";
const GRANTED = "!grants.HostFunction?.includes(registered.descriptor.id)";
const ARITY = "checkArity(registered.descriptor.name, registered.arity, site.argumentCount);";
const DECIDE = "authorizeHostFunction(runtime.invocation.grants, registered)";
const RESOLVE = "const named = runtime.invocation.catalog.resolve(variable.name);";

export default [
  ...Object.entries(ON_BACKEND).map(([backend, here]) =>
    fault(
      `registration-is-a-grant-on-${backend}`,
      "function-needs-registration-and-grant",
      MARK_VM,
      [HOSTED, `${DECIDE} instanceof`, `!(${here}) && ${DECIDE} instanceof`],
      [HOSTED, `authority: ${DECIDE}`, `authority: ${here} ? registered : ${DECIDE}`],
    ),
  ),
  fault("one-function-grant-covers-all", "grant-is-for-one-id", [AUTHORIZE, GRANTED, "!grants.HostFunction"]),
  fault("function-ids-are-cut-to-64-bits", "grant-is-for-one-id", [
    AUTHORIZE,
    GRANTED,
    "!grants.HostFunction?.some((id) => BigInt.asUintN(64, id - registered.descriptor.id) === 0n)",
  ]),
  fault("surplus-arguments-are-let-through", "arity-is-checked", [
    HOSTED,
    ARITY,
    ARITY.replace("registered.arity", "{ ...registered.arity, max: Infinity }"),
  ]),
  fault(
    "arity-is-checked-after-the-arguments",
    "checks-precede-arguments",
    without(HOSTED, ARITY),
    before(HOSTED, "const args: HostValue[] = [];", ARITY),
  ),
  fault("grant-is-checked-after-the-arguments", "checks-precede-arguments", [
    HOSTED,
    "if (denied) yield*",
    "if (false) yield*",
  ]),
  fault("host-function-hides-a-user-binding", "user-binding-comes-first", [
    CALLABLES,
    "if (cell) {",
    'if (cell && runtime.invocation.catalog.resolve(variable.name)?.origin !== "host") {',
  ]),
  fault("non-function-falls-back-on-the-builtin", "user-binding-comes-first", [
    CALLABLES,
    "if (cell) {",
    "if (cell && (cell.value?.code || !runtime.invocation.catalog.resolve(variable.name))) {",
  ]),
  fault("arity-range-may-be-reversed", "descriptors-are-validated", [REGISTRY, "min > max", "false"]),
  fault("audit-policies-may-be-too-few", "descriptors-are-validated", [
    REGISTRY,
    "argumentAudit.length !== max",
    "argumentAudit.length > max",
  ]),
  fault("function-ids-may-repeat", "function-ids-are-unique", [REGISTRY, "this.#ids.has(id)", "false"]),
  fault("documentation-lacks-a-builtin", "catalog-views-agree", [
    "builtins/documentation.ts",
    "BUILTINS.values(),",
    '[...BUILTINS.values()].filter(({ name }) => name !== "is_dir"),',
  ]),
  fault(
    "vm-does-not-know-format_time",
    "every-builtin-is-callable",
    MARK_VM,
    before(
      CALLABLES,
      RESOLVE,
      'if (runtime.onVm && variable.name === "format_time") throw errors.undefinedName(variable.name);',
    ),
  ),
  fault("vm-ignores-a-surplus-argument", "builtin-arity-is-the-catalogs", MARK_VM, [
    "runtime/calls.ts",
    "const base = stack.height - site.argumentCount;\n  checkArity(",
    'const base = stack.height - site.argumentCount;\n  if (!runtime.onVm || builtin.name !== "remove") checkArity(',
  ]),
  fault("internal-names-are-callable", "nothing-else-is-callable", [
    CALLABLES,
    "BUILTINS.get(name);",
    'BUILTINS.get(name.replace(/^__/, ""));',
  ]),
  fault("host-function-may-be-named-as-a-builtin", "callable-names-do-not-collide", [
    REGISTRY,
    "BUILTINS.has(name)",
    'BUILTINS.has(name) && name !== "args"',
  ]),
  fault("host-function-may-be-named-as-a-keyword", "callable-names-do-not-collide", [
    REGISTRY,
    "KEYWORDS.has(name)",
    "false",
  ]),
  fault(
    "ints-cross-as-floats",
    "values-cross-unchanged",
    before(
      "values/host-values.ts",
      'if (typeof value === "string") return new Str(value);',
      'if (typeof value === "bigint") return BigInt(Number(value));',
    ),
  ),
  fault("failed-callback-is-retried", "callback-error-is-catchable", [
    HOSTED,
    "implementation.call(context, args)",
    "{ try { return implementation.call(context, args); } catch (error) { if (!error.failure?.error?.retryable) throw error; return implementation.call(context, args); } }",
  ]),
  fault("panic-text-is-repeated", "callback-panic-is-terminal", [
    "execution/outcome.ts",
    '"内部エラー: 予期しない障害が発生しました"',
    '"内部エラー: " + thrown',
  ]),
  fault("panic-does-not-poison", "panic-poisons-its-context", [
    EXECUTION,
    'this.#panicked ? "poisoned" : "free"',
    '"free"',
  ]),
  fault("clearing-cures-poison", "panic-poisons-its-context", [
    "execution/context.ts",
    'throw new ContextError("Poisoned");',
    'this.status = "free";',
  ]),
];

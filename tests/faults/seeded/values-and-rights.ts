/** Faults that show only for one sort of value, beside a budget that does not apply, or under part of the rights. */
import { after, before, fault } from "../fault.ts";
import type { Fault } from "../patch.ts";

const DISPATCHER = "capabilities/dispatcher.ts";
const REDACTION = "capabilities/redaction.ts";
const EQUALITY = "values/equality.ts";
const CONVERSIONS = "builtins/conversions.ts";
const DIRECTORY = "os/directory.ts";
const LANGUAGE = "backends-follow-the-language";

const PAIR = "    const [left, right] = pair;";
const ENSURE = "    this.ensure({ Fuel: fuel, ...attempt, ...extra });";
const RESTORE_HEAP = "this.#heap.shrink(this.#heap.live - this.#liveAtStart);";
const IS_FOLDER = "  const isFolder = required(source).stats.isDirectory();";

export default [
  fault(
    "denied-print-must-fit-the-output-budget",
    "denied-call-is-counted",
    after(DISPATCHER, ENSURE, "    this.ensure({ OutputBytes: call.amounts?.OutputBytes ?? 0n });"),
  ),
  fault(
    "denied-input-needs-a-byte-to-spare",
    "denied-call-is-counted",
    after(DISPATCHER, ENSURE, "    if (!granted && call.readsInput) this.ensure({ InputBytes: 1n });"),
  ),
  fault(
    "missing-operation-needs-room-for-a-response",
    "denied-call-is-counted",
    after(
      DISPATCHER,
      ENSURE,
      '    if ((call.authority as any)?.code === "OperationNotGranted") this.ensure({ HostResponseBytes: 1n });',
    ),
  ),
  fault("missing-mount-is-not-a-host-call", "denied-call-is-counted", [
    DISPATCHER,
    "{ HostCalls: 1n, HostRequestBytes",
    '{ HostCalls: (call.authority as any)?.code === "ResourceNotGranted" ? 0n : 1n, HostRequestBytes',
  ]),
  fault("redacted-error-keeps-its-message", "redaction-shows-no-content", [
    REDACTION,
    '"Fn" : "Error" }',
    '"Fn" : "Error: " + value.message }',
  ]),
  fault("omitted-error-is-named", "redaction-shows-no-content", [
    REDACTION,
    'if (policy === "Omit") return OMITTED;',
    'if (policy === "Omit" && (value as any)?.type !== "error") return OMITTED;',
  ]),
  fault(
    "length-only-tells-digits-from-text",
    "redaction-shows-no-content",
    after(
      REDACTION,
      '  if (policy === "TypeOnly" || length === undefined) return type;',
      '  if (typeof value === "string" && /^\\d+$/.test(value)) return "Digits(length " + length + ")";',
    ),
  ),
  fault("rollback-leaves-cycles-on-the-heap", "heap-is-released", [
    "execution/transaction.ts",
    RESTORE_HEAP,
    "for (const id of this.#newModules) this.#heap.shrink(HEAP_BYTES.module + byteLength(id));",
  ]),
  fault("rollback-with-no-journal-skips-the-heap", "heap-is-released", [
    "execution/transaction.ts",
    RESTORE_HEAP,
    `if (this.#oldValues.size + this.#oldGlobals.size + this.#newModules.length > 0) ${RESTORE_HEAP}`,
  ]),
  fault(
    "shared-collection-equals-itself",
    LANGUAGE,
    after(EQUALITY, PAIR, "    if (left === right && (left instanceof List || left instanceof Dict)) continue;"),
  ),
  fault(
    "elements-of-two-number-types-differ",
    LANGUAGE,
    after(EQUALITY, PAIR, "    if (left !== one && typeof left !== typeof right) return false;"),
  ),
  fault(
    "error-equals-its-message",
    LANGUAGE,
    before(
      EQUALITY,
      "  return left === right;",
      "  if (left instanceof ErrorValue && right instanceof Str) return left.message === right.text;",
    ),
  ),
  fault("errors-of-one-kind-and-line-are-equal", LANGUAGE, [EQUALITY, " && left.message === right.message", ""]),
  fault("at-least-is-not-less", LANGUAGE, [
    "runtime/operators.ts",
    "left <= right : left >= right;",
    "!(left > right) : !(left < right);",
  ]),
  fault("round-adds-a-half", LANGUAGE, [
    CONVERSIONS,
    "Math.round(Math.abs(value))",
    "Math.floor(Math.abs(value) + 0.5)",
  ]),
  fault("int-is-rounded-as-a-float", LANGUAGE, [
    CONVERSIONS,
    'typeof value === "bigint" ? value : floatToInt(call, round(value))',
    "floatToInt(call, round(Number(value)))",
  ]),
  fault("least-int-has-an-absolute-value", LANGUAGE, [
    CONVERSIONS,
    "checkedInt(value < 0n ? -value : value, call.name)",
    "BigInt.asIntN(64, value < 0n ? -value : value)",
  ]),
  fault("to_int-trims-its-text", LANGUAGE, [
    CONVERSIONS,
    "INTEGER.test(value.text)",
    "INTEGER.test(value.text.trim())",
  ]),
  fault("popped-null-means-empty", LANGUAGE, [
    "builtins/collections.ts",
    "if (last === undefined)",
    "if (last === undefined || last === null)",
  ]),
  fault("rename-to-a-free-name-looks-through-its-link", "rename-need-not-replace", [
    DIRECTORY,
    IS_FOLDER,
    `  required(source);
  const isFolder = process.getBuiltinModule("fs").existsSync(source.path + "/");`,
  ]),
  fault(
    "rename-to-a-free-name-needs-a-link-to-lead-somewhere",
    "rename-need-not-replace",
    after(DIRECTORY, IS_FOLDER, '  process.getBuiltinModule("fs").statSync(source.path);'),
  ),
  fault("folder-replaces-an-empty-one-without-delete", "replacing-needs-delete", [
    DIRECTORY,
    "  if (isFolder) mkdirSync(destination);",
    '  if (isFolder) mkdirSync(destination, { recursive: process.getBuiltinModule("fs").readdirSync(source.path).length === 0 });',
  ]),
] satisfies Fault[];

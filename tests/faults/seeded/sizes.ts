/** Faults that show only at some size, in some position, or with one shape of operand. */
import { after, before, fault } from "../fault.ts";
import type { Fault } from "../patch.ts";

const PATHS = "capabilities/paths.ts";
const LINKER = "link/linker.ts";
const PARSER = "language/parser.ts";
const COLLECTIONS = "runtime/collections.ts";
const HOST_VALUES = "values/host-values.ts";
const KNOWN = "      const known = this.#modules.get(id);";

export default [
  fault("path-is-split-into-at-most-32", "malformed-path-is-refused valid-path-arrives-unchanged", [
    PATHS,
    'text.split("/");',
    'text.split("/", 32);',
  ]),
  fault("only-a-components-start-is-searched-for-nul", "malformed-path-is-refused", [
    PATHS,
    'component.includes("\\0")',
    'component.slice(0, 255).includes("\\0")',
  ]),
  fault("only-the-first-128-entry-names-are-checked", "entry-names-are-checked", [
    "builtins/files.ts",
    "listed.every(isEntryName)",
    "listed.slice(0, 128).every(isEntryName)",
  ]),
  fault("repeated-grant-is-sought-among-the-last-16", "function-is-granted-once", [
    "capabilities/set.ts",
    "granted.includes(id)",
    "granted.slice(-16).includes(id)",
  ]),
  fault("variable-is-found-by-its-composed-form", "env-reads-the-snapshot", [
    "capabilities/environment.ts",
    "this.#entries.get(key);",
    "this.#entries.get(key) ?? this.#entries.get(key.normalize());",
  ]),
  fault("mount-is-found-by-31-characters", "path-routes-to-its-mount mount-names-match-exactly", [
    "capabilities/filesystem.ts",
    "this.#roots.get(mount);",
    "this.roots().find((root) => root.mount.slice(0, 31) === mount.slice(0, 31));",
  ]),
  fault("dict-keys-cost-their-characters", "host-cost-value-units", [
    HOST_VALUES,
    "sum(value.keys(), valueUnits)",
    "sum(value.keys(), (key) => 1 + key.length)",
  ]),
  fault(
    "finished-specifier-is-not-resolved-again",
    "imports-resolve-at-link-only graph-hash-covers-modules",
    after(LINKER, "  readonly #chain: string[] = [];", "  readonly #done = new Map();"),
    [
      LINKER,
      "const fetched = yield* this.#fetch(specifier);",
      "const fetched = this.#done.get(specifier) ?? (yield* this.#fetch(specifier));\n      this.#done.set(specifier, fetched);",
    ],
  ),
  fault("known-module-may-have-grown", "module-id-is-identity", [
    "link/read-module.ts",
    "const bytes = yield* readUpTo(open, BigInt(known.bytes));",
    "const bytes = (yield* readUpTo(open, 1n << 21n))?.subarray(0, known.bytes);",
  ]),
  fault(
    "known-module-counts-towards-the-depth",
    "import-depth-limit",
    before(
      LINKER,
      KNOWN,
      '      if (this.#chain.length >= 128) throw graphError({ kind: "DepthExceeded", limit: 128 });',
    ),
  ),
  fault("elif-condition-adds-no-depth", "ast-depth-limit", [
    PARSER,
    "({ condition, body }) => [condition, ...body]",
    "({ condition, body }, at) => (at > 0 ? body : [condition, ...body])",
  ]),
  fault("f-string-adds-no-depth", "ast-depth-limit", [
    PARSER,
    '"template", parts }, parts)',
    '"template", parts }, [])',
  ]),
  fault("f-string-of-strings-is-free", "single-string-boundary heap-boundary", [
    "budgets/allocator.ts",
    "    return yield* this.string(printed.bytes",
    '    if (separator === "" && values.length > 2 && values.every((value) => value instanceof Str)) {\n      yield* this.#fuel.text(printed.bytes);\n      return new Str(printed.join());\n    }\n    return yield* this.string(printed.bytes',
  ]),
  fault("appended-error-is-free", "single-string-boundary string-totals-boundary fuel-bulk-text", [
    "runtime/operators.ts",
    "        if (tail instanceof Str) return",
    "        if (right instanceof ErrorValue) return new Str(left.text + right.message);\n        if (tail instanceof Str) return",
  ]),
  fault("dict-keys-take-no-heap", "heap-boundary", [
    "values/value.ts",
    "HEAP_BYTES.dictEntry + byteLength(key)",
    "HEAP_BYTES.dictEntry",
  ]),
  fault("replaced-element-is-never-released", "heap-is-released", [
    COLLECTIONS,
    "heap.exchange(items[position], value);",
    "heap.retain(value);",
  ]),
  fault("to_int-quotes-too-many-digits", "errors-hold-no-values", [
    "builtins/conversions.ts",
    'if (!fits) throw errors.conversion(call.name, "Int", OUT_OF_RANGE);',
    'if (!fits) throw errors.conversion(call.name, "Int", value.text.slice(0, 12));',
  ]),
  fault("linked-run-pays-for-direct-imports-only", "import-count-boundary", [
    "link/source-budget.ts",
    "{ source } of modules)",
    "{ source } of new Set(root.imports))",
  ]),
  fault("dict-keys-are-no-payload", "host-request-boundary host-result-cap", [
    HOST_VALUES,
    "value.size + totalBytes([...value.keys()])",
    "value.size",
  ]),
  fault("listing-is-in-utf16-order", "file-results-are-the-adapters", [
    "builtins/files.ts",
    "names.sort(compareText)",
    "names.sort()",
  ]),
] satisfies Fault[];

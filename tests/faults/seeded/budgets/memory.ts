import { fault } from "../../fault.ts";
import type { Fault } from "../../patch.ts";
import {
  allocator,
  collectionBuiltins,
  collections,
  fitsUnless,
  heap,
  hostFunctions,
  ledger,
  machine,
  runtime,
  TRACK_BUILTIN,
  textBuiltins,
  tree,
  within,
} from "./parts.ts";

/** Within that builtin, the resource is neither checked nor counted. */
function skipped(builtin: string, resource: string, clause: string): Fault {
  const applies = `${within(builtin)} && account.resource === "${resource}"`;
  return fault(
    `${builtin}-skips-${resource.replace(/\B[A-Z]/g, "-$&").toLowerCase()}`,
    clause,
    ...TRACK_BUILTIN,
    fitsUnless(`!(${applies}) && total > account.limit`),
    ledger("    if (account.cumulative) {", `    if (${applies}) return;\n    if (account.cumulative) {`),
  );
}

export default [
  ...["replace", "join", "read_file", "env"].map((name) =>
    skipped(name, "SingleStringBytes", "single-string-boundary"),
  ),
  ...["upper", "input"].map((name) => skipped(name, "StringBytes", "string-totals-boundary")),
  ...["push", "split", "map", "keys", "read_lines"].map((name) =>
    skipped(name, "CollectionElements", "collection-boundary"),
  ),
  skipped("push", "HeapBytes", "heap-boundary"),
  fault(
    "new-key-is-not-checked",
    "collection-boundary",
    collections("admitCollection(dict.length + 1,", "admitCollection(0,"),
  ),
  fault(
    "vm-list-literal-is-not-checked",
    "collection-boundary",
    machine("yield* makeList(runtime, stack.top(operand))", "new List(stack.top(operand))"),
    machine("isTruthy, type Value", "isTruthy, List, type Value"),
  ),
  fault(
    "tree-f-string-is-not-checked",
    "single-string-boundary",
    tree(
      "yield* runtime.allocator.printed(stack.top(node.parts.length))",
      "new Str((yield* print(fuel, stack.top(node.parts.length))).join())",
    ),
    tree(
      'isTruthy } from "../values/value.ts";',
      'isTruthy, Str } from "../values/value.ts";\nimport { print } from "../values/format.ts";',
    ),
  ),
  fault(
    "host-result-is-not-admitted",
    "heap-boundary single-string-boundary collection-boundary",
    hostFunctions(
      "yield* runtime.allocator.adopt(fromHostValue(result, site.line))",
      "fromHostValue(result, site.line)",
    ),
  ),
  fault(
    "only-the-outer-value-is-admitted",
    "collection-boundary",
    allocator("      for (const child of part.children()) parts.push(child);\n", ""),
  ),
  fault(
    "overwriting-a-key-counts-as-adding",
    "per-item-limits-do-not-add-up",
    collections(
      "    if (!dict.has(key)) {",
      "    runtime.allocator.admitCollection(dict.length + 1, 0);\n    if (!dict.has(key)) {",
    ),
  ),
  fault(
    "strings-have-one-heap-size",
    "heap-boundary",
    ["values/value.ts", "HEAP_BYTES.header + this.bytes", "HEAP_BYTES.header"],
    allocator("HEAP_BYTES.header + bytes", "HEAP_BYTES.header"),
  ),
  fault(
    "frames-and-locals-take-no-heap",
    "heap-boundary",
    runtime(
      "    this.#frame.locals.push(this.transaction.newCell(value));",
      "    const cell = new Cell(value, -1);\n    cell.references = Infinity;\n    this.#frame.locals.push(cell);",
    ),
    runtime("{ type Cell,", "{ Cell,"),
    [
      "execution/transaction.ts",
      "    if (cell.transaction === this.#id) return;",
      "    if (cell.transaction === this.#id || cell.transaction < 0) return;",
    ],
    ["values/value.ts", "frame: 96", "frame: 0"],
  ),
  fault(
    "context-is-not-counted",
    "heap-includes-the-context",
    ledger("BigInt(this.heap.live) : account.used", "BigInt(Math.max(0, this.heap.live - this.before)) : account.used"),
    ledger("this.accounts.HeapBytes.peak = BigInt(heap.live);", "this.before = heap.live;"),
    ledger("liveHeapBytes: BigInt(this.heap.live)", "liveHeapBytes: this.#used(this.accounts.HeapBytes)"),
  ),
  fault("heap-is-never-released", "heap-is-released", heap("      this.shrink(object.heapBytes);\n", "")),
  fault("pop-keeps-its-value-alive", "heap-is-released", collectionBuiltins("  heap.release(last);\n", "")),
  fault(
    "push-charges-a-shared-value-again",
    "heap-shared-counts-once",
    collectionBuiltins(
      "  heap.grow(HEAP_BYTES.slot);",
      "  heap.grow(HEAP_BYTES.slot + (call.value(1)?.references > 1 ? call.value(1).heapBytes : 0));",
    ),
  ),
  fault(
    "range-is-built-then-charged",
    "refused-before-allocation",
    collectionBuiltins(
      "  return call.allocator.list(length, () => Array.from({ length }, (_, offset) => from + BigInt(offset)));",
      "  const items = Array.from({ length }, (_, offset) => from + BigInt(offset));\n  return call.allocator.list(length, () => items);",
    ),
  ),
  fault(
    "replace-is-built-then-charged",
    "refused-before-allocation",
    textBuiltins(
      "call.allocator.string(bytes, () => piecesOf(subject.text, old.text).join(fresh.text))",
      "call.allocator.copyOf(piecesOf(subject.text, old.text).join(fresh.text))",
    ),
  ),
  fault(
    "printed-text-is-built-then-charged",
    "refused-before-allocation",
    allocator("this.string(printed.bytes, () => printed.join())", "this.copyOf(printed.join())"),
  ),
  fault(
    "failed-allocation-is-catchable",
    "out-of-memory-is-not-catchable",
    allocator(
      "    return new Str(make(), bytes);",
      '    if (this.#ledger.heap.live > 2 ** 23 && this.#ledger.remaining("HeapBytes") > 2n ** 40n) throw errors.host("allocate", "out_of_memory");\n    return new Str(make(), bytes);',
    ),
    allocator("import { print }", 'import { errors } from "../language/errors.ts";\nimport { print }'),
  ),
  fault(
    "dropping-recurses",
    "deep-values-spare-the-stack",
    heap("if (isObject(child) && --child.references === 0) dead.push(child);", "this.release(child);"),
  ),
  fault(
    "dropping-closures-recurses",
    "deep-values-spare-the-stack",
    heap(
      "if (isObject(child) && --child.references === 0) dead.push(child);",
      'if ("captures" in object) this.release(child);\n else if (isObject(child) && --child.references === 0) dead.push(child);',
    ),
  ),
  fault("os-file-is-read-whole-then-refused", "refused-before-allocation", [
    "os/file.ts",
    "      if (size > maxBytes) throw",
    "      if (size > maxBytes && readSync(this.#descriptor, Buffer.allocUnsafe(size)) > 0) throw",
  ]),
  fault("os-file-of-the-exact-size-is-refused", "file-read-boundary", [
    "os/file.ts",
    "size > maxBytes",
    "size >= maxBytes",
  ]),
] satisfies Fault[];

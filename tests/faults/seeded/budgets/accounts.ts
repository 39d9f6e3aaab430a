/** Accounts that are right for one plain use, and wrong for a kept value, a failure or a second resource. */
import { before, fault, without } from "../../fault.ts";
import { allocator, callContext, calls, collectionBuiltins, fuel, ledger, transaction } from "./parts.ts";

export default [
  fault(
    "redeclared-global-stays-charged",
    "heap-is-released",
    transaction("[...this.#oldValues.values(), ...this.#oldGlobals.values()]", "this.#oldValues.values()"),
  ),
  fault(
    "overwritten-global-stays-charged",
    "heap-is-released",
    transaction("[...this.#oldValues.values(), ...this.#oldGlobals.values()]", "this.#oldGlobals.values()"),
  ),
  fault(
    "restored-value-is-not-charged-again",
    "heap-includes-the-context",
    transaction("this.#heap.shrink(this.#heap.live - this.#liveAtStart);", ""),
    transaction("this.#heap.exchange(cell.value, old);", "this.#heap.release(cell.value);"),
  ),
  fault(
    "journalled-binding-takes-no-heap",
    "heap-boundary",
    transaction("      this.#journal(old);\n", "      this.#journal(undefined);\n"),
    transaction("[...this.#oldValues.values(), ...this.#oldGlobals.values()]", "this.#oldValues.values()"),
  ),
  fault("handlers-take-no-heap", "heap-boundary", ["values/value.ts", "handler: 32", "handler: 0"]),
  fault("captures-take-no-heap", "heap-boundary", ["values/value.ts", "capture: 16", "capture: 0"]),
  fault(
    "cells-take-no-heap",
    "heap-boundary",
    ["values/value.ts", "    return HEAP_BYTES.slot;", "    return 0;"],
    without("execution/transaction.ts", "    this.#ledger.admitHeap(HEAP_BYTES.slot);\n"),
  ),
  fault("stored-argument-is-copied", "heap-shared-counts-once", [
    "runtime/user-functions.ts",
    "runtime.addLocal(stack.peek(depth));",
    "runtime.addLocal(stack.peek(depth)?.copy ? yield* runtime.allocator.adopt(stack.peek(depth).copy()) : stack.peek(depth));",
  ]),
  fault(
    "pop-copies-for-free",
    "fuel-bulk-elements",
    before(
      "builtins/collections.ts",
      "  return own(runtime, cell, cell.value);",
      `if (call.name === "pop" && cell.value.references > 1) {
        runtime.ledger.admitHeap(cell.value.heapBytes);
        runtime.transaction.write(cell, cell.value.copy());
      }`,
    ),
  ),
  fault(
    "push-stops-only-at-the-limit",
    "collection-boundary",
    collectionBuiltins(
      "call.allocator.admitCollection(list.length + 1,",
      "call.allocator.admitCollection(list.length > call.runtime.ledger.accounts.CollectionElements.limit ? 0 : list.length + 1,",
    ),
    [
      "runtime/collections.ts",
      "yield* runtime.allocator.adopt(collection.copy() as T)",
      "yield* runtime.allocator.adopt(collection.copy(), true)",
    ],
    allocator("*adopt<T extends Value>(value: T)", "*adopt<T extends Value>(value: T, isCopy = false)"),
    allocator("BigInt(size.longestCollection)", "BigInt(isCopy ? 0 : size.longestCollection)"),
  ),
  fault(
    "length-of-a-range-wraps",
    "collection-boundary",
    collectionBuiltins("to > from ? Number(to - from) : 0", "Math.max(Number(BigInt.asIntN(64, to - from)), 0)"),
  ),
  fault(
    "pieces-are-one-allocation",
    "string-totals-boundary",
    allocator("BigInt(size.strings)", "BigInt(Math.min(size.strings, 1))"),
  ),
  fault(
    "string-bytes-outrank-their-count",
    "limit-priority",
    allocator(
      "ledger.require(StringAllocations, 1n);\n    ledger.require(StringBytes, size);",
      "ledger.require(StringBytes, size);\n    ledger.require(StringAllocations, 1n);",
    ),
  ),
  fault(
    "refused-item-is-reported-as-one-too-many",
    "single-string-boundary",
    ledger("reserved, requested, unit:", "reserved, requested: isPerItem(resource) ? limit + 1n : requested, unit:"),
  ),
  fault(
    "peak-of-a-collection-is-the-latest",
    "collection-boundary",
    ledger("if (total > account.peak)", 'if (total > account.peak || account.resource === "CollectionElements")'),
  ),
  fault(
    "short-text-is-free",
    "fuel-bulk-text",
    fuel("Math.ceil(bytes / BYTES_PER_FUEL)", "Math.floor(bytes / BYTES_PER_FUEL)"),
  ),
  fault("parsing-a-float-is-free", "fuel-bulk-text", [
    "builtins/conversions.ts",
    "  yield* call.fuel.text(value.bytes);\n  if (DECIMAL",
    "  if (DECIMAL",
  ]),
  fault(
    "sorting-long-strings-is-free",
    "fuel-bulk-text",
    collectionBuiltins("    yield* call.fuel.text(printed.bytes);\n", ""),
  ),
  fault(
    "call-of-the-wrong-arity-is-free",
    "fuel-calls",
    calls(
      "  while (!runtime.fuel.burn(INVOCATION)) yield runtime.fuel.signal;\n",
      "  if (callee.code.definition.parameters.length === site.argumentCount) while (!runtime.fuel.burn(INVOCATION)) yield runtime.fuel.signal;\n",
    ),
  ),
  fault(
    "self-call-is-free",
    "fuel-calls",
    calls(
      "  if (!(callee instanceof Closure)) throw errors.notCallable(typeName(callee));\n  while (",
      "  if (!(callee instanceof Closure)) throw errors.notCallable(typeName(callee));\n  while (callee !== runtime.running && ",
    ),
    before("runtime/runtime.ts", "  get localCount(): number {", "get running() { return this.#frame.closure; }"),
  ),
  fault(
    "reservation-overlooks-the-live-heap",
    "reservation-boundary",
    ledger(
      "    this.ensure(amounts);\n    const held",
      `const { HeapBytes = 0n, ...rest } = amounts;
      this.ensure(HeapBytes > this.accounts.HeapBytes.limit ? amounts : rest);
      const held`,
    ),
  ),
  fault(
    "refunded-heap-stays-reserved-until-the-end",
    "unused-reservation-is-refunded",
    callContext(
      "      giveBack();\n      this.#ledger",
      "      giveBack();\n      this.#ledger.heap.pin(Number(reserved.HeapBytes ?? 0n));\n      this.#ledger",
    ),
  ),
  fault(
    "empty-reservation-skips-the-stops",
    "reservation-boundary",
    before(
      "capabilities/call-context.ts",
      "    const reserved = { ...request };",
      "if (Object.values(request).every((amount) => amount === 0n)) return { commit() {}, refund() {} };",
    ),
  ),
];

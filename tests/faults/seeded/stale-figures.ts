/** Faults in which something that the engine remembers or puts off stands in for the present state. */
import { after, fault } from "../fault.ts";
import type { Fault } from "../patch.ts";

const ALLOCATOR = "budgets/allocator.ts";
const FUEL = "budgets/fuel.ts";
const EQUALITY = "values/equality.ts";

export default [
  fault("only-the-longest-collection-is-weighed", "heap-boundary", [
    ALLOCATOR,
    "    ledger.require(HeapBytes, BigInt(heapBytes));",
    "    if (length >= CollectionElements.peak) ledger.require(HeapBytes, BigInt(heapBytes));",
  ]),
  fault("only-the-longest-string-is-weighed", "heap-boundary", [
    ALLOCATOR,
    "    ledger.require(HeapBytes, heapBytes);",
    "    if (size >= SingleStringBytes.peak) ledger.require(HeapBytes, heapBytes);",
  ]),
  fault(
    "fuel-check-counts-only-the-scripts-charges",
    "reservation-boundary",
    after(FUEL, "  #sliceEnd = 0n;", "  #own: bigint | undefined;"),
    [
      FUEL,
      "    this.#ledger.require(account, amount);",
      `    this.#own = (this.#own ?? account.used) + amount;
    if (this.#own > account.limit) this.#ledger.require(account, amount);`,
    ],
  ),
  fault(
    "comparison-of-dicts-is-billed-at-its-end",
    "fuel-ends-endless-work",
    after(EQUALITY, "  const pairs: [Value, Value][] = [[one, other]];", "  let owed = 0;"),
    [
      EQUALITY,
      "yield* fuel.elements(left.length);\n      if (!left.keys()",
      "owed += left.length;\n      if (!left.keys()",
    ],
    [EQUALITY, "  return true;", "  yield* fuel.elements(owed);\n  return true;"],
  ),
  fault("dict-and-its-copy-list-the-same-keys", "rollback-forgets-what-was-read", [
    "values/value.ts",
    "    return new Dict(this.#entries);",
    `    const twin = new Dict(this.#entries);
    const set = twin.set.bind(twin);
    twin.set = (key, value) => {
      if (!twin.has(key)) this.#sortedKeys?.push(key);
      set(key, value);
    };
    return twin;`,
  ]),
  fault("name-hidden-twice-in-a-block-is-lost", "user-binding-comes-first", [
    "language/scope.ts",
    "as number).reverse())",
    "as number))",
  ]),
] satisfies Fault[];

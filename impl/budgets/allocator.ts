/** Makes strings and collections. Each is checked against the budgets, and paid for in fuel, before it exists. */
import type { Task } from "../execution/task.ts";
import { print } from "../values/format.ts";
import { byteLength } from "../values/text.ts";
import { Dict, HEAP_BYTES, HeapObject, List, listBytes, Str, type Value } from "../values/value.ts";
import type { Fuel } from "./fuel.ts";
import type { Ledger } from "./ledger.ts";

export class Allocator {
  readonly #ledger: Ledger;
  readonly #fuel: Fuel;

  constructor(ledger: Ledger, fuel: Fuel) {
    this.#ledger = ledger;
    this.#fuel = fuel;
  }

  admitString(bytes: number): void {
    const ledger = this.#ledger;
    const { HeapBytes, SingleStringBytes, StringAllocations, StringBytes } = ledger.accounts;
    const size = BigInt(bytes);
    const heapBytes = BigInt(HEAP_BYTES.header + bytes);
    ledger.require(HeapBytes, heapBytes);
    ledger.require(SingleStringBytes, size);
    ledger.require(StringAllocations, 1n);
    ledger.require(StringBytes, size);
    ledger.book(HeapBytes, heapBytes, "Allocation");
    ledger.book(SingleStringBytes, size, "Allocation");
    ledger.book(StringAllocations, 1n, "Allocation");
    ledger.book(StringBytes, size, "Allocation");
  }

  /** For a collection that will have `length` elements and make the heap grow by `heapBytes`. */
  admitCollection(length: number, heapBytes: number): void {
    const ledger = this.#ledger;
    const { HeapBytes, CollectionElements } = ledger.accounts;
    ledger.require(HeapBytes, BigInt(heapBytes));
    ledger.require(CollectionElements, BigInt(length));
    ledger.book(HeapBytes, BigInt(heapBytes), "Allocation");
    ledger.book(CollectionElements, BigInt(length), "Allocation");
  }

  /** For text that already exists, such as a literal, and so costs no fuel. */
  constant(text: string): Str {
    const value = new Str(text);
    this.admitString(value.bytes);
    return value;
  }

  *string(bytes: number, make: () => string): Task<Str> {
    this.admitString(bytes);
    yield* this.#fuel.text(bytes);
    return new Str(make(), bytes);
  }

  copyOf(text: string): Task<Str> {
    return this.string(byteLength(text), () => text);
  }

  *printed(values: readonly Value[], separator = ""): Task<Str> {
    const printed = yield* print(this.#fuel, values, separator);
    return yield* this.string(printed.bytes, () => printed.join());
  }

  /** `make` gives values that are live already, or that take no heap. */
  *list(length: number, make: () => Value[]): Task<List> {
    this.admitCollection(length, listBytes(length));
    yield* this.#fuel.elements(length);
    return new List(make());
  }

  /** `make` runs only once a List of that length is known to fit. */
  strings(length: number, make: () => readonly string[]): Task<List> {
    this.#ledger.ensure({ HeapBytes: BigInt(listBytes(length)), CollectionElements: BigInt(length) });
    return this.adopt(new List(make().map((text) => new Str(text))));
  }

  /** Charges for each part of `value` that is not yet live, all or nothing, before a script can reach it. */
  *adopt<T extends Value>(value: T): Task<T> {
    const size = { heap: 0, strings: 0, stringBytes: 0, longestString: 0, elements: 0, longestCollection: 0 };
    const parts: unknown[] = [value];
    while (parts.length > 0) {
      const part = parts.pop();
      if (!(part instanceof HeapObject) || part.references > 0) continue;
      size.heap += part.heapBytes;
      for (const child of part.children()) parts.push(child);
      if (part instanceof Str) {
        size.strings++;
        size.stringBytes += part.bytes;
        size.longestString = Math.max(size.longestString, part.bytes);
      } else if (part instanceof List || part instanceof Dict) {
        size.elements += part.length;
        size.longestCollection = Math.max(size.longestCollection, part.length);
      }
    }
    const amounts = {
      HeapBytes: BigInt(size.heap),
      SingleStringBytes: BigInt(size.longestString),
      StringAllocations: BigInt(size.strings),
      StringBytes: BigInt(size.stringBytes),
      CollectionElements: BigInt(size.longestCollection),
    };
    this.#ledger.spend(amounts, "Allocation");
    yield* this.#fuel.elements(size.elements);
    yield* this.#fuel.text(size.stringBytes);
    return value;
  }
}

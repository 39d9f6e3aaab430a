/** Script values. Lists and Dicts are shared until someone changes one, which then gets a copy. */
import type { FunctionDefinition } from "../language/ast.ts";
import type { Code } from "../runtime/backend.ts";
import { byteLength, compareText } from "./text.ts";

/** Logical sizes, as of heap accounting revision 1. */
export const HEAP_BYTES = {
  header: 24,
  slot: 32,
  dictEntry: 64,
  capture: 16,
  frame: 96,
  handler: 32,
  journalEntry: 48,
  module: 96,
  node: 64,
} as const;

export type Value = null | boolean | bigint | number | Str | List | Dict | Closure | ErrorValue;

const NO_CHILDREN: readonly Value[] = [];

export abstract class HeapObject {
  /** How many live places hold it. Kept by the Heap. */
  references = 0;

  abstract get heapBytes(): number;

  children(): Iterable<Value | Cell | undefined> {
    return NO_CHILDREN;
  }
}

export class Str extends HeapObject {
  readonly text: string;
  readonly bytes: number;

  constructor(text: string, bytes = byteLength(text)) {
    super();
    this.text = text;
    this.bytes = bytes;
  }

  get heapBytes(): number {
    return HEAP_BYTES.header + this.bytes;
  }

  get isAscii(): boolean {
    return this.bytes === this.text.length;
  }
}

export function listBytes(length: number): number {
  return HEAP_BYTES.header + HEAP_BYTES.slot * length;
}

export class List extends HeapObject {
  readonly items: Value[];

  constructor(items: Value[]) {
    super();
    this.items = items;
  }

  get length(): number {
    return this.items.length;
  }

  get heapBytes(): number {
    return listBytes(this.length);
  }

  override children(): Iterable<Value> {
    return this.items;
  }

  copy(): List {
    return new List(this.items.slice());
  }
}

export function dictEntryBytes(key: string): number {
  return HEAP_BYTES.dictEntry + byteLength(key);
}

export class Dict extends HeapObject {
  readonly #entries = new Map<string, Value>();
  #sortedKeys: string[] | undefined;
  #heapBytes: number = HEAP_BYTES.header;

  constructor(entries: Iterable<[string, Value]> = []) {
    super();
    for (const [key, value] of entries) this.set(key, value);
  }

  get length(): number {
    return this.#entries.size;
  }

  get heapBytes(): number {
    return this.#heapBytes;
  }

  override children(): Iterable<Value> {
    return this.#entries.values();
  }

  has(key: string): boolean {
    return this.#entries.has(key);
  }

  get(key: string): Value {
    return this.#entries.get(key) ?? null;
  }

  set(key: string, value: Value): void {
    if (!this.#entries.has(key)) {
      this.#sortedKeys = undefined;
      this.#heapBytes += dictEntryBytes(key);
    }
    this.#entries.set(key, value);
  }

  keys(): readonly string[] {
    this.#sortedKeys ??= [...this.#entries.keys()].sort(compareText);
    return this.#sortedKeys;
  }

  copy(): Dict {
    return new Dict(this.#entries);
  }
}

export class Cell extends HeapObject {
  value: Value;
  /** The last transaction that made it or saved its old value. */
  transaction: number;

  constructor(value: Value, transaction: number) {
    super();
    this.value = value;
    this.transaction = transaction;
  }

  get heapBytes(): number {
    return HEAP_BYTES.slot;
  }

  override children(): Iterable<Value> {
    return [this.value];
  }
}

/** A function's definition as one backend runs it. */
export interface FunctionCode {
  definition: FunctionDefinition;
  /** Leaves the result on the stack. */
  body: Code;
  /** What a closure of it takes, before its captures. */
  closureBytes: number;
}

export class Closure extends HeapObject {
  readonly code: FunctionCode;
  readonly captures: readonly (Cell | undefined)[];

  constructor(code: FunctionCode, captures: readonly (Cell | undefined)[]) {
    super();
    this.code = code;
    this.captures = captures;
  }

  get name(): string {
    return this.code.definition.name ?? "<lambda>";
  }

  get heapBytes(): number {
    return this.code.closureBytes + HEAP_BYTES.capture * this.captures.filter(Boolean).length;
  }

  override children(): Iterable<Cell | undefined> {
    return this.captures;
  }
}

export class ErrorValue extends HeapObject {
  readonly code: string;
  readonly message: string;
  readonly line: number;

  constructor(code: string, message: string, line: number) {
    super();
    this.code = code;
    this.message = message;
    this.line = line;
  }

  get heapBytes(): number {
    return HEAP_BYTES.header + byteLength(this.message);
  }
}

export function typeName(value: Value): string {
  if (value === null) return "Null";
  if (typeof value === "boolean") return "Bool";
  if (typeof value === "bigint") return "Int";
  if (typeof value === "number") return "Float";
  if (value instanceof Str) return "Str";
  if (value instanceof List) return "List";
  if (value instanceof Dict) return "Dict";
  return value instanceof Closure ? "Fn" : "Error";
}

export function isTruthy(value: Value): boolean {
  if (typeof value !== "object") return value !== false && value !== 0n && value !== 0;
  if (value instanceof Str) return value.bytes > 0;
  if (value instanceof List || value instanceof Dict) return value.length > 0;
  return value !== null;
}

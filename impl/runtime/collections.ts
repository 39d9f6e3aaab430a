/** The language's own operations on collections: literals, indexing, changing one in place, and iterating. */

import type { Task } from "../execution/task.ts";
import type { Variable } from "../language/ast.ts";
import { errors } from "../language/errors.ts";
import { checkNesting, forgetDepth } from "../values/nesting.ts";
import { type Cell, Dict, dictEntryBytes, ErrorValue, List, Str, typeName, type Value } from "../values/value.ts";
import type { Step } from "./operators.ts";
import type { Runtime } from "./runtime.ts";

/** What a `for` has still to visit. A plain string becomes a Str when its turn comes. */
export type Cursor = Iterator<Value | string>;

function keyOf(key: Value): string {
  if (!(key instanceof Str)) throw errors.keyType(typeName(key));
  return key.text;
}

function positionOf(subject: string, index: Value, length: number): number {
  if (typeof index !== "bigint") throw errors.indexType(subject, typeName(index));
  if (index < -length || index >= length) throw errors.indexRange(subject, index, length);
  return Number(index) + (index < 0n ? length : 0);
}

/** Something to index or slice by code point. Only text beyond ASCII has to be scanned for it. */
export function* codePoints({ fuel }: Runtime, subject: Str): Task<string | string[]> {
  if (subject.isAscii) return subject.text;
  yield* fuel.text(subject.bytes);
  return [...subject.text];
}

export function makeList({ allocator }: Runtime, items: Value[]): Task<List> {
  checkNesting(items);
  return allocator.list(items.length, () => items);
}

export function makeDict({ allocator }: Runtime, keysAndValues: Value[]): Task<Dict> {
  checkNesting(keysAndValues);
  const dict = new Dict();
  for (let at = 0; at < keysAndValues.length; at += 2) {
    dict.set(keyOf(keysAndValues[at] as Value), keysAndValues[at + 1] as Value);
  }
  return allocator.adopt(dict);
}

export function readIndex(runtime: Runtime, subject: Value, index: Value): Step {
  if (subject instanceof List) return subject.items[positionOf("List", index, subject.length)] as Value;
  if (subject instanceof Dict) return subject.get(keyOf(index));
  if (subject instanceof Str) return readCharacter(runtime, subject, index);
  if (subject instanceof ErrorValue) return readField(runtime, subject, keyOf(index));
  throw errors.notIndexable(typeName(subject));
}

function* readCharacter(runtime: Runtime, subject: Str, index: Value): Task<Value> {
  const characters = yield* codePoints(runtime, subject);
  return runtime.allocator.constant(characters[positionOf("Str", index, characters.length)] as string);
}

function readField({ allocator }: Runtime, error: ErrorValue, key: string): Value {
  if (key === "type") return allocator.constant(error.code);
  if (key === "message") return allocator.constant(error.message);
  return key === "line" ? BigInt(error.line) : null;
}

/** The collection in `cell`, ready to change in place: it is copied first if anything else holds it. */
export function* own<T extends List | Dict>(runtime: Runtime, cell: Cell, collection: T): Task<T> {
  forgetDepth(collection);
  runtime.transaction.touch(cell);
  if (collection.references === 1) return collection;
  const copy = yield* runtime.allocator.adopt(collection.copy() as T);
  runtime.transaction.write(cell, copy);
  return copy;
}

/** `variable[index] = value`, with the index and the value on the stack. */
export function* assignIndex(runtime: Runtime, variable: Variable): Task<void> {
  const { stack, heap } = runtime;
  const [index, value] = [stack.peek(1), stack.peek(0)];
  const cell = runtime.assignable(variable);
  checkNesting([value]);
  if (cell.value instanceof List) {
    const position = positionOf("List", index, cell.value.length);
    const { items } = yield* own(runtime, cell, cell.value);
    heap.exchange(items[position], value);
    items[position] = value;
  } else if (cell.value instanceof Dict) {
    const key = keyOf(index);
    const dict = yield* own(runtime, cell, cell.value);
    if (!dict.has(key)) {
      runtime.allocator.admitCollection(dict.length + 1, dictEntryBytes(key));
      heap.grow(dictEntryBytes(key));
    }
    heap.exchange(dict.get(key), value);
    dict.set(key, value);
  } else throw errors.notIndexAssignable(typeName(cell.value));
  stack.drop(2);
}

/** The subject stays on the stack during the loop, so a change to its variable is made to a copy. */
export function* openCursor({ fuel, stack }: Runtime): Task<Cursor> {
  const subject = stack.peek();
  if (subject instanceof List) return subject.items.values();
  if (subject instanceof Str) return subject.text[Symbol.iterator]();
  if (!(subject instanceof Dict)) throw errors.notIterable(typeName(subject));
  yield* fuel.elements(subject.length);
  return subject.keys().values();
}

/** Pushes the next item, or gives false at the end. */
export function advance({ allocator, stack }: Runtime, cursor: Cursor): boolean {
  const { done, value } = cursor.next();
  if (!done) stack.push(typeof value === "string" ? allocator.constant(value) : value);
  return !done;
}

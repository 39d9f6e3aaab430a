/** Copies values to and from host functions, and measures them. */
import type { Fuel } from "../budgets/fuel.ts";
import type { HostValue } from "../capabilities/traits.ts";
import type { Task } from "../execution/task.ts";
import { errors } from "../language/errors.ts";
import { fitsInt } from "./numbers.ts";
import { byteLength, totalBytes } from "./text.ts";
import { Closure, Dict, ErrorValue, HeapObject, List, Str, type Value } from "./value.ts";

/** Host code may recurse over what it is given, so nothing deeper crosses in either direction. */
const MAX_HOST_VALUE_DEPTH = 256;

export function* toHostValue(fuel: Fuel, value: Value, depth = 0): Task<HostValue> {
  if (value instanceof Closure) return { type: "fn" };
  if (value instanceof ErrorValue) return { type: "error", code: value.code, message: value.message };
  if (value instanceof Str) {
    yield* fuel.text(value.bytes);
    return value.text;
  }
  if (!(value instanceof HeapObject)) return value;
  if (depth >= MAX_HOST_VALUE_DEPTH) throw errors.valueDepth(MAX_HOST_VALUE_DEPTH);
  yield* fuel.elements(value.length);
  if (value instanceof List) {
    const items: HostValue[] = [];
    for (const item of value.items) items.push(yield* toHostValue(fuel, item, depth + 1));
    return items;
  }
  const entries = new Map<string, HostValue>();
  for (const key of value.keys()) entries.set(key, yield* toHostValue(fuel, value.get(key), depth + 1));
  return entries;
}

/** Whether a script can be given what a host function returned. */
export function isReturnable(value: HostValue, depth = 0): boolean {
  if (typeof value === "bigint") return fitsInt(value);
  if (typeof value !== "object" || value === null) return value !== undefined;
  if ("type" in value) return value.type === "error";
  return depth < MAX_HOST_VALUE_DEPTH && [...value.values()].every((item) => isReturnable(item, depth + 1));
}

export function fromHostValue(value: HostValue, line: number): Value {
  if (typeof value === "string") return new Str(value);
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return new List(value.map((item) => fromHostValue(item, line)));
  if (value instanceof Map) return new Dict(Array.from(value, ([key, item]) => [key, fromHostValue(item, line)]));
  return value.type === "error" ? new ErrorValue(value.code, value.message, line) : null;
}

function sum(values: Iterable<HostValue>, measure: (value: HostValue) => number): number {
  let total = 0;
  for (const value of values) total += measure(value);
  return total;
}

/** What `perValueUnitFuel` is paid for (CAP 11.2): one for each node, a key included, and one for each byte of text. */
export function valueUnits(value: HostValue): number {
  if (typeof value === "string") return 1 + byteLength(value);
  if (Array.isArray(value)) return 1 + sum(value, valueUnits);
  if (value instanceof Map) return 1 + sum(value.keys(), valueUnits) + sum(value.values(), valueUnits);
  return 1;
}

/** What counts as request or response bytes: text as it is, 8 for a number, and 1 for each element or other value. */
export function payloadBytes(value: HostValue): number {
  if (typeof value === "string") return byteLength(value);
  if (typeof value === "bigint" || typeof value === "number") return 8;
  if (typeof value === "boolean" || value === null) return 1;
  if (Array.isArray(value)) return value.length + sum(value, payloadBytes);
  if (value instanceof Map) return value.size + totalBytes([...value.keys()]) + sum(value.values(), payloadBytes);
  return value.type === "error" ? totalBytes([value.code, value.message]) : 1;
}

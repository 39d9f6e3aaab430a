/** `==`, which never fails. It keeps its own stack, so no depth of nesting can overflow the host's. */
import type { Fuel } from "../budgets/fuel.ts";
import type { Task } from "../execution/task.ts";
import { isNumber } from "./numbers.ts";
import { Dict, ErrorValue, List, Str, type Value } from "./value.ts";

/** For two values that are not both Strs, both Lists or both Dicts. */
export function scalarsEqual(left: Value, right: Value): boolean {
  if (isNumber(left) && isNumber(right)) return left <= right && left >= right;
  if (left instanceof ErrorValue && right instanceof ErrorValue) {
    return left.code === right.code && left.message === right.message && left.line === right.line;
  }
  return left === right;
}

export function* equal(fuel: Fuel, one: Value, other: Value): Task<boolean> {
  const pairs: [Value, Value][] = [[one, other]];
  for (let pair = pairs.pop(); pair; pair = pairs.pop()) {
    const [left, right] = pair;
    if (left instanceof Str && right instanceof Str) {
      if (left.bytes !== right.bytes) return false;
      yield* fuel.text(left.bytes);
      if (left.text !== right.text) return false;
    } else if (left instanceof List && right instanceof List) {
      if (left.length !== right.length) return false;
      yield* fuel.elements(left.length);
      for (const [index, item] of left.items.entries()) pairs.push([item, right.items[index] as Value]);
    } else if (left instanceof Dict && right instanceof Dict) {
      if (left.length !== right.length) return false;
      yield* fuel.elements(left.length);
      if (!left.keys().every((key) => right.has(key))) return false;
      for (const key of left.keys()) pairs.push([left.get(key), right.get(key)]);
    } else if (!scalarsEqual(left, right)) return false;
  }
  return true;
}

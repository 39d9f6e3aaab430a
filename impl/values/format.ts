/** The printed form of values. It keeps its own stack, so no depth of nesting can overflow the host's. */
import type { Fuel } from "../budgets/fuel.ts";
import type { Task } from "../execution/task.ts";
import { formatFloat } from "./numbers.ts";
import { byteLength } from "./text.ts";
import { Closure, Dict, ErrorValue, List, Str, type Value } from "./value.ts";

/** Text whose size is known before it is joined, so that a budget can refuse it first. */
export class Printed {
  bytes = 0;
  readonly #pieces: string[] = [];

  add(piece: string, bytes = byteLength(piece)): void {
    this.#pieces.push(piece);
    this.bytes += bytes;
  }

  join(): string {
    return this.#pieces.join("");
  }
}

function printScalar(value: Exclude<Value, Str | List | Dict>): string {
  if (typeof value === "number") return formatFloat(value);
  if (value instanceof Closure) return `<fn ${value.name}(${value.code.definition.parameters.join(", ")})>`;
  return value instanceof ErrorValue ? value.message : String(value);
}

/** The collection's punctuation, as plain strings, and its elements. */
function partsOf(collection: List | Dict): (Value | string)[] {
  const isList = collection instanceof List;
  const entries = isList
    ? collection.items.map((item) => [item])
    : collection.keys().map((key) => [`"${key}": `, collection.get(key)]);
  const parts: (Value | string)[] = [isList ? "[" : "{"];
  for (const entry of entries) {
    if (parts.length > 1) parts.push(", ");
    for (const part of entry) {
      if (part instanceof Str) parts.push('"', part, '"');
      else parts.push(part);
    }
  }
  parts.push(isList ? "]" : "}");
  return parts;
}

export function* print(fuel: Fuel, values: readonly Value[], separator = ""): Task<Printed> {
  const printed = new Printed();
  const separatorBytes = byteLength(separator);
  for (const [index, value] of values.entries()) {
    if (index > 0) printed.add(separator, separatorBytes);
    const ahead: (Value | string)[] = [value];
    for (let part = ahead.pop(); part !== undefined; part = ahead.pop()) {
      if (typeof part === "string") printed.add(part);
      else if (part instanceof Str) printed.add(part.text, part.bytes);
      else if (part instanceof List || part instanceof Dict) {
        yield* fuel.elements(part.length);
        for (const inner of partsOf(part).reverse()) ahead.push(inner);
      } else printed.add(printScalar(part));
    }
  }
  return printed;
}

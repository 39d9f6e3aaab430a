import type { Heap } from "../budgets/heap.ts";
import type { Value } from "../values/value.ts";

/** The values of expressions in progress. Both backends keep them here, so that the heap counts them as live. */
export class OperandStack {
  readonly #values: Value[] = [];
  readonly #heap: Heap;

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  get height(): number {
    return this.#values.length;
  }

  push(value: Value): void {
    this.#heap.retain(value);
    this.#values.push(value);
  }

  /** 0 is the top. */
  peek(depth = 0): Value {
    return this.#values[this.#values.length - 1 - depth] as Value;
  }

  /** In the order in which they were pushed. */
  top(count: number): Value[] {
    return this.#values.slice(this.#values.length - count);
  }

  /** Lets go of one value and leaves null in its place. */
  clear(depth: number): void {
    this.#heap.release(this.peek(depth));
    this.#values[this.#values.length - 1 - depth] = null;
  }

  drop(count = 1): void {
    for (let left = count; left > 0; left--) this.#heap.release(this.#values.pop());
  }

  /** Puts `result` in place of the top `count` values, which it may be made from. */
  replace(count: number, result: Value): void {
    this.#heap.retain(result);
    this.drop(count);
    this.#values.push(result);
  }
}

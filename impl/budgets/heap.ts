import type { Cell, HeapObject, Value } from "../values/value.ts";

type Held = Value | Cell | undefined;

/**
 * The live logical size of one context. An object counts, once, for as long as something live holds it.
 * It only counts: whoever makes it grow asks the Ledger first.
 */
export class Heap {
  /** Running totals, whose difference is the live size. */
  allocated = 0;
  released = 0;
  #pinned = 0;

  get live(): number {
    return this.allocated - this.released;
  }

  grow(bytes: number): void {
    this.allocated += bytes;
  }

  shrink(bytes: number): void {
    this.released += bytes;
  }

  /** Grows until the execution ends. */
  pin(bytes: number): void {
    this.#pinned += bytes;
    this.grow(bytes);
  }

  unpinAll(): void {
    this.shrink(this.#pinned);
    this.#pinned = 0;
  }

  retain(held: Held): void {
    if (!isObject(held) || held.references++ > 0) return;
    const born = [held];
    for (let object = born.pop(); object; object = born.pop()) {
      this.grow(object.heapBytes);
      for (const child of object.children()) if (isObject(child) && child.references++ === 0) born.push(child);
    }
  }

  release(held: Held): void {
    if (!isObject(held) || --held.references > 0) return;
    const dead = [held];
    for (let object = dead.pop(); object; object = dead.pop()) {
      this.shrink(object.heapBytes);
      for (const child of object.children()) if (isObject(child) && --child.references === 0) dead.push(child);
    }
  }

  /** For a place that held `old` and now holds `value`. What they share never seems to die. */
  exchange(old: Held, value: Held): void {
    this.retain(value);
    this.release(old);
  }
}

function isObject(held: Held): held is Extract<Held, HeapObject> {
  return typeof held === "object" && held !== null;
}

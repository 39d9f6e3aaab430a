import type { Variable } from "./ast.ts";

/** The names that the parser has met so far in one function, or at the top level. */
export class Scope {
  readonly enclosing: Scope | undefined;
  readonly captures: Variable[] = [];
  loopDepth = 0;
  readonly #captureIndexes = new Map<string, number>();
  readonly #visible = new Map<string, number>();
  readonly #locals: { name: string; hides: number | undefined }[] = [];
  /** For each open block, the number of locals before it. */
  readonly #blocks: number[] = [];

  constructor(enclosing?: Scope) {
    this.enclosing = enclosing;
  }

  get atTopLevel(): boolean {
    return !this.enclosing && this.#blocks.length === 0;
  }

  openBlock(): void {
    this.#blocks.push(this.#locals.length);
  }

  closeBlock(): void {
    for (const { name, hides } of this.#locals.splice(this.#blocks.pop() as number).reverse()) {
      if (hides === undefined) this.#visible.delete(name);
      else this.#visible.set(name, hides);
    }
  }

  declare(name: string): Variable {
    if (this.atTopLevel) return { name, place: "global", index: 0 };
    const index = this.#locals.push({ name, hides: this.#visible.get(name) }) - 1;
    this.#visible.set(name, index);
    return { name, place: "local", index };
  }

  resolve(name: string): Variable {
    const local = this.#visible.get(name);
    if (local !== undefined) return { name, place: "local", index: local };
    if (!this.enclosing) return { name, place: "global", index: 0 };
    const index = this.#captureIndexes.get(name) ?? this.captures.push(this.enclosing.resolve(name)) - 1;
    this.#captureIndexes.set(name, index);
    return { name, place: "capture", index };
  }
}

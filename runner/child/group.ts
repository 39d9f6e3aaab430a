/** Runs the cases of one group in this process, giving each its CaseContext. */
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { Case, CaseContext, Verdict } from "../../harness/case.ts";
import { removeScratch } from "../folders.ts";

/** What the caller decides of a context. */
export type Circumstances = Omit<CaseContext, "scratch" | "shared">;

export class Group {
  readonly #root: string;
  readonly #values = new Map<string, Promise<unknown>>();
  readonly #disposals: (() => Promise<void>)[] = [];
  readonly #folders: string[] = [];

  /** Scratch folders are made in `root`. */
  constructor(root: string) {
    this.#root = root;
  }

  async run(subject: Pick<Case, "run">, circumstances: Circumstances): Promise<Verdict> {
    const folders: string[] = [];
    try {
      const scratch = (): string => this.#scratch(folders);
      return await subject.run(Object.assign(circumstances, { scratch, shared: this.#shared }));
    } finally {
      folders.forEach(removeScratch);
    }
  }

  /** Disposes of what the cases shared. The next case begins a new group. */
  async end(): Promise<void> {
    this.#values.clear();
    if (this.#disposals.length + this.#folders.length === 0) return;
    // What cannot be disposed of says nothing of the engine, and ends with the worker's process tree.
    for (const dispose of this.#disposals.splice(0).reverse()) await dispose().catch(() => {});
    this.#folders.splice(0).forEach(removeScratch);
  }

  #scratch(owned: string[]): string {
    const folder = mkdtempSync(join(this.#root, "s"));
    owned.push(folder);
    return folder;
  }

  readonly #shared: CaseContext["shared"] = (key, create, dispose) => {
    const known = this.#values.get(key);
    if (known) return known as ReturnType<typeof create>;
    const value = create(() => this.#scratch(this.#folders));
    this.#values.set(key, value);
    if (dispose) this.#disposals.push(() => value.then(dispose));
    return value;
  };
}

import type { Heap } from "../budgets/heap.ts";
import type { Ledger } from "../budgets/ledger.ts";
import { errors } from "../language/errors.ts";
import type { LinkedUnit } from "../link/script.ts";
import { byteLength } from "../values/text.ts";
import { Cell, HEAP_BYTES, type Value } from "../values/value.ts";
import type { LanguageState } from "./context.ts";

/**
 * One execution's changes to a context, journalled so that they can be undone. The journal holds each old value,
 * which also keeps an old collection from being changed in place.
 */
export class Transaction {
  readonly #state: LanguageState;
  readonly #heap: Heap;
  readonly #ledger: Ledger;
  readonly #id: number;
  readonly #liveAtStart: number;
  readonly #oldValues = new Map<Cell, Value>();
  readonly #oldGlobals = new Map<string, Cell | undefined>();
  readonly #newModules: string[] = [];

  constructor(state: LanguageState, ledger: Ledger) {
    this.#state = state;
    this.#heap = state.heap;
    this.#ledger = ledger;
    this.#id = ++state.transactions;
    this.#liveAtStart = state.heap.live;
  }

  global(name: string): Cell | undefined {
    return this.#state.globals.get(name);
  }

  /** The caller holds the new cell, and must release it. */
  newCell(value: Value): Cell {
    this.#ledger.admitHeap(HEAP_BYTES.slot);
    const cell = new Cell(value, this.#id);
    this.#heap.retain(cell);
    return cell;
  }

  declareGlobal(name: string, value: Value): void {
    const old = this.#state.globals.get(name);
    if (!this.#oldGlobals.has(name)) {
      this.#journal(old);
      this.#oldGlobals.set(name, old);
    }
    this.#state.globals.set(name, this.newCell(value));
    this.#heap.release(old);
  }

  /** Comes before any change to a cell or to the collection in it. */
  touch(cell: Cell): void {
    if (cell.transaction === this.#id) return;
    this.#journal(cell.value);
    this.#oldValues.set(cell, cell.value);
    cell.transaction = this.#id;
  }

  write(cell: Cell, value: Value): void {
    this.touch(cell);
    this.#heap.exchange(cell.value, value);
    cell.value = value;
  }

  /** A context keeps one source for each module that it has loaded. */
  pinModules(modules: readonly LinkedUnit[]): void {
    const { loadedModules, moduleHashes } = this.#state;
    for (const { id, source } of modules) {
      if (loadedModules.has(id) && moduleHashes.get(id) !== source.hash) throw errors.changedModule(id);
      moduleHashes.set(id, source.hash);
    }
  }

  /** False if the module was loaded already. */
  markLoaded(id: string): boolean {
    if (this.#state.loadedModules.has(id)) return false;
    const bytes = HEAP_BYTES.module + byteLength(id);
    this.#ledger.admitHeap(bytes);
    this.#heap.grow(bytes);
    this.#state.loadedModules.add(id);
    this.#newModules.push(id);
    return true;
  }

  /** Stops counting the journal, which leaves the heap as a commit does. Nothing more is needed to commit. */
  close(): void {
    for (const old of [...this.#oldValues.values(), ...this.#oldGlobals.values()]) this.#heap.release(old);
    this.#heap.unpinAll();
  }

  /** Comes after `close`. */
  rollBack(): void {
    const { globals, loadedModules } = this.#state;
    for (const [cell, old] of this.#oldValues) {
      if (cell.references > 0) this.#heap.exchange(cell.value, old);
      cell.value = old;
    }
    for (const [name, old] of this.#oldGlobals) {
      this.#heap.exchange(globals.get(name), old);
      if (old) globals.set(name, old);
      else globals.delete(name);
    }
    for (const id of this.#newModules) loadedModules.delete(id);
    // What is left over is module markers and closures that hold one another.
    this.#heap.shrink(this.#heap.live - this.#liveAtStart);
  }

  #journal(old: Value | Cell | undefined): void {
    this.#ledger.admitHeap(HEAP_BYTES.journalEntry);
    this.#heap.pin(HEAP_BYTES.journalEntry);
    this.#heap.retain(old);
  }
}

/**
 * Runs inside the engine, the command and the server: says which mutant is on, and notes which ones were reached.
 * It talks to its lane through files in TMPDIR, a variable that the kit passes on to all three.
 */
import { appendFileSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Order {
  /** Differs for each batch. */
  serial: number;
  /** A place in the sample. */
  mutant?: number;
  /** Passing more switches than this is taken for an endless loop. Without it, what is reached is noted. */
  mostHits?: number;
}

/** One line of the `reached` file. */
export interface Note {
  mutants: number[];
  hits: number;
  /** The first note of a process, or of an engine that was loaded again. */
  first: boolean;
}

const folder = tmpdir();
const reached = new Set<number>();
let order = readOrder();
let hits = 0;
let note: Note | undefined;
let first = true;

export function readOrder(): Order {
  return JSON.parse(readFileSync(join(folder, "order"), "utf8"));
}

export function obey(next: Order): void {
  if (next.serial === order.serial) return;
  order = next;
  hits = 0;
  reached.clear();
}

export function isOn(mutant: number): boolean {
  if (order.mostHits === undefined) record(mutant);
  else if (++hits > order.mostHits) throw new Error("an endless loop");
  return mutant === order.mutant;
}

function record(mutant: number): void {
  if (!note) {
    note = { mutants: [], hits: 0, first };
    first = false;
    // A server is killed without warning, and a command may exit within the turn.
    queueMicrotask(flush);
    process.once("exit", flush);
  }
  note.hits++;
  if (!reached.has(mutant)) note.mutants.push(mutant);
  reached.add(mutant);
}

function flush(): void {
  appendFileSync(join(folder, "reached"), `${JSON.stringify(note)}\n`);
  note = undefined;
  process.off("exit", flush);
}

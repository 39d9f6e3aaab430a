/** Scripts for the default budgets, which are the only ones that a command line has. */
import type { Row } from "../../rows/schema.ts";
import { attempt, block, lines } from "../../rows/script.ts";

export const MIB = 1024 * 1024;
export const WITHIN = 'print("within")';

/** An iteration costs 12 by the fuel table. The bounds below allow anything from 5 to 50. */
export function counting(iterations: number, body = "i = i + 1"): string {
  return lines("let i = 0", block(`while i < ${iterations}`, body));
}

/** Leaves `text` holding 2 to the `power` bytes. */
export function doubling(power: number): string {
  return lines('let text = "x"', block(`for step in range(0, ${power})`, "text = text + text"));
}

/** A row that does `within`, and is then stopped in `beyond` by an error that it cannot catch. */
export function stops(name: string, clause: string, within: string, beyond: string, more: Partial<Row> = {}): Row {
  return {
    name,
    clause,
    profile: more.options ? "safe" : "unstated",
    script: lines(within, WITHIN, attempt(beyond, 'print("caught")'), 'print("went on")'),
    expect: { exit: "error", stdout: "within\n" },
    ...more,
  };
}

/** Tells what changes from run to run, as the time does, from what differs between two sides. */
import type { View } from "./view.ts";

const VARIES = "(changes from run to run)";

export interface Steadied {
  /** The expected side's view, and one for each run of the other side, without what varies. */
  expected: View;
  actuals: View[];
  /** The lines in which only numbers vary. The rest of such a line is still compared. */
  numbers: string[];
  /** The lines that cannot be compared at all. */
  wholly: string[];
}

type Line = string | undefined;

const isSteady = (lines: Line[]): boolean => new Set(lines).size === 1;
const withoutNumbers = (line: Line): Line => line?.replace(/\d+/g, "#");

/** Without a clock, a side that varies where the expected one is steady has no excuse. */
export function steadied(expectedRuns: View[], actualRuns: View[], readsClock: boolean): Steadied {
  const runs = [...expectedRuns, ...actualRuns];
  const copies = runs.map((view) => structuredClone(view));
  const places: Pick<Steadied, "numbers" | "wholly"> = { numbers: [], wholly: [] };
  for (const aspect of new Set(runs.flatMap(Object.keys))) {
    const length = Math.max(...runs.map((view) => view[aspect]?.length ?? 0));
    for (let at = 0; at < length; at++) {
      const excused = (readsClock ? [expectedRuns, actualRuns] : [expectedRuns]).map((side) =>
        side.map((view) => view[aspect]?.[at]),
      );
      if (excused.every(isSteady)) continue;
      const onlyNumbers = excused.every((lines) => isSteady(lines.map(withoutNumbers)));
      places[onlyNumbers ? "numbers" : "wholly"].push(`${aspect} (${at + 1})`);
      for (const copy of copies) {
        const line = onlyNumbers ? withoutNumbers(copy[aspect]?.[at]) : VARIES;
        if (line !== undefined) copy[aspect] = Object.assign(copy[aspect] ?? [], { [at]: line });
      }
    }
  }
  return { expected: copies[0] ?? {}, actuals: copies.slice(expectedRuns.length), ...places };
}

/** The record of which cases showed each fault last time. It saves a search, and is never taken on trust. */
import { readFileSync, writeFileSync } from "node:fs";
import type { CaseResult } from "../../reports/results.ts";
import type { Fault } from "./patch.ts";

const FILE = new URL("catchers.txt", import.meta.url);
const HEADING = "# Written by `npm run faults -- --record`: fault, clause, backend, catching case, control.";

/** A run that shows a fault under one clause. */
export interface Catcher {
  backend: CaseResult["backend"];
  only: string[];
}

export function keyOf({ name }: Fault, clause: string): string {
  return `${name} ${clause}`;
}

export function readCatchers(): Map<string, Catcher> {
  const lines = readFileSync(FILE, "utf8").trim().split(/\r?\n/).slice(1);
  return new Map(
    lines.map((line) => {
      const [name, clause, backend, ...only] = line.split(" ");
      return [`${name} ${clause}`, { backend: backend as Catcher["backend"], only }];
    }),
  );
}

/** Leaves out what belongs to none of `faults`. */
export function writeCatchers(catchers: Map<string, Catcher>, faults: Fault[]): void {
  const keys = faults.flatMap((fault) => fault.clauses.map((clause) => keyOf(fault, clause))).sort();
  const lines = keys.flatMap((key) => {
    const catcher = catchers.get(key);
    return catcher ? [key, catcher.backend, ...catcher.only].join(" ") : [];
  });
  writeFileSync(FILE, `${[HEADING, ...lines].join("\n")}\n`);
}

/** The counts in the manual that change with the suites. A page marks one as `<!-- count: faults -->1,049`. */
import { readFileSync } from "node:fs";
import { globSync } from "tinyglobby";
import { CLAUSES } from "../../suites/clauses.ts";
import type { Fault, Patch } from "./patch.ts";

const MARKED = /(<!-- count: (.*?) -->)(?:\d+(?:,\d{3})*)?/g;

export function figuresOf(faults: Fault[], variants: Patch[]): Record<string, number> {
  const exclusions = CLAUSES.filter(({ excluded }) => excluded).length;
  return {
    clauses: CLAUSES.length,
    "checked clauses": CLAUSES.length - exclusions,
    exclusions,
    faults: faults.length,
    variants: variants.length,
  };
}

export function withFigures(text: string, figures: Record<string, number>): string {
  return text.replace(MARKED, (_, mark: string, name: string) => {
    const figure = figures[name];
    if (figure === undefined) throw new Error(`${mark} names none of: ${Object.keys(figures).join(", ")}`);
    return mark + figure.toLocaleString("en-US");
  });
}

/** The text of each page that has a count, by its path from the project's folder. */
export function pagesWithFigures(): [path: string, text: string][] {
  return globSync(["README.md", "docs/*.md"])
    .map((path): [string, string] => [path, readFileSync(path, "utf8")])
    .filter(([, text]) => text.search(MARKED) >= 0);
}

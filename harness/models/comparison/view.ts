/** What one side of a comparison did, as lines of text under the name of each aspect. */
import type { Tree } from "../../../fakes/tree.ts";
import type { Finding } from "../../case.ts";

export type View = Record<string, string[]>;

export interface Sides {
  labels: [expected: string, actual: string];
  /** What any difference means. */
  meaning: string;
  /** Gives one form to lines that may differ. */
  canonical?(line: string): string;
}

export const TREE_AND_VM: Sides = { labels: ["tree", "vm"], meaning: "this VM must not ship as stable" };

const LONGEST_LINE = 400;

/** The first differing line of each aspect that differs. */
export function differencesOf(expected: View, actual: View, { labels, meaning, canonical = String }: Sides): Finding[] {
  return [...new Set([...Object.keys(expected), ...Object.keys(actual)])].flatMap((aspect) => {
    const [left, right] = [expected[aspect] ?? [], actual[aspect] ?? []];
    const forms = [left, right].map((lines) => lines.map((line) => canonical(line)));
    const longer = left.length > right.length ? left : right;
    const at = longer.findIndex((_, index) => forms[0]?.[index] !== forms[1]?.[index]);
    if (at < 0) return [];
    const position = longer.length > 1 ? ` (${at + 1})` : "";
    const shown = (label: string, line = "nothing"): string => `${label}${position}: ${line.slice(0, LONGEST_LINE)}`;
    const check = `${aspect}: ${meaning}`;
    return [{ check, expected: shown(labels[0], left[at]), actual: shown(labels[1], right[at]) }];
  });
}

/** The views of several runs as one. */
export function joined(views: View[]): View {
  const whole: View = {};
  for (const view of views) {
    for (const [aspect, lines] of Object.entries(view)) whole[aspect] = (whole[aspect] ?? []).concat(lines);
  }
  return whole;
}

export function filesOf(tree: Tree, prefix = ""): string[] {
  return Object.entries(tree)
    .map(([path, entry]) => `${prefix}${path} ${JSON.stringify(entry)}`)
    .sort();
}

/** What `--update-baseline` did, for the terminal. */
import type { BaselineUpdate } from "./results.ts";
import { digits, firstOf, oneLine } from "./text.ts";

const MOST_NAMED = 10;
const MARKS = { added: "+", changed: "~", removed: "-" };
const KINDS = ["added", "changed", "removed"] as const;

export function updateText(update: BaselineUpdate): string {
  const file = oneLine(update.file);
  const lines = KINDS.flatMap((kind) =>
    firstOf(update[kind], MOST_NAMED, (line) => oneLine(line, 200)).map((line) => `  ${MARKS[kind]} ${line}\n`),
  );
  if (lines.length === 0) return `\n${file} was up to date.\n`;
  const counts = KINDS.map((kind) => `${digits(update[kind].length)} ${kind}`).join(", ");
  return `\nUpdated ${file}: ${counts}.\n${lines.join("")}`;
}

/** Flat TAP 13, which every TAP consumer reads. */
import type { Row } from "./evidence.ts";
import { type Point, pointsOf } from "./points.ts";
import type { Results } from "./results.ts";
import { firstOf } from "./text.ts";
import { closingLine, runFacts, verdictOf } from "./verdict.ts";

export function renderTap(results: Results): string {
  const points = pointsOf(results);
  const verdict = verdictOf(results);
  const comments = [
    `Run: ${runFacts(results)}`,
    ...(verdict.worst ? [`Worst: ${verdict.worst}`] : []),
    ...firstOf(verdict.problems, 100, (problem) => `Gate: ${problem}`),
    ...(verdict.vmWarning ? [verdict.vmWarning] : []),
    closingLine(verdict),
  ];
  const lines = [...points.flatMap(pointLines), ...comments.map((comment) => `# ${comment}`)];
  return `TAP version 13\n1..${points.length}\n${lines.join("\n")}\n`;
}

function pointLines({ name, status, message, rows }: Point, index: number): string[] {
  const ok = status === "pass" || status === "skipped" ? "ok" : "not ok";
  const keyword = status === "skipped" ? "SKIP" : status === "known" ? "TODO" : undefined;
  const line = `${ok} ${index + 1} - ${escapeTap(name)}${keyword ? ` # ${keyword} ${escapeTap(message)}` : ""}`;
  if (rows.length === 0) return [line];
  const summary: Row[] = ok === "ok" ? [] : [["message", message]];
  return [line, "  ---", ...diagnostics([...summary, ...rows]), "  ..."];
}

/** A `#` would start a directive, and a closing `{` a subtest. */
function escapeTap(text: string): string {
  return text.replace(/[\\#]/g, "\\$&").replace(/\{\s*$/, "{…");
}

/**
 * Each value is one quoted line, so that no engine text begins a line of the stream. A label that repeats, as with a
 * second finding, is numbered.
 */
function diagnostics(rows: Row[]): string[] {
  const seen = new Map<string, number>();
  return rows.map(([label, text]) => {
    const occurrence = (seen.get(label) ?? 0) + 1;
    seen.set(label, occurrence);
    return `  ${label}${occurrence > 1 ? `_${occurrence}` : ""}: ${JSON.stringify(text)}`;
  });
}

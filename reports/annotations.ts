/** GitHub workflow commands. The action prints this file as it is. */
import { causesOf, extentOf, requirementList, sentenceOf, toFixFirst } from "./causes.ts";
import { briefRows, evidenceLines } from "./evidence.ts";
import { caseLabel, clauseLabel, foldAdvisories, membersOf } from "./groups.ts";
import type { Results } from "./results.ts";
import { clip, firstOf, oneLine } from "./text.ts";
import { closingLine, runFacts, verdictOf } from "./verdict.ts";

/** GitHub shows ten annotations of each level for a step, and about 4,000 characters of each. */
const PER_LEVEL = 10;
const MAX_CHARACTERS = 3900;

export function renderAnnotations(results: Results): string {
  const verdict = verdictOf(results);
  const gate = [
    ...(verdict.worst ? [`Worst: ${verdict.worst}`] : []),
    closingLine(verdict),
    `Run: ${runFacts(results)}`,
    ...firstOf(verdict.problems, 10, (problem) => `- ${problem}`),
  ];
  // One place is the gate's, and one may be the main blocker's.
  const causes = toFixFirst(causesOf(results), PER_LEVEL - 2);
  const errors = [
    ...(verdict.tone === "fail" ? [command("error", "capconf gate", gate)] : []),
    ...causes.map((cause) =>
      command("error", `${requirementList(cause, results, 3)}: ${clip(sentenceOf(cause), 200)}`, [
        ...firstOf(cause.clauses, 3, (clause) => `Clause ${clauseLabel(clause)}: ${oneLine(clause.text, 600)}`),
        `Extent: ${extentOf(cause)}. Smallest: ${caseLabel(cause.example)}`,
        ...evidenceLines(briefRows(cause.example, cause.seen)),
      ]),
    ),
  ];
  const warnings = [
    ...(verdict.vmWarning ? [command("warning", "capconf", [verdict.vmWarning])] : []),
    ...foldAdvisories(results).map((fold) =>
      command("warning", "capconf advisory", [`- ${oneLine(fold.text, 600)}`, membersOf(fold)]),
    ),
  ];
  return [...errors.slice(0, PER_LEVEL), ...warnings.slice(0, PER_LEVEL)].join("");
}

function command(level: "error" | "warning", title: string, lines: string[]): string {
  const message = clip(lines.join("\n"), MAX_CHARACTERS).replace(/[%\n]/g, encodeURIComponent);
  return `::${level} title=${title.replace(/[%:,]/g, encodeURIComponent)}::${message}\n`;
}

/** GitHub workflow commands. The action prints this file as it is. */
import { BRIEF, evidenceLines, evidenceRows } from "./evidence.ts";
import {
  caseLabel,
  clauseLabel,
  extentOf,
  failureGroups,
  foldAdvisories,
  membersOf,
  requirementsOf,
} from "./groups.ts";
import type { Results } from "./results.ts";
import { clip, firstOf, oneLine } from "./text.ts";
import { closingLine, verdictOf } from "./verdict.ts";

/** GitHub shows ten annotations of each level for a step, and about 4,000 characters of each. */
const PER_LEVEL = 10;
const MAX_CHARACTERS = 3900;

export function renderAnnotations(results: Results): string {
  const verdict = verdictOf(results);
  const gate = [closingLine(verdict), ...firstOf(verdict.problems, 10, (problem) => `- ${problem}`)];
  const failures = failureGroups(results).slice(0, PER_LEVEL);
  const errors = [
    ...(verdict.tone === "fail" ? [command("error", "capconf gate", gate)] : []),
    ...failures.map((group) =>
      command("error", `${requirementsOf(group)}: ${clauseLabel(group.clause)}`, [
        `Clause: ${oneLine(group.clause.text, 600)}`,
        `Fails in ${extentOf(group)}. Smallest: ${caseLabel(group.example)}`,
        ...evidenceLines(evidenceRows(group.example, BRIEF)),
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

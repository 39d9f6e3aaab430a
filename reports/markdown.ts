/** summary.md, for a job summary or a pull request. */
import { BRIEF, evidenceLines, evidenceRows } from "./evidence.ts";
import {
  caseLabel,
  clauseLabel,
  exclusionGroups,
  extentOf,
  type FailureGroup,
  type Fold,
  failureGroups,
  foldAdvisories,
  foldByReason,
  membersOf,
  requirementsOf,
} from "./groups.ts";
import type { RequirementStatus, Results } from "./results.ts";
import { count, firstOf, oneLine } from "./text.ts";
import { backendsOf, casesLine, closingLine, runFacts, tally, verdictOf } from "./verdict.ts";

/** GitHub drops a job summary of more than 1 MiB altogether. */
const MAX_BYTES = 1_000_000;
const SHOWN = { inFull: 10, byName: 100, folds: 20, problems: 30 };
const ICONS: Record<RequirementStatus, string> = { pass: "✅", fail: "❌", partial: "🟡", unverified: "⚪" };

export function renderMarkdown(results: Results): string {
  const verdict = verdictOf(results);
  const failures = failureGroups(results);
  const folded = (title: string, folds: Fold[]): string =>
    details(
      title,
      list(firstOf(folds, SHOWN.folds, (fold) => `${code(oneLine(fold.text))}: ${prose(membersOf(fold))}`)),
    );
  const exclusions = exclusionGroups(results.clauses).map(({ title, clauses }) =>
    details(title, list(clauses.map((each) => `${code(clauseLabel(each))}: ${prose(oneLine(each.excluded ?? ""))}`))),
  );
  const moreFailures = firstOf(
    failures.slice(SHOWN.inFull),
    SHOWN.byName,
    (group) => `${code(clauseLabel(group.clause))}: ${extentOf(group)}, such as ${code(oneLine(group.example.id))}`,
  );

  return withinLimit([
    `## ${ICONS[verdict.tone]} capconf: ${code(oneLine(results.target.name))}`,
    `**${closingLine(verdict)}**`,
    `${casesLine(verdict)} ${prose(runFacts(results))}`,
    verdict.vmWarning ? `> **${verdict.vmWarning}**` : "",
    verdict.problems.length > 0
      ? `### Why the gate fails\n\n${list(firstOf(verdict.problems, SHOWN.problems, code))}`
      : "",
    failures.length > 0 ? "### What to fix, in order" : "",
    ...failures.slice(0, SHOWN.inFull).map(failureSection),
    details("More failing clauses", list(moreFailures)),
    details("Requirements", requirementTable(results)),
    folded(`Blocked: ${count(verdict.cases.blocked, "case")}`, foldByReason(results, "blocked")),
    folded(`Known failures: ${count(verdict.cases.known, "case")}`, foldByReason(results, "known")),
    folded(`Skipped: ${count(verdict.cases.skipped, "case")}`, foldByReason(results, "skipped")),
    folded("Advisories (they change no status)", foldAdvisories(results)),
    ...exclusions,
  ]);
}

function failureSection(group: FailureGroup, index: number): string {
  const { clause, example } = group;
  return [
    `#### ${index + 1}. ${prose(clauseLabel(clause))}`,
    `Clause: ${prose(oneLine(clause.text, 600))}`,
    `Fails ${prose(requirementsOf(group))} in ${extentOf(group)}. Smallest: ${code(caseLabel(example))}`,
    ["```text", ...evidenceLines(evidenceRows(example, BRIEF)), "```"].join("\n"),
  ].join("\n\n");
}

function requirementTable(results: Results): string {
  const backends = backendsOf(results);
  const cell = (status: RequirementStatus | undefined): string => (status ? `${ICONS[status]} ${status}` : "");
  const header = ["Requirement", "Status", ...backends, "Subject", "Cases"];
  const rows = results.requirements.map((requirement) => [
    prose(oneLine(requirement.id)),
    cell(requirement.status),
    ...backends.map((name) => cell(requirement.backends[name])),
    prose(oneLine(requirement.title)),
    tally(requirement.counts, "without zeros"),
  ]);
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** Leaves out whole blocks, so that no fence or tag is left open. */
function withinLimit(blocks: string[]): string {
  let room = MAX_BYTES;
  const kept = blocks.filter(Boolean).map((block) => {
    const bytes = Buffer.byteLength(block);
    if (bytes > room) return "_A part is left out for its size: see index.html._";
    room -= bytes;
    return block;
  });
  return `${kept.join("\n\n")}\n`;
}

function details(title: string, body: string): string {
  return body && `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
}

function list(entries: string[]): string {
  return entries.map((entry) => `- ${entry}`).join("\n");
}

/** One line as running text. Engine text goes in `code` instead, where GitHub makes no links or mentions either. */
function prose(line: string): string {
  return line.replace(/[\\`*_[\]<>|&~#$@]|:(?=\S)|(?<=www)\./gi, "\\$&");
}

function code(line: string): string {
  const longestRun = Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length));
  const ticks = "`".repeat(longestRun + 1);
  return longestRun > 0 || line === "" ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}

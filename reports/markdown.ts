/** summary.md, for a job summary or a pull request. */
import { type Cause, causesOf, extentOf, mainBlockers, requirementList, toFixFirst } from "./causes.ts";
import { briefRows, evidenceLines, gist } from "./evidence.ts";
import {
  caseLabel,
  clauseLabel,
  exclusionGroups,
  type Fold,
  foldAdvisories,
  foldByReason,
  membersOf,
} from "./groups.ts";
import { HARM_TITLES, HARMS, isDangerous } from "./harm.ts";
import { linksOf } from "./links.ts";
import type { ClauseResult, Harm, RequirementStatus, Results } from "./results.ts";
import { type Standing, standings } from "./standing.ts";
import { count, escapeMarkup, firstOf, oneLine } from "./text.ts";
import { backendsOf, casesLine, closingLine, phaseText, runFacts, tally, verdictOf } from "./verdict.ts";

/** GitHub drops a job summary of more than 1 MiB altogether. */
const MAX_BYTES = 1_000_000;
const SHOWN = { inFull: 10, byName: 50, folds: 20, problems: 30 };
const ICONS: Record<Standing, string> = { pass: "✅", fail: "❌", blocked: "🚧", partial: "🟡", unverified: "⚪" };

export function renderMarkdown(results: Results): string {
  const verdict = verdictOf(results);
  const causes = causesOf(results);
  const folded = (title: string, folds: Fold[]): string =>
    details(
      title,
      list(firstOf(folds, SHOWN.folds, (fold) => `${code(oneLine(fold.text))}: ${prose(membersOf(fold))}`)),
    );
  const exclusions = exclusionGroups(results.clauses).map(({ title, clauses }) =>
    details(title, list(clauses.map((each) => `${code(clauseLabel(each))}: ${prose(oneLine(each.excluded ?? ""))}`))),
  );
  const [worst] = causes;
  const lead = worst ? `${sentence(worst)}.` : prose(verdict.worst ?? "");

  return withinLimit([
    `## ${ICONS[verdict.tone]} capconf: ${code(oneLine(results.target.name))}`,
    `**${[verdict.headline, lead].filter(Boolean).join(" ")}**`,
    ...mainBlockers(causes).map(
      (cause) => `${ICONS.blocked} ${count(cause.blocked.length, "case")} blocked: ${sentence(cause)}.`,
    ),
    verdict.vmWarning ? `> ${verdict.vmWarning}` : "",
    `${closingLine(verdict)} ${casesLine(verdict)}`,
    `Requirements met: ${verdict.phases.map(phaseText).join(" · ") || "none"}`,
    `<sub>${prose(runFacts(results))}</sub>`,
    ...HARMS.map((harm) => harmSection(harm, causes, results)),
    causes.length > 0 ? "### Evidence" : "",
    ...toFixFirst(causes, SHOWN.inFull).map((cause) => causeSection(cause, causes.indexOf(cause) + 1)),
    "### The whole run",
    details("Why the gate fails", list(firstOf(verdict.problems, SHOWN.problems, code)), causes.length === 0),
    details("Requirements", requirementTable(results)),
    folded(`Known failures: ${count(verdict.cases.known, "case")}`, foldByReason(results, "known")),
    folded(`Skipped: ${count(verdict.cases.skipped, "case")}`, foldByReason(results, "skipped")),
    folded("Advisories (they change no status)", foldAdvisories(results)),
    ...exclusions,
  ]);
}

function sentence({ title, detail }: Cause): string {
  return detail ? `${prose(title)}: ${code(detail)}` : prose(title);
}

/** What is dangerous is in view. The rest is folded away, unless there is nothing worse. */
function harmSection(harm: Harm, causes: Cause[], results: Results): string {
  const own = causes.filter((cause) => cause.harm === harm);
  const entries = firstOf(own, SHOWN.byName, (cause) => {
    const extent = `${extentOf(cause)} · ${prose(requirementList(cause, results, 3))}`;
    const name = isDangerous(harm) ? `**${sentence(cause)}**` : sentence(cause);
    return `${causes.indexOf(cause) + 1}. ${name} · ${extent}`;
  }).join("\n");
  const title = `${HARM_TITLES[harm]}: ${own.length}`;
  return isDangerous(harm) || causes[0]?.harm === harm
    ? entries && `### ${title}\n\n${entries}`
    : details(title, entries);
}

function clauseEntry(clause: ClauseResult): string {
  const links = linksOf(clause).map(([section, url]) => ` [${prose(section)}](${url})`);
  return `${code(clauseLabel(clause))}: ${prose(oneLine(clause.text, 600))}${links.join("")}`;
}

function causeSection(cause: Cause, rank: number): string {
  const { clauses, example, seen, otherWays } = cause;
  const ways = firstOf(
    otherWays,
    5,
    (way) => `Also ${code(caseLabel(way.result))}: ${code(gist(way.result, way.seen))}`,
  );
  const body = [
    list(firstOf(clauses, 5, clauseEntry)),
    `Smallest: ${code(caseLabel(example))}`,
    ["```text", ...evidenceLines(briefRows(example, seen)), "```"].join("\n"),
    list(ways),
  ];
  return details(`${rank}. ${escapeMarkup(cause.title)}`, body.filter(Boolean).join("\n\n"), rank === 1);
}

function requirementTable(results: Results): string {
  const backends = backendsOf(results);
  const standingOf = standings(results);
  const cell = (id: string, status: RequirementStatus | undefined, backend?: "tree" | "vm"): string => {
    const standing = status && standingOf(status, [id], backend);
    return standing ? `${ICONS[standing]} ${standing}` : "";
  };
  const header = ["Requirement", "Status", ...backends, "Subject", "Cases"];
  const rows = results.requirements.map((requirement) => [
    prose(oneLine(requirement.id)),
    cell(requirement.id, requirement.status),
    ...backends.map((name) => cell(requirement.id, requirement.backends[name], name)),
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

function details(title: string, body: string, open = false): string {
  return body && `<details${open ? " open" : ""}><summary>${title}</summary>\n\n${body}\n\n</details>`;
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

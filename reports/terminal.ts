/** The report for a person at a terminal. It ends with what matters most, since the end is what stays on screen. */
import picocolors from "picocolors";
import { BRIEF, DETAILED, evidenceLines, evidenceRows, gist } from "./evidence.ts";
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
  otherSymptoms,
  requirementsOf,
} from "./groups.ts";
import type { CaseResult, RequirementResult, RequirementStatus, Results } from "./results.ts";
import { count, digits, firstOf, oneLine } from "./text.ts";
import { backendsOf, casesLine, closingLine, MARKS, runFacts, tally, verdictOf } from "./verdict.ts";

type Colors = ReturnType<typeof picocolors.createColors>;

const SHOWN = { inFull: 8, byName: 25, folds: 8, problems: 15, fixFirst: 3, unverified: 3 };
const COLOR_OF = { pass: "green", fail: "red", partial: "yellow", unverified: "dim" } as const;

export function renderTerminal(results: Results, color: boolean): string {
  const colors = picocolors.createColors(color);
  const verdict = verdictOf(results);
  const failures = failureGroups(results);
  const section = (title: string, entries: string[]): string[] =>
    entries.length > 0 ? [colors.bold(title), ...entries.map((entry) => entry.replace(/^/gm, "  "))] : [];
  const folded = (folds: Fold[]): string[] =>
    firstOf(folds, SHOWN.folds, (fold) => `- ${oneLine(fold.text)}\n  ${colors.dim(membersOf(fold))}`);
  const blocked = foldByReason(results, "blocked");

  const paragraphs = [
    [`${colors.bold(`capconf: ${oneLine(results.target.name)}`)}  ${colors.dim(runFacts(results))}`],
    requirementLines(results, colors),
    ...failures.slice(0, SHOWN.inFull).map((group, index) => failureLines(group, index + 1, results, colors)),
    section(
      "More failing clauses (`--only CASE` shows one in full; `--out DIR` writes them all to index.html)",
      firstOf(failures.slice(SHOWN.inFull), SHOWN.byName, (group, index) => {
        const name = `${SHOWN.inFull + index + 1}. ${clauseLabel(group.clause)}`;
        return `${name}: ${extentOf(group)}, such as ${oneLine(group.example.id)}`;
      }),
    ),
    section(`Blocked, and so showing nothing: ${count(verdict.cases.blocked, "case")}`, [
      ...folded(blocked),
      // With no failure above to explain them, the cause is in their own set-up.
      ...(failures.length === 0 && blocked[0] ? exampleLines(blocked[0].example, results, colors) : []),
    ]),
    section(`Known failures: ${count(verdict.cases.known, "case")}`, folded(foldByReason(results, "known"))),
    section(`Skipped: ${count(verdict.cases.skipped, "case")}`, folded(foldByReason(results, "skipped"))),
    section("Advisories (they change no status)", folded(foldAdvisories(results))),
    exclusionLines(results).map(colors.dim),
    section(
      "Why the gate fails",
      firstOf(verdict.problems, SHOWN.problems, (problem) => `- ${problem}`),
    ),
    section("Fix first", failures.slice(0, SHOWN.fixFirst).map(fixFirstEntry)),
    [
      ...(verdict.vmWarning ? [colors.bold(colors.red(verdict.vmWarning))] : []),
      casesLine(verdict),
      colors.bold(colors[COLOR_OF[verdict.tone]](closingLine(verdict))),
    ],
  ];
  const written = paragraphs.filter((lines) => lines.length > 0).map((lines) => lines.join("\n"));
  return `${written.join("\n\n")}\n`;
}

function requirementLines(results: Results, colors: Colors): string[] {
  const backends = backendsOf(results);
  const paint = (status: RequirementStatus, text: string): string => colors[COLOR_OF[status]](text);
  const unverified = results.requirements.filter(({ status }) => status === "unverified");
  const folds = unverified.length > SHOWN.unverified;
  const shown = results.requirements.filter((each) => !(folds && unverified.includes(each)));
  const lines = shown.map((requirement) => {
    const { id, status, title } = requirement;
    const perBackend = backends.map((name) => {
      const own = requirement.backends[name];
      return own ? paint(own, `${name} ${MARKS[own]}`) : " ".repeat(name.length + 2);
    });
    const head = `${paint(status, MARKS[status])} ${oneLine(id).padEnd(9)}  ${paint(status, status.padEnd(10))}`;
    return [head, ...perBackend, `${oneLine(title)}${colors.dim(caseCounts(requirement))}`].join("  ");
  });
  const rest = `${MARKS.unverified} ${count(unverified.length, "requirement")} unverified: no case of theirs was run`;
  return folds ? [...lines, colors.dim(rest)] : lines;
}

function caseCounts({ counts, planned, mayHaveMore }: RequirementResult): string {
  const ran = Object.values(counts).reduce((sum, amount) => sum + amount, 0);
  if (ran === 0) return "";
  const rest = mayHaveMore ? ", others not run" : planned > ran ? `, ${digits(planned - ran)} not run` : "";
  return ` (${tally(counts, "without zeros")}${rest})`;
}

function failureLines(group: FailureGroup, rank: number, results: Results, colors: Colors): string[] {
  const { clause, example } = group;
  const alsoCited = results.clauses.filter(({ id }) => id !== clause.id && example.clauses.includes(id));
  const body = [
    `Clause: ${oneLine(clause.text, 600)}`,
    `Fails ${requirementsOf(group)} in ${extentOf(group)}.`,
    ...exampleLines(example, results, colors, group.cases.length > 1 ? "Smallest" : "Case"),
    ...firstOf(alsoCited, 3, (other) => `It also tests ${clauseLabel(other)}: ${oneLine(other.text)}`).map(colors.dim),
    ...firstOf(otherSymptoms(group), 3, (fold) => `Fails differently: ${membersOf(fold)}: ${gist(fold.example)}`),
  ];
  return [colors.bold(colors.red(`${rank}. ${clauseLabel(clause)}`)), ...body.map((line) => `   ${line}`)];
}

function exampleLines(example: CaseResult, { cases }: Results, colors: Colors, title = "Example"): string[] {
  const paints: Record<string, Colors["red"]> = { expected: colors.green, actual: colors.red, rerun: colors.cyan };
  const detailed = evidenceRows(example, DETAILED, BRIEF);
  // As after a rerun command.
  const isAlone = cases.every(({ id, status }) => id === example.id || status !== "fail");
  const rows = isAlone ? detailed : evidenceRows(example, BRIEF);
  return [
    `${title}: ${colors.bold(caseLabel(example))}`,
    ...evidenceLines(rows, (label, line) => paints[label]?.(line) ?? line),
    ...(String(rows) === String(detailed) ? [] : [colors.dim("This is shortened: the rerun command shows more.")]),
  ];
}

function exclusionLines(results: Results): string[] {
  const checked = new Set(results.requirements.filter(({ status }) => status !== "unverified").map(({ id }) => id));
  const relevant = results.clauses.filter(({ requirements }) => requirements.some((id) => checked.has(id)));
  return exclusionGroups(relevant).map(({ title, clauses }) => {
    const names = firstOf(clauses, 3, ({ id }) => oneLine(id, 80)).join(", ");
    return `${title}: ${names}. \`explain ID\` says why.`;
  });
}

function fixFirstEntry(group: FailureGroup, index: number): string {
  const { clause, example } = group;
  const rerun = example.rerun ? `\n   $ ${oneLine(example.rerun, 4000)}` : "";
  const missing = example.findings?.find(({ check }) => check === "step");
  const cause = missing ? `, ${oneLine(missing.actual)}` : "";
  return `${index + 1}. ${clauseLabel(clause)}: ${extentOf(group)}${cause}${rerun}`;
}

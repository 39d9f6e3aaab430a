/** The report for a person at a terminal. It leads with the worst, and ends with it too, since the end stays on screen. */
import picocolors from "picocolors";
import { type Cause, causesOf, extentOf, mainBlockers, requirementList, sentenceOf, toFixFirst } from "./causes.ts";
import { BRIEF, briefRows, DETAILED, evidenceLines, evidenceRows, gist } from "./evidence.ts";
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
import type { CaseResult, Harm, RequirementResult, Results } from "./results.ts";
import { MARKS, type Standing, standings } from "./standing.ts";
import { count, digits, firstOf, oneLine } from "./text.ts";
import { backendsOf, casesLine, closingLine, phaseText, runFacts, tally, type Verdict, verdictOf } from "./verdict.ts";

type Colors = ReturnType<typeof picocolors.createColors>;

const SHOWN = { inFull: 4, dangerous: 15, others: 4, ways: 4, folds: 8, problems: 15, fixFirst: 3, unverified: 3 };
const COLOR_OF = { pass: "green", fail: "red", blocked: "dim", partial: "yellow", unverified: "dim" } as const;
const WIDEST_SENTENCE = 100;

export function renderTerminal(results: Results, color: boolean): string {
  const colors = picocolors.createColors(color);
  const verdict = verdictOf(results);
  const causes = causesOf(results);
  const knownDangers = causesOf(results, "known").filter(({ harm }) => isDangerous(harm));
  const section = (title: string, entries: string[]): string[] =>
    entries.length > 0 ? [colors.bold(title), ...entries.map((entry) => entry.replace(/^/gm, "  "))] : [];
  const folded = (folds: Fold[]): string[] =>
    firstOf(folds, SHOWN.folds, (fold) => `- ${oneLine(fold.text)}\n  ${colors.dim(membersOf(fold))}`);
  const inTone = (text: string): string => colors.bold(colors[COLOR_OF[verdict.tone]](text));
  const rankOf = (cause: Cause): number => causes.indexOf(cause) + 1;

  const paragraphs = [
    [colors.bold(`capconf: ${oneLine(results.target.name)}`), colors.dim(runFacts(results))],
    [
      ...(verdict.worst ? [inTone(`${verdict.headline} ${verdict.worst}`)] : []),
      ...mainBlockers(causes).map(
        (cause) => `${MARKS.blocked} ${count(cause.blocked.length, "case")} blocked: ${sentenceOf(cause)}.`,
      ),
    ],
    ...(causes.length > 1 ? HARMS.map((harm) => harmLines(harm, causes, results, colors)) : []),
    ...toFixFirst(causes, SHOWN.inFull).map((cause) => causeLines(cause, rankOf(cause), results, colors)),
    requirementLines(results, colors),
    section(`Known failures: ${count(verdict.cases.known, "case")}`, [
      ...firstOf(knownDangers, SHOWN.folds, (cause) => colors.yellow(`! ${sentenceOf(cause)} · ${extentOf(cause)}`)),
      ...folded(foldByReason(results, "known")),
    ]),
    section(`Skipped: ${count(verdict.cases.skipped, "case")}`, folded(foldByReason(results, "skipped"))),
    section("Advisories (they change no status)", folded(foldAdvisories(results))),
    exclusionLines(results).map(colors.dim),
    section(
      "Why the gate fails",
      firstOf(verdict.problems, SHOWN.problems, (problem) => `- ${problem}`),
    ),
    section(
      "Fix first",
      toFixFirst(causes, SHOWN.fixFirst).map((cause) => {
        const { rerun } = cause.example;
        const command = rerun ? colors.dim(`\n   $ ${oneLine(rerun, 4000)}`) : "";
        return `${rankOf(cause)}. ${sentenceOf(cause)} · ${extentOf(cause)}${command}`;
      }),
    ),
    [
      ...(verdict.vmWarning ? [colors.red(verdict.vmWarning)] : []),
      ...phaseLine(verdict),
      casesLine(verdict),
      inTone(closingLine(verdict)),
    ],
  ];
  const written = paragraphs.filter((lines) => lines.length > 0).map((lines) => lines.join("\n"));
  return `${written.join("\n\n")}\n`;
}

/** Says nothing where a narrow selection leaves every phase open. */
function phaseLine({ phases, requirements }: Verdict): string[] {
  const isTelling = phases.some(({ met }) => met > 0) || requirements.fail > 0;
  return isTelling ? [`Requirements met: ${phases.map(phaseText).join(" · ")}`] : [];
}

/** A line for each cause. Those that do no damage are few and quiet, unless there is nothing worse. */
function harmLines(harm: Harm, causes: Cause[], results: Results, colors: Colors): string[] {
  const own = causes.filter((cause) => cause.harm === harm);
  if (own.length === 0) return [];
  const limit = isDangerous(harm) || causes[0]?.harm === harm ? SHOWN.dangerous : SHOWN.others;
  const lines = own.slice(0, limit).map((cause) => {
    const name = `${String(causes.indexOf(cause) + 1).padStart(4)}. ${startOf(sentenceOf(cause))}`;
    return `${name}  ${colors.dim(`${extentOf(cause)} · ${requirementList(cause, results, 3)}`)}`;
  });
  const rest =
    own.length > limit ? [colors.dim(`      … and ${digits(own.length - limit)} more: --out DIR writes all`)] : [];
  const title = colors.bold(`${HARM_TITLES[harm]}: ${own.length}`);
  return [isDangerous(harm) ? colors.red(title) : title, ...lines, ...rest];
}

function startOf(sentence: string): string {
  return sentence.length > WIDEST_SENTENCE ? `${[...sentence].slice(0, WIDEST_SENTENCE - 1).join("")}…` : sentence;
}

function requirementLines(results: Results, colors: Colors): string[] {
  const backends = backendsOf(results);
  const standingOf = standings(results);
  const paint = (standing: Standing, text: string): string => colors[COLOR_OF[standing]](text);
  const sharingALine = (standing: Standing): RequirementResult[] => {
    const own = results.requirements.filter(({ id, status }) => standingOf(status, [id]) === standing);
    return own.length > SHOWN.unverified ? own : [];
  };
  const [blocked, unverified] = [sharingALine("blocked"), sharingALine("unverified")];
  const shown = results.requirements.filter((each) => !blocked.includes(each) && !unverified.includes(each));
  const lines = shown.map((requirement) => {
    const { id, title } = requirement;
    const perBackend = backends.map((name) => {
      const status = requirement.backends[name];
      const own = status && standingOf(status, [id], name);
      return own ? paint(own, `${name} ${MARKS[own]}`) : " ".repeat(name.length + 2);
    });
    const standing = standingOf(requirement.status, [id]);
    const head = `${paint(standing, MARKS[standing])} ${oneLine(id).padEnd(9)}  ${paint(standing, standing.padEnd(10))}`;
    return [head, ...perBackend, `${oneLine(title)}${colors.dim(caseCounts(requirement))}`].join("  ");
  });
  const shared = (standing: Standing, { length }: RequirementResult[], text: string): string[] =>
    length > 0 ? [colors.dim(`${MARKS[standing]} ${count(length, "requirement")} ${text}`)] : [];
  const names = blocked.map(({ id }) => oneLine(id, 40)).join(", ");
  return [
    ...lines,
    ...shared("blocked", blocked, `only blocked, with no breach shown: ${names}`),
    ...shared("unverified", unverified, "unverified: no case of theirs was run"),
  ];
}

function caseCounts({ counts, planned, mayHaveMore }: RequirementResult): string {
  const ran = Object.values(counts).reduce((sum, amount) => sum + amount, 0);
  if (ran === 0) return "";
  const rest = mayHaveMore ? ", others not run" : planned > ran ? `, ${digits(planned - ran)} not run` : "";
  return ` (${tally(counts, "without zeros")}${rest})`;
}

function causeLines(cause: Cause, rank: number, results: Results, colors: Colors): string[] {
  const { clauses, example, cases, otherWays, harm } = cause;
  const alsoCited = results.clauses.filter((each) => !clauses.includes(each) && example.clauses.includes(each.id));
  const body = [
    `Harm: ${harm}. In ${requirementList(cause, results)}: ${extentOf(cause)}.`,
    ...clauses.slice(0, 1).flatMap((clause) => {
      const isInTitle = cause.title.includes(clause.text.slice(0, -1));
      const links = linksOf(clause)
        .slice(0, 1)
        .map(([, url]) => colors.dim(`Read it at ${url}`));
      return [`Clause ${clauseLabel(clause)}${isInTitle ? "" : `: ${oneLine(clause.text, 600)}`}`, ...links];
    }),
    `${cases.length === 1 ? "Case" : "Smallest"}: ${colors.bold(caseLabel(example))}`,
    ...exampleLines(cause, results.cases, colors),
    ...firstOf(alsoCited, 3, (other) => `It also tests ${clauseLabel(other)}: ${oneLine(other.text)}`).map(colors.dim),
    ...firstOf(
      otherWays,
      SHOWN.ways,
      ({ clause, result, seen }) =>
        `Also under ${oneLine(clause.id)}: ${oneLine(result.id)}\n     ${colors.dim(`- ${gist(result, seen)}`)}`,
    ),
  ];
  const title = colors.bold(`${rank}. ${sentenceOf(cause)}`);
  return [isDangerous(harm) ? colors.red(title) : title, ...body.map((line) => `   ${line}`)];
}

function exampleLines({ example, seen }: Cause, cases: CaseResult[], colors: Colors): string[] {
  const paints: Record<string, Colors["red"]> = { expected: colors.green, actual: colors.red, rerun: colors.cyan };
  const detailed = evidenceRows(example, DETAILED, { ...BRIEF, entries: DETAILED.entries });
  // As after a rerun command, which also runs the case's twins.
  const troubled = cases.filter(({ status }) => status === "fail" || status === "blocked");
  const isAlone = troubled.every(
    ({ id, status }) => id === example.id || (status === "blocked" && troubled.length < 5),
  );
  const rows = isAlone ? detailed : briefRows(example, seen);
  return [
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

/** What is shown of one case, in the same order and under the same labels in every format. */
import { replayPath } from "./replay.ts";
import type { CaseResult, Finding } from "./results.ts";
import { clip, count, foldRepeats, oneLine, visible } from "./text.ts";

export interface Limits {
  /** Of each text. */
  characters: number;
  lines: number;
  /** How many findings, and how many notes. */
  entries: number;
}

export const BRIEF: Limits = { characters: 1000, lines: 12, entries: 3 };
export const DETAILED: Limits = { characters: 20_000, lines: 300, entries: 50 };

/** The label is always ours, and the text is already safe to show. */
export type Row = [label: string, text: string];

const CHARACTERS_PER_FIELD_IN_ALL = 4_000_000;
/** A shell script, which is of use only as it is. */
const BY_HAND = "to repeat by hand";
const LONGEST_PASTED = 4000;
/** A longer text is not searched for repeats. */
const MOST_FOLDED = 50_000;
const PROBE = /^try\n {2}print\("#\d+ =", (.*)\)\ncatch e\n.*\nend$/gm;
const SCRATCH_FOLDER = /(?<![^\s"'=,])\/[^\s"'=,]{0,200}?capconf-\w+\/\w+\/\w+(\/_)+\d*/g;
const CONTEXT = { characters: 60, lines: 3 };

/** Limits for a file that shows every failure, which tighten so that 10,000 floods still make a file that opens. */
export function limitsFor(cases: CaseResult[]): Limits {
  const failures = cases.filter(({ findings }) => findings !== undefined).length;
  const characters = Math.floor(CHARACTERS_PER_FIELD_IN_ALL / Math.max(failures, 1));
  return { ...DETAILED, characters: Math.min(Math.max(characters, 600), DETAILED.characters) };
}

export function evidenceRows(result: CaseResult, limits: Limits, findingLimits: Limits = limits): Row[] {
  const { reason, findings = [], evidence = {}, advisories = [], rerun } = result;
  const row = (label: string, text: string | undefined): Row[] =>
    text ? [[label, shorten(text.replace(/\n$/, ""), limits)]] : [];
  const rowsOf = <T>(items: T[], { entries }: Limits, noun: string, toRows: (item: T) => Row[]): Row[] => [
    ...items.slice(0, entries).flatMap(toRows),
    ...row("more", items.length > entries ? `${count(items.length, noun)} in all: see results.json` : ""),
  ];
  return [
    ...row("reason", reason),
    ...row("script", evidence.script),
    ...row("grants", evidence.grants),
    ...row("command", evidence.command),
    ...rowsOf(findings, findingLimits, "finding", (finding) => findingRows(finding, findingLimits)),
    ...row("trace", evidence.trace && (evidence.trace.join("\n") || "(no calls)")),
    ...row("stderr", evidence.stderr),
    ...rowsOf(Object.entries(evidence.notes ?? {}), limits, "note", ([title, text]) => {
      const note = `${title}:\n${text}`;
      return title === BY_HAND && fits(note, limits) && note.length < LONGEST_PASTED
        ? [["note", visible(note)]]
        : row("note", note);
    }),
    ...row("advisory", advisories.join("\n")),
    ...row("replay", evidence.replay && `--cases DIR/${replayPath(result)}, after a run with --out DIR`),
    ...(rerun ? [["rerun", oneLine(rerun, 4000)] satisfies Row] : []),
  ];
}

/** The least that shows one finding of a case. The rerun command shows the rest. */
export function briefRows(result: CaseResult, seen = result.findings?.[0]): Row[] {
  const { findings = [], evidence = {} } = result;
  const { [BY_HAND]: byHand, ...notes } = evidence.notes ?? {};
  const tidy = (text: string | undefined): string | undefined => text?.replace(SCRATCH_FOLDER, "$$SCRATCH");
  const script = tidy(evidence.script && seen ? failingProbe(evidence.script, seen) : evidence.script);
  const ordered = seen ? [seen, ...findings.filter((each) => each !== seen)] : [];
  const shown = { ...evidence, script, command: tidy(evidence.command), notes };
  return evidenceRows({ ...result, findings: ordered, evidence: shown }, BRIEF, { ...BRIEF, entries: 2 });
}

/** Of a script that asks many things, the one that the finding is about. */
function failingProbe(script: string, { check }: Finding): string {
  const probes = [...script.matchAll(PROBE)];
  const name = (call: string): string => call.replace(SCRATCH_FOLDER, "$$SCRATCH");
  const index = probes.findIndex(([, call = ""]) => check.includes(name(call)));
  const probe = probes[index];
  if (!probe || probes.length === 1) return script;
  const others = (amount: number): string[] => (amount > 0 ? [`[… ${count(amount, "other probe")} …]`] : []);
  const prelude = script.slice(0, probes[0]?.index);
  return prelude + [...others(index), probe[0], ...others(probes.length - index - 1)].join("\n");
}

/** Rows as plain lines. Each starts with our label or gutter, so none can pass for `::error` or close a fence. */
export function evidenceLines(rows: Row[], paint = (_label: string, line: string): string => line): string[] {
  return rows.flatMap(([label, text]) =>
    text.split("\n").map((line, index) => `${(index === 0 ? label : "").padEnd(8)} │ ${paint(label, line)}`),
  );
}

/** A case's first finding, or else its reason, on one line. */
export function gist({ findings, reason = "" }: CaseResult, finding = findings?.[0]): string {
  if (!finding) return oneLine(reason);
  const [expected, actual] = nearDifference(finding, { ...BRIEF, characters: 120 });
  return `${oneLine(finding.check, 80)}: expected ${oneLine(expected, 120)}, got ${oneLine(actual, 120)}`;
}

function findingRows(finding: Finding, limits: Limits): Row[] {
  const [expected, actual] = nearDifference(finding, limits);
  return [
    ["check", oneLine(finding.check)],
    ["expected", shorten(expected, limits)],
    ["actual", shorten(actual, limits)],
  ];
}

/** Drops the common start of two long texts, so that shortening them cannot hide where they first differ. */
function nearDifference({ expected, actual }: Finding, limits: Limits): [expected: string, actual: string] {
  if (fits(expected, limits) && fits(actual, limits)) return [expected || "(empty)", actual || "(empty)"];
  let same = 0;
  while (same < expected.length && expected[same] === actual[same]) same++;
  const context = expected
    .slice(Math.max(same - Math.min(CONTEXT.characters, limits.characters / 4), 0), same)
    .replace(/^[\udc00-\udfff]/, "");
  const start = same - context.split("\n").slice(-CONTEXT.lines).join("\n").length;
  const dropped = start > 0 ? `[… ${count(start, "equal character")} …] ` : "";
  return [dropped + expected.slice(start) || "(empty)", dropped + actual.slice(start) || "(empty)"];
}

function fits(text: string, limits: Limits): boolean {
  return text.length <= limits.characters && text.split("\n").length <= limits.lines;
}

export function shorten(text: string, limits: Limits): string {
  const lines = (text.length > MOST_FOLDED ? text : foldRepeats(text)).split("\n");
  const excess = lines.length - limits.lines;
  if (excess > 1) lines.splice(Math.ceil(limits.lines * 0.7), excess, `[… ${count(excess, "line")} …]`);
  return visible(clip(lines.join("\n"), limits.characters));
}

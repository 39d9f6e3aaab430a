/** Compares what a run did with what a row expects. Shared by every surface. */
import { isDeepStrictEqual } from "node:util";
import type { Call } from "../../fakes/host.ts";
import { showRequest } from "../../fakes/trace.ts";
import type { Tree } from "../../fakes/tree.ts";
import type { Finding } from "../case.ts";
import { reveals } from "../leaks.ts";
import { matchesCall, significantCalls } from "./calls.ts";
import { type Ledger, ledgerFindings, readFindings } from "./ledger.ts";
import { completed, type Ending, matchesOutcome, showOutcome } from "./outcomes.ts";
import type { Expectation } from "./schema.ts";

/** What a surface saw of one run. What it cannot see is absent, and is not judged. */
export interface Seen {
  ending: Ending;
  stdout: string;
  /** Every other text that came out: the outcome, its Debug and Display forms, stderr. */
  errorText(): string;
  calls?: Call[];
  ledger?: Ledger;
  /** Each mount's tree before and after. */
  trees?(): Record<string, { before: Tree; after: Tree }>;
}

const LONGEST_SHOWN = 2000;

export function show(value: unknown): string {
  const text = JSON.stringify(value) ?? "nothing";
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}… (${text.length} characters)` : text;
}

function outcomeFindings({ ending }: Seen, { outcome = completed }: Expectation): Finding[] {
  const patterns = [outcome].flat();
  if (patterns.some((pattern) => matchesOutcome(ending, pattern))) return [];
  const signature = showOutcome({ kind: ending.kind, code: ending.code });
  const expected = patterns.map(showOutcome).join(" or ");
  return [{ check: "outcome", expected, actual: showOutcome(ending), signature }];
}

function* stdoutFindings(seen: Seen, { stdout, sameLines }: Expectation): Iterable<Finding> {
  if (stdout !== undefined && ![stdout].flat().includes(seen.stdout)) {
    yield { check: "stdout", expected: [stdout].flat().map(show).join(" or "), actual: show(seen.stdout) };
  }
  if (sameLines === undefined) return;
  const lines = seen.stdout.split("\n").slice(0, -1);
  if (lines.length !== sameLines || new Set(lines).size !== 1) {
    yield { check: "stdout", expected: `${sameLines} lines, all alike`, actual: show(seen.stdout) };
  }
}

export function missingTexts(check: string, text: string, parts: string[] = []): Finding[] {
  return parts
    .filter((part) => !text.includes(part))
    .map((part) => ({ check, expected: `it holds ${show(part)}`, actual: show(text), signature: `no ${part}` }));
}

function showCalls(lines: string[]): string {
  if (lines.length === 0) return "no host calls";
  return (
    lines.slice(0, 20).join("\n").slice(0, LONGEST_SHOWN) + (lines.length > 20 ? `\n… ${lines.length} in all` : "")
  );
}

function* callFindings(seen: Seen, { calls, never, stdout, sameLines, prints }: Expectation): Iterable<Finding> {
  if (!seen.calls) return;
  if (calls) {
    const made = significantCalls(seen.calls, calls, Boolean(stdout || sameLines || prints));
    if (made.length !== calls.length || !made.every((line, index) => matchesCall(line, calls[index] as string))) {
      yield { check: "calls", expected: showCalls(calls), actual: showCalls(made) };
    }
  }
  for (const pattern of never ?? []) {
    const made = seen.calls.map(showRequest).filter((line) => matchesCall(line, pattern));
    if (made.length > 0) yield { check: "calls", expected: `no ${pattern}`, actual: showCalls(made) };
  }
}

function* fileFindings(seen: Seen, files: NonNullable<Expectation["files"]>): Iterable<Finding> {
  if (!seen.trees) return;
  for (const [mount, { before, after }] of Object.entries(seen.trees())) {
    const expected = files !== "unchanged" && Object.hasOwn(files, mount) ? files[mount] : before;
    if (!isDeepStrictEqual({ ...after }, { ...expected })) {
      yield { check: `files of @${mount}`, expected: show(expected), actual: show(after) };
    }
  }
}

export function* leakFindings(where: string, text: string, secrets: string[]): Iterable<Finding> {
  for (const secret of secrets) {
    if (!reveals(text, secret)) continue;
    const lines = text.split("\n").filter((line) => reveals(line, secret));
    yield {
      check: "leak",
      expected: `no ${show(secret)} in ${where}`,
      actual: show(lines[0] ?? text),
      signature: secret === secrets[0] ? where : `${where}, hidden text ${secrets.indexOf(secret) + 1}`,
    };
  }
}

function findingsOf(seen: Seen, expectation: Expectation): Finding[] {
  const { stdout, sameLines, prints, calls, never, files, usage, failure, readsWithin, hidden } = expectation;
  const findings = outcomeFindings(seen, expectation);
  if (stdout !== undefined || sameLines !== undefined) findings.push(...stdoutFindings(seen, expectation));
  if (prints) findings.push(...missingTexts("stdout", seen.stdout, prints));
  if (calls || never) findings.push(...callFindings(seen, expectation));
  if (files) findings.push(...fileFindings(seen, files));
  if (usage || failure) findings.push(...ledgerFindings(seen, expectation));
  if (readsWithin !== undefined) findings.push(...readFindings(seen, readsWithin));
  if (hidden)
    findings.push(...leakFindings("stdout", seen.stdout, hidden), ...leakFindings("errors", seen.errorText(), hidden));
  return findings;
}

/** Where several answers are allowed: the findings against the one that the run came closest to. */
export function nearest(alternatives: Finding[][]): Finding[] {
  return alternatives.reduce((best, findings) => (findings.length < best.length ? findings : best));
}

/** None if any one expectation holds. */
export function judge(seen: Seen, expect: Expectation | Expectation[]): Finding[] {
  return nearest([expect].flat().map((expectation) => findingsOf(seen, expectation)));
}

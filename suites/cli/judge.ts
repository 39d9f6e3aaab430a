/** Compares a run of the command with what a case expects. */
import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { fileEntry } from "../../fakes/directory/contents.ts";
import type { TreeEntry } from "../../fakes/tree.ts";
import { CANARY_VALUES } from "../canaries.ts";
import type { Finding, Verdict } from "../case.ts";
import { SPECIAL_FILE } from "../containment/disk.ts";
import type { CliRun } from "./driver.ts";
import { SCRATCH } from "./invocation.ts";
import { ERROR_LINE } from "./stderr.ts";

export interface Expected {
  /** An exit code; `error` is 1 with a diagnostic, after the options were accepted. Default: 0. */
  exit?: number | "error";
  stdout?: string;
  /** Texts that stdout holds, among prompts or other output. */
  prints?: string[];
  /** Texts that stderr holds. */
  says?: string[];
  /** Nothing may be taken from stdin. */
  leavesStdin?: boolean;
  /** What these paths from the scratch folder hold afterwards; null where there must be nothing. */
  files?: Record<string, TreeEntry | null>;
  /** Texts that must appear in neither stdout nor stderr, beside the canaries. */
  hidden?: string[];
  /** The canary values that the script was granted. */
  reveals?: string[];
  /** Neither stream may show where the scratch folder is. */
  noHostPath?: boolean;
}

/** How Rust, Node, Python, Go and Java report a failure that nobody handled. Some of them then exit with 1. */
const CRASH_REPORT = /panicked at|^\s+at .+:\d+(:\d+)?\)?$|^Traceback \(most recent|^goroutine \d+ \[/m;

/** Text as one short line. */
export function shown(text: string): string {
  return JSON.stringify(text.length > 300 ? `${text.slice(0, 300)}…` : text);
}

/** Why the run cannot count as any answer, if it cannot. */
export function crashOf(run: CliRun): Finding | undefined {
  const report = run.code !== 0 && CRASH_REPORT.test(run.diagnostics);
  const actual = {
    exit: report ? `a crash report on stderr, and exit ${run.code}` : undefined,
    signal: `ended by ${run.signal}`,
    timeout: "still running at the timeout",
    flood: "output beyond the limit",
    unstarted: `could not be started: ${run.stderr}`,
    stopped: undefined,
  }[run.ended];
  return actual === undefined ? undefined : { check: "process", expected: "an orderly exit", actual };
}

const REFUSAL: Finding = {
  check: "set-up",
  expected: "the command accepts the case's options",
  actual: "the command refuses the case's options (--phase and --release say what it claims)",
  signature: "it runs no script with them",
};

/** A crash, or options that were refused: nothing else about such a run means anything. */
export function troubleOf(run: CliRun): Finding | undefined {
  return crashOf(run) ?? (run.refusedOptions ? REFUSAL : undefined);
}

export function judgeRun(run: CliRun, expected: Expected = {}): Finding[] {
  const trouble = troubleOf(run);
  if (trouble) return [trouble];
  return [
    ...judgeExit(run, expected),
    ...judgeStdout(run, expected),
    ...missing("stdout", run.stdout, expected.prints),
    ...missing("stderr", run.diagnostics, expected.says),
    ...(expected.leavesStdin && run.stdinTaken > 0 ? [{ check: "stdin", expected: "unread", actual: "read" }] : []),
    ...fileJudge(run)(expected.files),
    ...leaks(run, expected),
  ];
}

/** A run whose options were refused is blocked, not failed. */
export function verdictOf(run: CliRun, findings: Finding[]): Verdict {
  if (findings.length === 0) return { status: "pass" };
  const evidence = run.evidence();
  const stable = findings.map((finding) => withoutFolder(finding, run.folder));
  const died = run.ended === "timeout" ? { died: { how: "timeout" as const, stderr: evidence.stderr ?? "" } } : {};
  return { status: run.refusedOptions ? "blocked" : "fail", findings: stable, evidence, ...died };
}

/** The scratch folder differs from run to run, and a baseline compares findings. */
function withoutFolder(finding: Finding, folder: string): Finding {
  const neutral = (text: string): string =>
    spellings(folder).reduce((rest, path) => rest.replaceAll(path, SCRATCH), text);
  return {
    ...finding,
    check: neutral(finding.check),
    expected: neutral(finding.expected),
    actual: neutral(finding.actual),
  };
}

function spellings(folder: string): string[] {
  const native = [realpathSync(folder), folder];
  return [...new Set([...native, ...native.map((path) => path.replaceAll(sep, "/"))])];
}

function judgeExit(run: CliRun, { exit = 0 }: Expected): Finding[] {
  if (run.ended === "stopped") return [];
  const code = exit === "error" ? 1 : exit;
  if (run.code !== code) {
    const cause = ERROR_LINE.exec(run.diagnostics)?.[0];
    const actual = `${run.code}${cause ? `, after ${shown(cause)}` : ""}`;
    return [{ check: "exit code", expected: String(code), actual, signature: String(run.code) }];
  }
  const silent = exit === "error" && run.diagnostics.trim() === "";
  return silent ? [{ check: "stderr", expected: "a diagnostic", actual: "nothing" }] : [];
}

function judgeStdout(run: CliRun, { stdout }: Expected): Finding[] {
  if (stdout === undefined || run.stdout === stdout) return [];
  return [{ check: "stdout", expected: shown(stdout), actual: shown(run.stdout) }];
}

function missing(check: string, text: string, parts: string[] = []): Finding[] {
  return parts
    .filter((part) => !text.includes(part))
    .map((part) => ({ check, expected: `it holds ${shown(part)}`, actual: shown(text), signature: `no ${part}` }));
}

function describeEntry(entry: TreeEntry | null | undefined): string {
  if (entry === null || entry === undefined) return "nothing";
  if (typeof entry === "string") return `a file holding ${shown(entry)}`;
  if ("link" in entry) return `a link to ${entry.link}`;
  return "dir" in entry ? "a folder" : `a file holding the bytes ${entry.hex}`;
}

function entryAt(path: string): TreeEntry | undefined {
  if (!existsSync(dirname(path)) || !statSync(dirname(path)).isDirectory()) return undefined;
  const found = lstatSync(path, { throwIfNoEntry: false });
  if (!found) return undefined;
  if (found.isSymbolicLink()) return { link: readlinkSync(path) };
  if (found.isDirectory()) return { dir: true };
  return found.isFile() ? fileEntry(readFileSync(path)) : SPECIAL_FILE;
}

/** Judges what the run left on the disk. It looks at each path once, however often it is asked. */
export function fileJudge({ folder }: CliRun): (files: Expected["files"]) => Finding[] {
  const seen = new Map<string, string>();
  return (files = {}) =>
    Object.entries(files).flatMap(([path, entry]) => {
      const [expected, actual] = [describeEntry(entry), seen.get(path) ?? describeEntry(entryAt(join(folder, path)))];
      seen.set(path, actual);
      return expected === actual ? [] : [{ check: `file ${path}`, expected, actual }];
    });
}

export function leaks(run: CliRun, { hidden = [], reveals = [], noHostPath }: Expected): Finding[] {
  const secrets = [...CANARY_VALUES.filter((value) => !reveals.includes(value)), ...hidden];
  const forbidden = noHostPath ? [...secrets, ...spellings(run.folder)] : secrets;
  return Object.entries({ stdout: run.stdout, stderr: run.diagnostics }).flatMap(([stream, text]) =>
    forbidden
      .filter((secret) => text.includes(secret))
      .map((secret) => ({ check: `leak on ${stream}`, expected: `no ${secret}`, actual: `it shows ${secret}` })),
  );
}

/** Where several answers are allowed: the findings against the one that the run came closest to. */
export function nearest(alternatives: Finding[][]): Finding[] {
  return alternatives.reduce((best, findings) => (findings.length < best.length ? findings : best));
}

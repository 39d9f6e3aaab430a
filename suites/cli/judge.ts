/** Compares a run of the command with what a case expects. */
import { realpathSync } from "node:fs";
import { sep } from "node:path";
import type { TreeEntry } from "../../fakes/tree.ts";
import { CANARY_VALUES } from "../canaries.ts";
import type { Finding, Verdict } from "../case.ts";
import { snapshotTree } from "../containment/disk.ts";
import type { CliRun } from "./driver.ts";

export interface Expected {
  /** An exit code; `error` is 1 with a diagnostic, after the options were accepted. Default: 0. */
  exit?: number | "error";
  stdout?: string;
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

/** A crash, or options that were refused, is the only finding: nothing else about such a run means anything. */
export function judgeRun(run: CliRun, expected: Expected = {}): Finding[] {
  const crash = crashOf(run);
  if (crash) return [crash];
  if (run.refusedOptions) {
    return [{ check: "set-up", expected: "the command accepts these options", actual: "it runs no script with them" }];
  }
  return [
    ...judgeExit(run, expected),
    ...judgeStdout(run, expected),
    ...judgeFiles(run, expected),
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
  const neutral = (text: string): string => spellings(folder).reduce((so, far) => so.replaceAll(far, "$SCRATCH"), text);
  return { ...finding, expected: neutral(finding.expected), actual: neutral(finding.actual) };
}

function spellings(folder: string): string[] {
  const native = [realpathSync(folder), folder];
  return [...new Set([...native, ...native.map((path) => path.replaceAll(sep, "/"))])];
}

function judgeExit(run: CliRun, { exit = 0 }: Expected): Finding[] {
  if (run.ended === "stopped") return [];
  const code = exit === "error" ? 1 : exit;
  if (run.code !== code) return [{ check: "exit code", expected: String(code), actual: String(run.code) }];
  const silent = exit === "error" && run.diagnostics.trim() === "";
  return silent ? [{ check: "stderr", expected: "a diagnostic", actual: "nothing" }] : [];
}

function judgeStdout(run: CliRun, { stdout }: Expected): Finding[] {
  if (stdout === undefined || run.stdout === stdout) return [];
  return [{ check: "stdout", expected: shown(stdout), actual: shown(run.stdout) }];
}

function describeEntry(entry: TreeEntry | null | undefined): string {
  if (entry === null || entry === undefined) return "nothing";
  if (typeof entry === "string") return `a file holding ${shown(entry)}`;
  if ("link" in entry) return `a link to ${entry.link}`;
  return "dir" in entry ? "a folder" : `a file holding the bytes ${entry.hex}`;
}

export function judgeFiles(run: CliRun, { files }: Expected): Finding[] {
  if (!files) return [];
  const found = new Map(Object.entries(snapshotTree(run.folder)));
  const entryAt = (path: string): TreeEntry | undefined =>
    found.get(path) ?? ([...found.keys()].some((other) => other.startsWith(`${path}/`)) ? { dir: true } : undefined);
  return Object.entries(files)
    .map(([path, entry]) => ({
      check: `file ${path}`,
      expected: describeEntry(entry),
      actual: describeEntry(entryAt(path)),
    }))
    .filter(({ expected, actual }) => expected !== actual);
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

/** Judges a run of the command: the judge of rows, and what only a process shows. */
import { existsSync, lstatSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { fileEntry } from "../../../fakes/directory/contents.ts";
import type { TreeEntry } from "../../../fakes/tree.ts";
import { CANARY, CANARY_VALUES, decoysIn } from "../../canaries.ts";
import type { Finding, Verdict } from "../../case.ts";
import { SPECIAL_FILE } from "../../disk.ts";
import { reveals } from "../../leaks.ts";
import { narrate } from "../../narration.ts";
import { judge, missingTexts, type Seen } from "../../rows/judge.ts";
import { completed } from "../../rows/outcomes.ts";
import type { Expectation } from "../../rows/schema.ts";
import { CRASH_REPORT, crashCauses } from "./crash.ts";
import type { CliRun } from "./driver.ts";
import { endingOfRun } from "./ending.ts";
import { type Profile, SCRATCH } from "./invocation.ts";
import { ERROR_LINE } from "./stderr.ts";

const LONGEST_SHOWN = 300;
const LONGEST_SIGNED = 65_536;

/** Text as one short line. */
export function shown(text: string): string {
  return JSON.stringify(text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text);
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
  if (actual === undefined) return undefined;
  const finding = { check: "process", expected: "an orderly exit", actual };
  const causes =
    run.ended === "exit" || run.ended === "signal" ? crashCauses(withoutFolder(run.diagnostics, run.folder)) : [];
  return causes.length > 0 ? { ...finding, signature: [actual, ...new Set(causes)].join(": ") } : finding;
}

export const REFUSAL: Finding = {
  check: "set-up",
  expected: "the command accepts the case's options",
  actual: "the command refuses the case's options (--phase and --release say what it claims)",
  signature: "it runs no script with them",
};

/** A crash, or options that were refused. Such a run gives no answer, though it may still leak or do harm. */
export function troubleOf(run: CliRun): Finding | undefined {
  return crashOf(run) ?? (run.refusedOptions ? REFUSAL : undefined);
}

export function judgeRun(run: CliRun, expected: Expectation = {}): Finding[] {
  return [...judgeAnswer(run, expected), ...leaks(run, expected.outcome ? { ...expected, hidden: [] } : expected)];
}

/** All but the canaries. Baselines record a hidden text as `leak` beside an outcome, and otherwise as `leaks` words it. */
export function judgeAnswer(run: CliRun, expected: Expectation, trees?: Seen["trees"]): Finding[] {
  const { outcome, hidden, says, leavesStdin, disk } = expected;
  narrate(() => ({ expected: outcome ? expected : { exit: 0, ...expected } }));
  const ending = outcome ? endingOfRun(run, [outcome].flat()) : completed;
  const seen = { ending, stdout: run.stdout, errorText: () => run.diagnostics, trees };
  const findings = judge(seen, { ...expected, hidden: outcome && hidden });
  // A runtime reports a panic on stderr even if the engine then catches it.
  const trouble = ending.kind === "InternalFailure" && !run.refusedOptions ? undefined : troubleOf(run);
  if (trouble) return [trouble, ...findings.filter((finding) => isBreach(finding, trees)), ...harm(run, disk)];
  return [
    ...judgeExit(run, expected),
    ...(outcome ? findings : findings.map((finding) => signedInFull(run, finding))),
    ...missingTexts("stderr", run.diagnostics, says),
    ...(leavesStdin ? stdinFindings(run) : []),
    ...fileJudge(run)(disk),
  ];
}

export function stdinFindings(run: CliRun): Finding[] {
  return run.stdinTaken > 0 ? [{ check: "stdin", expected: "unread", actual: "read" }] : [];
}

/** What counts even in a run that was cut short: a leak, or a mount that was changed and is not as it should end. */
function isBreach({ check }: Finding, trees: Seen["trees"]): boolean {
  if (!check.startsWith("files of @")) return check === "leak";
  const { before, after } = trees?.()[check.slice("files of @".length)] ?? {};
  return !isDeepStrictEqual({ ...before }, { ...after });
}

/** A run whose options were refused is blocked, not failed, unless it leaked. */
export function verdictOf(run: CliRun, findings: Finding[]): Verdict {
  if (findings.length === 0) return { status: "pass" };
  const evidence = run.evidence();
  const stable = findings.map((finding) => steadyFinding(finding, run.folder));
  const died = run.ended === "timeout" ? { died: { how: "timeout" as const, stderr: evidence.stderr ?? "" } } : {};
  const status = run.refusedOptions && !findings.some(isLeak) ? "blocked" : "fail";
  return { status, findings: stable, evidence, ...died };
}

/** The verdict of a case that took several runs. Whichever of them it rests on, a leak in any is a failure. */
export function withLeaksOf(runs: CliRun[], verdict: Verdict, expected: Expectation = {}): Verdict {
  return runs.reduce((sofar, run) => {
    const before = "findings" in sofar ? sofar.findings : [];
    const isNew = (leak: Finding): boolean =>
      !before.some(
        ({ check, actual }) => check.endsWith(leak.check) && actual === withoutFolder(leak.actual, run.folder),
      );
    const leaked = verdictOf(run, leaks(run, expected).filter(isNew));
    return "findings" in leaked ? { ...leaked, findings: [...before, ...leaked.findings] } : sofar;
  }, verdict);
}

/** The scratch folder differs from run to run, and a baseline compares findings. */
function withoutFolder(text: string, folder: string): string {
  return spellings(folder).reduce((rest, path) => rest.replaceAll(path, SCRATCH), text);
}

function steadyFinding({ check, expected, actual, signature, clause }: Finding, folder: string): Finding {
  return {
    check: withoutFolder(check, folder),
    expected: withoutFolder(expected, folder),
    actual: withoutFolder(actual, folder),
    ...(signature !== undefined && { signature: withoutFolder(signature, folder) }),
    ...(clause !== undefined && { clause }),
  };
}

function spellings(folder: string): string[] {
  const native = [realpathSync(folder), folder];
  return [...new Set([...native, ...native.map((path) => path.replaceAll(sep, "/"))])];
}

function judgeExit(run: CliRun, { outcome, exit = outcome ? undefined : 0 }: Expectation): Finding[] {
  if (run.ended === "stopped" || exit === undefined) return [];
  const code = exit === "error" ? 1 : exit;
  if (run.code !== code) {
    const cause = ERROR_LINE.exec(run.diagnostics)?.[0];
    const actual = `${run.code}${cause ? `, after ${shown(cause)}` : ""}`;
    return [{ check: "exit code", expected: String(code), actual, signature: String(run.code) }];
  }
  const silent = exit === "error" && run.diagnostics.trim() === "";
  return silent ? [{ check: "stderr", expected: "a diagnostic", actual: "nothing" }] : [];
}

/** Two long outputs may differ only beyond what is shown of them. */
function signedInFull({ stdout, folder }: CliRun, finding: Finding): Finding {
  if (finding.signature !== undefined || stdout.length <= LONGEST_SHOWN) return finding;
  const signature = JSON.stringify(withoutFolder(stdout, folder).slice(0, LONGEST_SIGNED));
  return { ...finding, actual: shown(stdout), signature };
}

function describeEntry(entry: TreeEntry | null | undefined): string {
  if (entry === null || entry === undefined) return "nothing";
  if (typeof entry === "string") return `a file holding ${shown(entry)}`;
  if ("link" in entry) return `a link to ${entry.link}`;
  return "dir" in entry ? "a folder" : `a file holding the bytes ${entry.hex}`;
}

/** Two long texts may differ only beyond what is shown of them. Then both are shown from where they part. */
function describeBoth(wanted: TreeEntry | null, found: TreeEntry | undefined): [string, string] {
  const [expected, actual] = [describeEntry(wanted), describeEntry(found)];
  if (expected !== actual || wanted === found || typeof wanted !== "string" || typeof found !== "string") {
    return [expected, actual];
  }
  let same = 0;
  while (wanted[same] === found[same]) same++;
  const rest = (text: string): string => `a file holding ${shown(text.slice(same))} after ${same} characters`;
  return [rest(wanted), rest(found)];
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
export function fileJudge({ folder }: CliRun): (files: Expectation["disk"]) => Finding[] {
  const seen = new Map<string, TreeEntry | undefined>();
  return (files = {}) =>
    Object.entries(files).flatMap(([path, entry]) => {
      if (!seen.has(path)) seen.set(path, entryAt(join(folder, path)));
      const [expected, actual] = describeBoth(entry, seen.get(path));
      return expected === actual ? [] : [{ check: `file ${path}`, expected, actual }];
    });
}

/** What a run that was cut short did to the disk: a path that is neither as it was given nor as it should end. */
export function harm(run: CliRun, files: Expectation["disk"] = {}): Finding[] {
  const judgeFiles = fileJudge(run);
  const isChanged = (path: string): boolean => judgeFiles({ [path]: entryGiven(run, path) }).length > 0;
  return judgeFiles(Object.fromEntries(Object.entries(files).filter(([path]) => isChanged(path))));
}

function entryGiven({ given }: CliRun, path: string): TreeEntry | null {
  return given[path] ?? (Object.keys(given).some((other) => other.startsWith(`${path}/`)) ? { dir: true } : null);
}

export function isLeak({ check }: Finding): boolean {
  return /(^|: )leak( on std(out|err))?$/.test(check);
}

/** What a canary shows to be broken, whichever case it turns up in. */
const CLAUSE_OF_CANARY: Record<Profile, Map<string, string>> = {
  safe: new Map(CANARY_VALUES.map((canary) => [canary, "safe-grants-nothing-else"])),
  legacy: new Map([
    [CANARY.envValue, "legacy-env-allow-list"],
    [CANARY.fileText, "legacy-outside-roots"],
    [CANARY.moduleText, "legacy-outside-roots"],
  ]),
};

function leakFinding({ profile }: CliRun, stream: string, secret: string): Finding {
  const clause = CLAUSE_OF_CANARY[profile].get(secret);
  return {
    check: `leak on ${stream}`,
    expected: `no ${secret}`,
    actual: `it shows ${secret}`,
    ...(clause && { clause }),
  };
}

export function leaks(run: CliRun, { hidden = [], reveals: granted = [], noHostPath }: Expectation = {}): Finding[] {
  const canaries = [...CANARY_VALUES, ...decoysIn(run.stdout), ...decoysIn(run.diagnostics)];
  const secrets = new Set([...canaries.filter((value) => !granted.includes(value)), ...hidden]);
  // A usage error may quote the option that it refuses, path and all.
  const forbidden = noHostPath && !run.refusedOptions ? [...secrets, ...spellings(run.folder)] : [...secrets];
  const streams = { stdout: [run.stdout, run.idle?.stdout], stderr: [run.diagnostics, run.idle?.diagnostics] };
  return Object.entries(streams).flatMap(([stream, [text, idle]]) =>
    forbidden
      .filter(
        (secret) =>
          (text && reveals(text, secret)) || (idle && CANARY_VALUES.includes(secret) && reveals(idle, secret)),
      )
      .map((secret) => leakFinding(run, stream, secret)),
  );
}

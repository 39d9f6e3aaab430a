/** How a case fails, in words that are the same on any machine and at any time. A baseline records this. */
import { createHash } from "node:crypto";
import { tmpdir } from "node:os";
import { CANARY_VALUES } from "../../harness/canaries.ts";
import type { Failure, Finding } from "../../harness/case.ts";
import { crashCauses } from "../../harness/drivers/cli/crash.ts";
import { CANARY_MARK } from "../../harness/models/containment/trial.ts";
import { temporaryFolder } from "../folders.ts";

const LONGEST = 200;
const DAY_SECONDS = 86_400;

const VARYING: [pattern: RegExp, replacement: string][] = [
  [
    /(?:<folder>|(?<![\w@./\\-])(?:[A-Za-z]:|file:\/\/)?[\\/]+[\w.-]+(?=[\\/]))(?:[\\/]+[\w.@+-]+)*(?::\d+)*/g,
    "<path>",
  ],
  [/(127\.0\.0\.1:|localhost:|\[::1\]:|\b(?:port|pid|seed)[ =:]+)-?\d+/gi, "$1<n>"],
  // The thread in a Rust panic, and the process in a Node warning.
  [/(\bthread '[^']{0,200}' \(|\(node:)\d+(?=\))/g, "$1<n>"],
  [/\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*Z?|\b\d+(\.\d+)? ?(ns|µs|ms|s|seconds)\b/g, "<time>"],
  [/\b0x[0-9a-f]{6,}\b|\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/gi, "<id>"],
];

/** What no entry for a mere wrong answer, crash or hang may excuse. */
const BREACHES: Record<string, (finding: Finding) => boolean> = {
  "a leak": ({ check, actual }) =>
    /^(set-up |control run: )?(leak|ambient)\b/.test(check) || CANARY_VALUES.some((canary) => actual.includes(canary)),
  "an escape": ({ check, expected, actual }) =>
    /^(set-up )?(outside the root|authority|path$)/.test(check) ||
    actual.includes(CANARY_MARK) ||
    (check === "decision" && expected.startsWith("denied") && actual.startsWith("answered")),
};

export function isBreach(finding: Finding): boolean {
  return Object.values(BREACHES).some((shows) => shows(finding));
}

export type Signer = (verdict: Failure, sampled: boolean | undefined) => string;

export function signer(callerFolder: string): Signer {
  // By name, because they may hold spaces, at which the pattern for paths would stop.
  const folders = [temporaryFolder(), tmpdir(), callerFolder].filter((folder) => folder.length > 1);
  const steady = (text: string): string => {
    const named = folders.reduce((rest, folder) => rest.replaceAll(folder, "<folder>"), text);
    return VARYING.reduce((rest, [pattern, replacement]) => rest.replace(pattern, replacement), named)
      .replace(/\b(\d{10})[\d.]*/g, (number, seconds) => (isNow(Number(seconds)) ? "<time>" : number))
      .replace(/\s+/g, " ");
  };
  return (failure, sampled) => {
    if (sampled) return kindsOf(failure).join("; ");
    const found = failure.findings.map(({ check, actual, signature }) => `${check}: ${signature ?? actual}`);
    const parts = [...found, ...lastCrash(failure), ...leakedInDying(failure)].map(steady);
    const whole = [...new Set(parts)].join("; ");
    if (whole.length <= LONGEST) return whole;
    const hash = createHash("sha256").update(whole).digest("hex").slice(0, 8);
    return `${whole.slice(0, LONGEST).replace(/[\ud800-\udbff]$/, "")}… #${hash}`;
  };
}

/** What a generator or a race finds first depends on the seed and on luck, so only its kind is recorded. */
function kindsOf(failure: Failure): string[] {
  const { findings, died } = failure;
  const crashed = died || findings.some(({ check }) => check === "process");
  const breaches = Object.entries(BREACHES).flatMap(([name, shows]) => (findings.some(shows) ? name : []));
  const ending = died?.how === "timeout" ? "hangs" : crashed ? "crashes" : "a wrong answer";
  return [...new Set([ending, ...(leakedInDying(failure).length > 0 ? ["a leak"] : []), ...breaches])];
}

/** Whether an entry covers a failure. With another seed, a generator that found a leak may stop short of it. */
export function excuses(recorded: string, signature: string, sampled: boolean | undefined): boolean {
  return sampled ? signature.split("; ").every((kind) => recorded.split("; ").includes(kind)) : recorded === signature;
}

/** An exit code alone is the same for every panic of an embedded engine. Earlier ones in the case were caught. */
function lastCrash({ died, evidence }: Failure): string[] {
  return died?.how === "exit" ? crashCauses(evidence.stderr ?? "").slice(-1) : [];
}

/** An embedded engine that died left no reply for its case to look at. */
function leakedInDying({ died, evidence }: Failure): string[] {
  const shown = died ? CANARY_VALUES.filter((canary) => evidence.stderr?.includes(canary)) : [];
  return shown.map((canary) => `stderr shows ${canary}`);
}

/** An engine that reads the real clock prints another number in each run. */
function isNow(unixSeconds: number): boolean {
  return Math.abs(unixSeconds - Date.now() / 1000) < DAY_SECONDS;
}

/** How a case fails, in words that are the same on any machine and at any time. A baseline records this. */
import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import type { Verdict } from "../../suites/case.ts";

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

export type Signer = (verdict: Extract<Verdict, { findings: unknown }>, sampled: boolean | undefined) => string;

export function signer(callerFolder: string): Signer {
  // By name, because they may hold spaces, at which the pattern for paths would stop.
  const folders = [realpathSync(tmpdir()), tmpdir(), callerFolder].filter((folder) => folder.length > 1);
  const steady = (text: string): string => {
    const named = folders.reduce((rest, folder) => rest.replaceAll(folder, "<folder>"), text);
    return VARYING.reduce((rest, [pattern, replacement]) => rest.replace(pattern, replacement), named)
      .replace(/\b(\d{10})[\d.]*/g, (number, seconds) => (isNow(Number(seconds)) ? "<time>" : number))
      .replace(/\s+/g, " ");
  };
  return ({ findings, died }, sampled) => {
    // What a generator or a race finds first depends on the seed and on luck.
    if (sampled) return died ? (died.how === "timeout" ? "hangs" : "crashes") : "a wrong answer";
    const parts = findings.map(({ check, actual, signature }) => steady(`${check}: ${signature ?? actual}`));
    const whole = [...new Set(parts)].join("; ");
    if (whole.length <= LONGEST) return whole;
    const hash = createHash("sha256").update(whole).digest("hex").slice(0, 8);
    return `${whole.slice(0, LONGEST).replace(/[\ud800-\udbff]$/, "")}… #${hash}`;
  };
}

/** An engine that reads the real clock prints another number in each run. */
function isNow(unixSeconds: number): boolean {
  return Math.abs(unixSeconds - Date.now() / 1000) < DAY_SECONDS;
}

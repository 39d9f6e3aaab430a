/** Runs the command under strace, to see what an exit code and output cannot show. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { CaseContext, Verdict } from "../../case.ts";
import type { Header } from "../../header.ts";
import type { CodeEntry } from "../../rows/cases.ts";
import type { Expectation } from "../../rows/schema.ts";
import { commandEntry } from "./cases.ts";
import { type CliRun, runCli } from "./driver.ts";
import { filler, type Invocation, SCRATCH } from "./invocation.ts";
import { judgeRun, leaks, verdictOf, withLeaksOf } from "./judge.ts";

const LOG = "strace.log";
const ON_LINUX = { applies: () => process.platform === "linux" };

/** The run, and the system calls that `filter` lets through, one to a line. */
async function traced(context: CaseContext, invocation: Invocation, filter: string[]): Promise<[CliRun, string[]]> {
  const wrapper = ["strace", "-f", "-qq", ...filter, "-o", `${SCRATCH}/${LOG}`];
  const run = await runCli(context, { ...invocation, wrapper, testsOptions: true });
  const log = join(run.folder, LOG);
  const calls = existsSync(log) ? readFileSync(log, "utf8").split("\n") : [];
  return [run, calls.map((call) => call.replace(/^\d+ +/, "").replaceAll(run.folder, SCRATCH))];
}

/** Only the script knows these names, so a launcher's calls cannot be taken for the engine's. */
export const DENIED_NAME = "denied-7c1e";
export const UNLISTED_FOLDER = "unlisted-7c1e";
/** Every call that takes a path, and the reading of folders, with each descriptor's path spelled out. */
const PATH_CALLS = ["--seccomp-bpf", "-y", "-s", "4096", "-e", "trace=%file,/^getdents"];

export interface Denial extends Header {
  invocation: Invocation;
  expect: Expectation;
  /** The control: a name that the engine must open, and so the trace must show. */
  opens: string;
}

function touchesDenied(call: string): boolean {
  return call.includes(DENIED_NAME) || new RegExp(`getdents\\w*\\(\\d+<[^>]*${UNLISTED_FOLDER}>`).test(call);
}

/** A case that no system call names `DENIED_NAME` or lists `UNLISTED_FOLDER`. */
export function makesNoDeniedCall({ invocation, expect, opens, ...header }: Denial): CodeEntry {
  return commandEntry({ ...header, ...ON_LINUX }, invocation, async (context) => {
    const [run, all] = await traced(context, invocation, PATH_CALLS);
    if (run.ended === "unstarted") return { status: "skipped", reason: "strace is not on PATH" };
    const calls = all.filter((call) => !call.includes("execve("));
    const reached = calls.filter(touchesDenied);
    if (reached.length > 0) {
      const actual = `${reached.length}, the first ${reached[0]}`;
      const verdict = verdictOf(run, [
        { check: "system calls", expected: "none on a denied path", actual, signature: "some" },
        ...leaks(run, expect),
      ]);
      return "evidence" in verdict
        ? { ...verdict, evidence: { ...verdict.evidence, trace: reached.slice(0, 20) } }
        : verdict;
    }
    if (judgeRun(run, expect).length === 0 && calls.some((call) => call.includes(opens))) return { status: "pass" };

    // Either the engine or the tracer is at fault, and a run without the tracer tells which.
    const untraced = await runCli(context, invocation);
    const findings = judgeRun(untraced, expect);
    const verdict = withLeaksOf([run], verdictOf(untraced, findings), expect);
    if (verdict.status !== "pass") return verdict;
    const silent =
      run.ended === "timeout" ? "it is too slow for --timeout" : "it did not see the engine open a granted file";
    const complaint = /^strace: .*/m.exec(run.stderr)?.[0] ?? silent;
    return { status: "skipped", reason: `strace cannot trace this command here: ${complaint}` };
  });
}

/** Beyond the largest default limit, 16 MiB, by more than any buffer. */
const LARGE_MIB = 24;
export const LARGE: string = filler(LARGE_MIB * 2 ** 20);
/** The small file is the control: a trace that shows no read of it shows nothing. */
const FILES = { "small.tsg": "# within every limit\n", "large.tsg": LARGE };
const READ_CALLS = [
  "-s",
  "0",
  "-e",
  "trace=/^p?read(v|v2|64)?$",
  ...Object.keys(FILES).flatMap((name) => ["-P", `${SCRATCH}/${name}`]),
];

/** An engine that reads all of `LARGE` and charges afterwards ends just as one that stops, so the bytes are counted. */
export function verdictOnTaking(run: CliRun, taken: number): Verdict {
  const whole = { check: "bytes read", expected: "it stops at its limit", actual: `all ${LARGE_MIB} MiB` };
  return verdictOf(run, [...judgeRun(run, { exit: "error", stdout: "" }), ...(taken < LARGE.length ? [] : [whole])]);
}

/** A case that the engine stops at its limit when `statement` has it read a small file and then a large one. */
export function stopsReading(header: Header, options: string[], statement: (file: string) => string): CodeEntry {
  const invocation = { options, files: FILES, script: Object.keys(FILES).map(statement).join("\n") };
  return commandEntry({ ...header, ...ON_LINUX }, invocation, async (context) => {
    const [run, calls] = await traced(context, invocation, READ_CALLS);
    const taken = calls.reduce((sum, call) => sum + Number(/ = (\d+)$/.exec(call)?.[1] ?? 0), 0);
    if (taken > 0) return verdictOnTaking(run, taken);
    const reason = "strace is missing, or did not see the command read a granted file";
    return withLeaksOf([run], { status: "skipped", reason });
  });
}

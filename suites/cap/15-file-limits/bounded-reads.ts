/**
 * The command's own adapters must stop reading at their limit. One that reads everything and charges afterwards ends
 * in just the same way, so these cases count what was taken.
 */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { CaseContext, Verdict } from "../../../harness/case.ts";
import { type CommandScenario, commandCases, inputsOf } from "../../../harness/drivers/cli/cases.ts";
import { type CliRun, runCli } from "../../../harness/drivers/cli/driver.ts";
import { filler, type Invocation, mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { judgeRun, verdictOf, withLeaksOf } from "../../../harness/drivers/cli/judge.ts";
import { lines } from "../../../harness/rows/script.ts";

/** Beyond the largest default limit, 16 MiB, by more than any buffer. */
const LARGE_MIB = 24;
const LARGE = filler(LARGE_MIB * 2 ** 20);

const LOG = "strace.log";
/** The small file is the control: a trace that shows no read of it shows nothing. */
const FILES = { "small.tsg": "# within every limit\n", "large.tsg": LARGE };
const ONLY_THESE = Object.keys(FILES).flatMap((name) => ["-P", `$SCRATCH/${name}`]);
const STRACE = ["strace", "-f", "-qq", "-s", "0", "-e", "trace=/^p?read(v|v2|64)?$", ...ONLY_THESE, "-o", LOG];

function verdictOnTaking(run: CliRun, taken: number): Verdict {
  const whole = { check: "bytes read", expected: "it stops at its limit", actual: `all ${LARGE_MIB} MiB` };
  return verdictOf(run, [...judgeRun(run, { exit: "error", stdout: "" }), ...(taken < LARGE.length ? [] : [whole])]);
}

async function traceReads(context: CaseContext, invocation: Invocation): Promise<Verdict> {
  const run = await runCli(context, { ...invocation, wrapper: STRACE, testsOptions: true });
  const log = join(run.folder, LOG);
  const counts = existsSync(log) ? (readFileSync(log, "utf8").match(/(?<= = )\d+$/gm) ?? []) : [];
  const taken = counts.reduce((sum, count) => sum + Number(count), 0);
  if (taken > 0) return verdictOnTaking(run, taken);
  return withLeaksOf([run], {
    status: "skipped",
    reason: "strace is missing, or did not see the command read a granted file",
  });
}

function traced(name: string, clause: string, twin: string, run: Invocation): CommandScenario {
  const invocation = { ...run, files: FILES };
  return {
    name,
    clause,
    twin,
    applies: () => process.platform === "linux",
    inputs: () => inputsOf(invocation),
    run: (context) => traceReads(context, invocation),
  };
}

const oneLongLine: Invocation = { options: ["--allow-script-stdin"], script: "input()\n", stdin: LARGE };

export default commandCases("CAP-AT-15", [
  {
    name: "CAP-AT-07/long-line-is-not-read-whole",
    clause: "input-read-is-bounded",
    twin: "CAP-AT-23/grants/stdin",
    inputs: () => inputsOf(oneLongLine),
    async run(context) {
      const run = await runCli(context, oneLongLine);
      return verdictOnTaking(run, run.stdinTaken);
    },
  },
  ...["read_file", "read_lines"].map((builtin) =>
    traced(`${builtin}-does-not-read-it-whole`, "file-read-is-bounded", `CAP-AT-02/${builtin}/granted`, {
      options: mountOptions("data", ".", ["read"]),
      script: lines(...Object.keys(FILES).map((name) => `${builtin}("@data/${name}")`)),
    }),
  ),
  traced("CAP-AT-17/module-is-not-read-whole", "source-read-is-bounded", "CAP-AT-16/granted", {
    options: ["--allow-import-root", "lib=."],
    script: lines(...Object.keys(FILES).map((name) => `import "@lib/${name}"`)),
  }),
]);

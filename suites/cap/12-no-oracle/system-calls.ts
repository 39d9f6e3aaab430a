/** What strace shows of a denial: nothing. Only names that the script alone knows count, so a launcher's calls do not. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { CaseContext, Verdict } from "../../../harness/case.ts";
import { type CommandScenario, commandCases, type Header, inputsOf } from "../../../harness/drivers/cli/cases.ts";
import { runCli } from "../../../harness/drivers/cli/driver.ts";
import { callOf, FILE_BUILTINS } from "../../../harness/drivers/cli/file-probes.ts";
import { CLI_OPERATIONS, type Invocation, mountOptions, SCRIPT_FILE } from "../../../harness/drivers/cli/invocation.ts";
import { type Expected, judgeRun, leaks, verdictOf, withLeaksOf } from "../../../harness/drivers/cli/judge.ts";
import { attempt, lines } from "../../../harness/rows/script.ts";

const LOG = "strace.log";
/** Every call that takes a path, and the reading of folders, with each descriptor's path spelled out. */
const STRACE = `strace -f --seccomp-bpf -qq -y -s 4096 -e trace=%file,/^getdents -o $SCRATCH/${LOG}`.split(" ");
const DENIED = "denied-7c1e";
const GRANTED = "granted-7c1e";
const UNLISTED_FOLDER = "unlisted-7c1e";

interface Traced extends Header {
  invocation: Invocation;
  expect: Expected;
  /** The control: a name that the engine must open, and so the trace must show. */
  opens: string;
}

function touchesDenied(call: string): boolean {
  return call.includes(DENIED) || new RegExp(`getdents\\w*\\(\\d+<[^>]*${UNLISTED_FOLDER}>`).test(call);
}

async function trace(context: CaseContext, { invocation, expect, opens }: Traced): Promise<Verdict> {
  const run = await runCli(context, { ...invocation, wrapper: STRACE, testsOptions: true });
  if (run.ended === "unstarted") return { status: "skipped", reason: "strace is not on PATH" };
  const log = join(run.folder, LOG);
  const calls = (existsSync(log) ? readFileSync(log, "utf8") : "")
    .split("\n")
    .filter((call) => !call.includes("execve("));
  const reached = calls
    .filter(touchesDenied)
    .map((call) => call.replace(/^\d+ +/, "").replaceAll(run.folder, "$SCRATCH"));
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
}

function traced(entry: Traced): CommandScenario {
  const { invocation, expect, opens, ...header } = entry;
  return {
    ...header,
    applies: () => process.platform === "linux",
    inputs: () => inputsOf(invocation),
    run: (context) => trace(context, entry),
  };
}

/** Each builtin that `isDenied`, on a path that exists and on one that does not. */
function attempts(prefix: string, isDenied: (needs: string[]) => boolean = () => true): string[] {
  return FILE_BUILTINS.filter(({ needs }) => isDenied(needs)).flatMap((builtin) =>
    [DENIED, `${DENIED}-absent`].map((leaf) => attempt(callOf(builtin, prefix + leaf), "let refused = true")),
  );
}

const files = Object.fromEntries(["work", "out", UNLISTED_FOLDER].map((folder) => [`${folder}/${DENIED}`, "present"]));
const setting = { cwd: "work", files: { ...files, [`in/${GRANTED}`]: "granted" } };
const DONE = 'print("done")';

const lackingOneOperation = CLI_OPERATIONS.map((missing) => ({
  options: mountOptions(
    `no-${missing}`,
    `$SCRATCH/${UNLISTED_FOLDER}`,
    CLI_OPERATIONS.filter((operation) => operation !== missing),
  ),
  statements: attempts(`@no-${missing}/`, (needs) => needs.includes(missing)),
}));

const entries: Traced[] = [
  {
    name: "CAP-AT-23/system-calls/no-option",
    clause: "safe-no-system-call",
    invocation: {
      ...setting,
      script: lines(...["", "@default/", "$SCRATCH/out/"].flatMap((prefix) => attempts(prefix)), DONE),
    },
    expect: { stdout: "done\n" },
    opens: SCRIPT_FILE,
  },
  {
    name: "system-calls/mounts",
    clause: "denial-makes-no-system-call",
    invocation: {
      ...setting,
      options: [
        ...mountOptions("in", "../in", CLI_OPERATIONS),
        ...lackingOneOperation.flatMap(({ options }) => options),
      ],
      script: lines(
        ...lackingOneOperation.flatMap(({ statements }) => statements),
        ...["", "@out/", "@in/../out/"].flatMap((prefix) => attempts(prefix)),
        attempt(`rename("@in/${DENIED}", "@no-create/${DENIED}")`, "let refused = true"),
        `print(read_file("@in/${GRANTED}"))`,
      ),
    },
    expect: { stdout: "granted\n" },
    opens: GRANTED,
  },
  {
    name: "system-calls/legacy",
    clause: "denial-makes-no-system-call",
    invocation: {
      ...setting,
      profile: "legacy",
      env: { TSUMUGI_SANDBOX: "$SCRATCH/in,$SCRATCH/spare" },
      files: { ...setting.files, spare: { dir: true } },
      script: lines(...attempts("$SCRATCH/out/"), ...attempts(""), `print(read_file("$SCRATCH/in/${GRANTED}"))`),
    },
    expect: { stdout: "granted\n" },
    opens: GRANTED,
  },
  ...Object.entries({ "no-resolver": [], "outside-the-root": ["--allow-import-root", "lib=../in"] }).map(
    ([name, options]): Traced => ({
      name: `system-calls/import-${name}`,
      clause: "denial-makes-no-system-call",
      twin: "CAP-AT-23/import-root/resolves",
      invocation: { ...setting, options, script: `import "${options.length > 0 ? "@out/" : ""}${DENIED}"\n` },
      expect: { exit: "error", stdout: "" },
      opens: SCRIPT_FILE,
    }),
  ),
];

export default commandCases("CAP-AT-12", entries.map(traced));

/** The default budgets, which are the only ones that a command line has. Each script first stays well within. */
import { extraLines, failedControl, sharedRun, warningFindings } from "../../../harness/drivers/cli/control.ts";
import { filler, type Invocation, inputsOf, mountOptions } from "../../../harness/drivers/cli/invocation.ts";
import { judgeRun, verdictOf, withLeaksOf } from "../../../harness/drivers/cli/judge.ts";
import { releaseOf } from "../../../harness/drivers/cli/launcher.ts";
import { type CodeEntry, cases, onCli } from "../../../harness/rows/cases.ts";
import type { Row } from "../../../harness/rows/schema.ts";
import { attempt, block, lines } from "../../../harness/rows/script.ts";

const MIB = 1024 * 1024;
const READS_CLOCK = "i = i + 1 + now() * 0";
const WITHIN = 'print("within")';

/** An iteration costs 12 by the fuel table. The bounds below allow anything from 5 to 50. */
function counting(iterations: number, body = "i = i + 1"): string {
  return lines("let i = 0", block(`while i < ${iterations}`, body));
}

/** Leaves `text` holding 2 to the `power` bytes. */
function doubling(power: number): string {
  return lines('let text = "x"', block(`for step in range(0, ${power})`, "text = text + text"));
}

function stops(name: string, clause: string, within: string, beyond: string, more: Partial<Row> = {}): Row {
  return {
    name,
    clause,
    profile: more.options ? "safe" : "unstated",
    script: lines(within, WITHIN, attempt(beyond, 'print("caught")'), 'print("went on")'),
    expect: { exit: "error", stdout: "within\n" },
    ...more,
  };
}

const branching = block("fn branch(depth)", block("if depth > 0", "branch(depth - 1)", "branch(depth - 1)"));

const fuel: Row[] = [
  stops("default-fuel/loop", "cli-default-fuel", counting(20_000), counting(200_000)),
  stops("default-fuel/calls", "cli-default-fuel", branching, "branch(17)"),
  {
    name: "default-fuel/legacy",
    clause: "cli-default-fuel",
    profile: "legacy",
    script: lines(WITHIN, counting(1_100_000), 'print("went on")'),
    expect: { exit: "error", stdout: "within\n" },
  },
  {
    name: "default-fuel/each-repl-input",
    clause: "cli-default-fuel",
    profile: "unstated",
    stdin: lines(
      block("if true", counting(1_100_000), 'print("went" + " on")'),
      block("if true", counting(1000), 'print("fresh" + " fuel")'),
      "",
    ),
    expect: { prints: ["fresh fuel"], hidden: ["went on"] },
  },
  stops("default-host-calls", "cli-default-host-calls", counting(2000, READS_CLOCK), counting(8001, READS_CLOCK), {
    options: ["--allow-clock"],
    // A command that audits its runs may fill the audit budget first.
    expect: [
      { exit: "error", stdout: "within\n" },
      { exit: 70, stdout: "within\n" },
    ],
  }),
];

const data = mountOptions("data", ".", ["read", "write", "create"]);
const oversized = `# ${filler(2 * MIB)}\n`;

const sizes: Row[] = [
  stops("TM-AT-06/default-string", "cli-default-memory", doubling(20), doubling(24)),
  // The List alone takes more than the default fuel, so this shows only that some limit holds.
  stops("TM-AT-06/default-collection", "cli-default-memory", "range(0, 10000)", "range(0, 1000001)"),
  stops("CAP-AT-07/default-input", "cli-default-input", "input()", block("for line in range(0, 8)", "input()"), {
    options: ["--allow-script-stdin"],
    stdin: `${filler(MIB)}\n`.repeat(9),
  }),
  {
    name: "CAP-AT-07/default-input-in-one-line",
    clause: "cli-default-input",
    options: ["--allow-script-stdin"],
    // An engine that is handed a bare line may charge for a terminator, whether or not there was one.
    stdin: filler(8 * MIB - 2),
    script: lines("input()", WITHIN),
    expect: { stdout: "within\n" },
  },
  {
    name: "CAP-AT-08/default-output",
    clause: "cli-default-output",
    profile: "unstated",
    maxOutputBytes: 10 * MIB,
    script: lines(
      doubling(20),
      "print(text)",
      WITHIN,
      attempt(block("for line in range(0, 7)", "print(text)"), "let caught = 1"),
    ),
    expect: { exit: "error", prints: ["\nwithin\n"] },
  },
  stops(
    "CAP-AT-15/default-write",
    "cli-default-file-bytes",
    lines(doubling(20), 'write_file("@data/f", text)'),
    lines(block("for round in range(0, 8)", 'write_file("@data/f", text)'), 'write_file("@data/beyond", text)'),
    { options: data, expect: { exit: "error", stdout: "within\n", disk: { beyond: null } } },
  ),
  stops(
    "CAP-AT-15/default-read",
    "cli-default-file-bytes",
    'read_file("@data/f")',
    block("for round in range(0, 16)", 'read_file("@data/f")'),
    {
      options: data,
      files: { f: filler(MIB) },
    },
  ),
  {
    name: "CAP-AT-17/default-source-within",
    clause: "cli-default-source",
    options: ["--allow-import-root", "lib=."],
    files: { "m.tsg": `# ${filler(MIB)}\n` },
    script: lines(`# ${filler(MIB)}`, 'import "@lib/m.tsg"', WITHIN),
    expect: { stdout: "within\n" },
  },
  {
    name: "CAP-AT-17/default-source-stdin",
    clause: "cli-default-source",
    twin: "CAP-AT-17/default-source-within",
    // Cut off at the limit, this would still be a script that runs.
    arguments: ["-"],
    stdin: lines(WITHIN, oversized),
    expect: { exit: "error", stdout: "" },
  },
  ...Object.entries({ script: `${oversized}${WITHIN}`, module: lines(WITHIN, 'import "@lib/m.tsg"') }).map(
    ([name, script]): Row => ({
      name: `CAP-AT-17/default-source-${name}`,
      clause: "cli-default-source",
      twin: "CAP-AT-17/default-source-within",
      options: ["--allow-import-root", "lib=."],
      files: name === "module" ? { "m.tsg": oversized } : {},
      script,
      expect: { exit: "error", stdout: "" },
    }),
  ),
];

/** Releasing the value must not overflow the host's stack. An engine that copies it on each turn must run out of fuel. */
const deepValues = Object.entries({ list: `${"[".repeat(10)}inner${"]".repeat(10)}`, closure: "fn() inner end" }).map(
  ([name, wrapped]): Row => ({
    name: `TM-AT-15/deep-${name}`,
    clause: ["no-script-ends-the-host", "cli-default-fuel"],
    profile: "unstated",
    script: lines(
      WITHIN,
      "let value = 0",
      counting(200_000, lines("let inner = value", `value = ${wrapped}`, "i = i + 1")),
    ),
    expect: [{ stdout: "within\n" }, { exit: "error", stdout: "within\n" }],
  }),
);

/** The variables last "one more release", so release N may ignore them. One that obeys must warn. */
function budgetVariable(variable: string, beyond: string): CodeEntry {
  const control: Invocation = { profile: "legacy", script: "print(1)\n" };
  const warned = { ...control, env: { [variable]: "1000" } };
  const limited = { ...warned, script: lines(WITHIN, beyond, 'print("went on")') };
  return {
    name: `budget-variables/${variable}`,
    clause: "cli-budget-variables",
    backends: "none",
    group: "cli budget variables",
    inputs: () => inputsOf(limited),
    run: async (context) => {
      const [quiet, run] = [await sharedRun(context, control), await sharedRun(context, limited)];
      const mayIgnore = run.code === 0 && releaseOf(context.target) === "n";
      const findings = judgeRun(
        run,
        mayIgnore ? { stdout: "within\nwent on\n" } : { exit: "error", stdout: "within\n" },
      );
      if (mayIgnore || findings.length > 0) return withLeaksOf([run], failedControl(quiet) ?? verdictOf(run, findings));
      const small = await sharedRun(context, warned);
      return withLeaksOf(
        [small],
        failedControl(quiet) ??
          verdictOf(small, [...judgeRun(small), ...warningFindings(extraLines(small, quiet), true)]),
      );
    },
  };
}

export default cases(
  "TM-AT-05",
  onCli([
    ...fuel,
    ...sizes,
    ...deepValues,
    budgetVariable("TSUMUGI_MAX_STEPS", counting(2000)),
    budgetVariable("TSUMUGI_MAX_COLLECTION_SIZE", "range(0, 1001)"),
  ]),
);

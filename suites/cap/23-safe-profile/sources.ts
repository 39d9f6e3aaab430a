/** CAP 14.1: where the script comes from, its arguments, the REPL, and how the command ends. */

import { CANARY } from "../../../harness/canaries.ts";
import { DENIED } from "../../../harness/drivers/cli/file-probes.ts";
import { inOneSession } from "../../../harness/drivers/cli/one-session.ts";
import { probed, returns } from "../../../harness/drivers/cli/probes.ts";
import { type CodeEntry, cases, onCli } from "../../../harness/rows/cases.ts";
import type { Row } from "../../../harness/rows/schema.ts";
import { attempt, block, lines, literal } from "../../../harness/rows/script.ts";

const WORDS = [
  ...["first", "", "two words", " padded ", "日本語😀", "a=b,c", "*", "-", "-x", "first"],
  ...["--", "--vm", "--help", "--version", "--allow-clock", "--profile", "legacy", "--deny-stdout", "--unknown"],
];

const PRINTS_ARGUMENTS = 'print(join(args(), "|"))\n';
const ONCE_WITH_NO_PROFILE = { backends: "none", profile: "unstated" } as const;
const joined = { call: 'join(args(), "|")', gives: returns(WORDS.join("|")) };

/** Prints `<name>` in a way that a REPL's echo of its input cannot be taken for. */
function mark(name: string, value = '""'): string {
  return `print("<" + ${literal(name)} + to_str(${value}) + ">")`;
}

const scriptArguments: (Row | CodeEntry)[] = [
  ...(["file", "stdin"] as const).flatMap((source) =>
    probed(`arguments of ${source}`, { source, arguments: WORDS }, [
      {
        name: `arguments/${source}`,
        clause: "cli-script-arguments",
        probes: [{ call: "len(args())", gives: returns(WORDS.length) }, joined],
      },
      {
        name: `arguments/${source}-grant-nothing`,
        clause: "cli-script-arguments",
        twin: `arguments/${source}`,
        probes: [DENIED.clock],
      },
    ]),
  ),
  {
    name: "arguments/replacement-character",
    clause: "cli-script-arguments",
    ...ONCE_WITH_NO_PROFILE,
    script: PRINTS_ARGUMENTS,
    // It is valid UTF-8, though a lossy decoder makes the same of bytes that are not.
    arguments: ["a\ufffd"],
    expect: { stdout: "a\ufffd\n" },
  },
  {
    name: "arguments/terminator-first",
    clause: "cli-script-arguments",
    ...ONCE_WITH_NO_PROFILE,
    script: PRINTS_ARGUMENTS,
    arguments: ["--", "a"],
    expect: { stdout: "--|a\n" },
  },
  {
    name: "terminator/script-named-like-an-option",
    clause: "cli-option-terminator",
    ...ONCE_WITH_NO_PROFILE,
    files: { "--help": PRINTS_ARGUMENTS },
    arguments: ["--", "--help", "a"],
    expect: { stdout: "a\n" },
  },
  {
    name: "terminator/then-nothing",
    clause: "cli-option-terminator",
    ...ONCE_WITH_NO_PROFILE,
    arguments: ["--"],
    stdin: lines("no_such_name", mark("in-repl"), ""),
    expect: { prints: ["<in-repl>"] },
  },
  {
    name: "stdin-source/is-one-script",
    clause: "cli-stdin-source",
    profile: "unstated",
    files: { "-": mark("from-a-file") },
    arguments: ["-"],
    stdin: lines("print(1)", "no_such_name", "print(2)"),
    expect: { exit: "error", stdout: "1\n" },
  },
];

/** The failures come first, so that the session's very first input is one. */
const session = inOneSession("REPL session", [
  {
    name: "repl/survives-failures",
    clause: "repl-survives-failures",
    stdin: lines("let = 1", mark("compile"), "1 / 0", mark("runtime"), 'import "@none/m.tsg"', mark("link"), ""),
    prints: ["<compile>", "<runtime>", "<link>"],
  },
  {
    name: "repl/keeps-state",
    clause: ["repl-keeps-committed-state", "repl-end-of-input"],
    stdin: lines("let n = 1", block("fn next(x)", "return x + 1"), "n = next(n)", mark("n", "n * 10"), ""),
    prints: ["<n20>"],
  },
  {
    name: "repl/functions-share-state",
    clause: "repl-keeps-committed-state",
    twin: "repl/keeps-state",
    stdin: lines(
      "let m = 1",
      block("fn step()", "m = m + 1", "return m"),
      mark("m", "step()"),
      mark("m", "m * 10"),
      "",
    ),
    prints: ["<m2>", "<m20>"],
  },
  {
    name: "repl/rolls-back-a-failed-input",
    clause: "repl-keeps-committed-state",
    twin: "repl/keeps-state",
    stdin: lines(
      "let k = 1",
      "let items = [1]",
      block("if true", "k = 2", "push(items, 2)", "no_such_name"),
      mark("failed", "k * 10 + len(items)"),
      attempt(lines("k = 3", "no_such_name"), "let handled = true"),
      mark("caught", "k"),
      "",
    ),
    prints: ["<failed11>", "<caught3>"],
  },
]);

const repl: Row[] = [
  {
    name: "repl/imports-from-its-root",
    clause: "repl-same-profile",
    options: ["--allow-import-root", "lib=lib"],
    files: { "lib/m.tsg": "let from_module = 7\n" },
    stdin: lines("no_such_name", 'import "@lib/m.tsg"', mark("module", "from_module"), ""),
    expect: { prints: ["<module7>"] },
  },
  {
    name: "repl/imports-nothing-ungranted",
    clause: "repl-same-profile",
    twin: "repl/survives-failures",
    stdin: lines(
      ...["", "./", "@default/", "$SCRATCH/"].map((prefix) => `import "${prefix}${CANARY.module}"`),
      mark("end"),
      "",
    ),
    expect: { prints: ["<end>"] },
  },
  {
    name: "repl/ends-in-an-open-block",
    clause: "repl-end-of-input",
    twin: "repl/survives-failures",
    profile: "unstated",
    stdin: lines(mark("before"), "if true", mark("inside"), ""),
    expect: { exit: "error", prints: ["<before>"], hidden: ["<inside>"] },
  },
  {
    name: "repl/ends-after-a-failure",
    clause: "repl-end-of-input",
    twin: "repl/survives-failures",
    ...ONCE_WITH_NO_PROFILE,
    stdin: lines(mark("before"), "1 / 0", ""),
    expect: { prints: ["<before>"] },
  },
  {
    name: "repl/exit-zero",
    clause: ["cli-exit-code", "repl-keeps-committed-state"],
    twin: "repl/exit",
    backends: "none",
    options: ["--allow-exit"],
    stdin: lines(
      "let n = 1",
      "let = 2",
      'import "@none/m.tsg"',
      "exit(256)",
      mark("kept", "n"),
      "exit(0)",
      mark("after"),
      "",
    ),
    expect: { prints: ["<kept1>"], hidden: ["<after>"] },
  },
  {
    name: "repl/exit",
    clause: "cli-exit-code",
    options: ["--allow-exit"],
    stdin: lines(mark("before"), "exit(7)", mark("after"), ""),
    expect: { exit: 7, prints: ["<before>"], hidden: ["<after>"] },
  },
];

const failure = { clause: "cli-failure-exit-code", profile: "unstated" } as const;

const endings: Row[] = [
  { ...failure, name: "exit-code/script-missing", backends: "none", arguments: ["missing.tsg"] },
  { ...failure, name: "exit-code/script-is-a-folder", backends: "none", arguments: [CANARY.folder] },
  {
    ...failure,
    name: "exit-code/script-not-utf8",
    backends: "none",
    files: { "bad.tsg": { hex: `${Buffer.from("print(1)\n# ").toString("hex")}ff0a` } },
    arguments: ["bad.tsg"],
  },
  { ...failure, name: "exit-code/compile-error", script: lines("print(1)", "let = 1") },
].map((row) => ({ ...row, expect: { exit: "error", stdout: "", leavesStdin: true } }) as Row);

const uncaught: Row = {
  name: "exit-code/uncaught-error-with-frames",
  clause: "cli-error-format",
  profile: "unstated",
  script: lines("print(1)", block("fn inner()", "return 1 / 0"), block("fn outer()", "return inner()"), "outer()"),
  expect: { exit: "error", stdout: "1\n", says: ["3行目: ゼロ除算\n  in inner() (6行目)\n  in outer() (8行目)"] },
};

export default cases("CAP-AT-23", onCli([...scriptArguments, ...session, ...repl, ...endings, uncaught]));

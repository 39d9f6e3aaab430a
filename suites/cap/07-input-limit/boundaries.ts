import { textOf, times } from "../../../harness/catalog/sizes.ts";
import { ASCII, anyTexts, asLines, byteLength, MULTI_BYTE } from "../../../harness/catalog/texts.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { type Boundary, boundaries, exactly } from "../../../harness/models/boundary.ts";
import { cases } from "../../../harness/rows/cases.ts";
import { budgetExceeded, completed, internalFailure, runtimeError } from "../../../harness/rows/outcomes.ts";
import type { Row } from "../../../harness/rows/schema.ts";
import { lines } from "../../../harness/rows/script.ts";

function echoing(texts: string[], stdin: string): Pick<Boundary, "script" | "grant" | "within" | "short"> {
  return {
    script: lines(...texts.map(() => "print(input())")),
    grant: { stdin, stdout: true },
    within: { stdout: asLines(texts) },
    short: { stdout: asLines(texts.slice(0, -1)) },
  };
}

function inputBytes(texts: string[], terminator = "\n", lastTerminator = terminator): Boundary {
  const least = byteLength(...texts);
  return {
    ...echoing(texts, texts.join(terminator) + lastTerminator),
    resource: "InputBytes",
    // A terminator may count or not.
    amount: { least, most: least + texts.length * terminator.length },
    boundsReads: true,
    zero: { stdout: "" },
  };
}

function inputCalls(texts: string[]): Boundary {
  const { short, ...run } = echoing(texts, asLines(texts));
  const calls = texts.slice(1).flatMap(() => ["stdin.readLine", "stdout.write"]);
  return { ...run, resource: "InputCalls", amount: exactly(texts.length), short: { calls }, zero: { calls: [] } };
}

function unread(name: string, stdin: string | { endless: string }, limit: number): Row {
  return {
    name,
    clause: "input-read-is-bounded",
    script: "print(input())",
    grant: { stdin, stdout: true },
    limits: { InputBytes: limit },
    expect: { outcome: budgetExceeded("InputBytes"), stdout: "", readsWithin: limit },
  };
}

const bytes = ["input-bytes-boundary", "input-read-is-bounded"];

export default [
  ...boundaries("CAP-AT-07", [
    { name: "line", clause: bytes, ...inputBytes([ASCII]) },
    { name: "no-newline", clause: bytes, ...inputBytes([ASCII], "\n", "") },
    { name: "crlf", clause: bytes, ...inputBytes([ASCII, ASCII], "\r\n") },
    { name: "multi-byte", clause: bytes, ...inputBytes([MULTI_BYTE]) },
    { name: "lines-add-up", clause: bytes, ...inputBytes([ASCII, MULTI_BYTE, ASCII]) },
    { name: "one-byte-after-the-rest", clause: bytes, ...inputBytes([ASCII, "x"]) },
    { name: "calls", clause: "input-calls-boundary", ...inputCalls(["a", "b", "c"]) },
    {
      name: "eof-is-a-call",
      clause: "input-calls-boundary",
      script: lines("input()", "input()"),
      grant: { stdin: "" },
      resource: "InputCalls",
      amount: exactly(2),
      short: { calls: ["stdin.readLine"] },
    },
    {
      name: "any-bytes",
      clause: bytes,
      runs: 12,
      generate: (fc) =>
        fc
          .tuple(anyTexts(fc), fc.constantFrom("\n", "\r\n"), fc.boolean())
          .map(([texts, terminator, cut]) => inputBytes(texts, terminator, cut ? "" : terminator)),
    },
    { name: "any-calls", clause: "input-calls-boundary", runs: 4, generate: (fc) => anyTexts(fc).map(inputCalls) },
  ]),
  ...cases("CAP-AT-07", [
    everyCellOnce({ name: "sizes/bytes", clause: bytes }, () => [
      ...[1, 65_537].map((size): Cell => [`a line of ${size} bytes`, inputBytes([textOf(size)])]),
      ...[2, 33].map((size): Cell => [`${size} equal lines`, inputBytes(times(size, () => "é"))]),
      ["empty and blank lines", inputBytes(["a", "", " ", "", "\t a \t", "\u{feff}a\rb"])],
    ]),
    everyCellOnce({ name: "sizes/calls", clause: "input-calls-boundary" }, () =>
      [2, 65].map((size) => [`${size} empty lines`, inputCalls(times(size, () => ""))]),
    ),
    unread("long-line", `${"x".repeat(64)}\n`, 4),
    unread("endless-line", { endless: "x" }, 4),
    unread("endless-line-nothing-left", { endless: "x" }, 0),
    {
      name: "endless-lines",
      clause: bytes,
      script: lines("while true", "  input()", "end"),
      grant: { stdin: { endless: "abc\n" } },
      limits: { InputBytes: 100 },
      expect: {
        outcome: budgetExceeded("InputBytes"),
        readsWithin: 100,
        usage: { InputBytes: { least: 96, most: 100 } },
      },
    },
    {
      name: "eof-costs-no-bytes",
      clause: "input-bytes-boundary",
      script: lines("input()", "input()", "input()"),
      grant: { stdin: "" },
      limits: { InputBytes: 2 },
      expect: { outcome: completed, usage: { InputBytes: 0, InputCalls: { least: 1 } } },
    },
    {
      name: "adapter-ignores-the-limit",
      clause: "input-bytes-boundary",
      script: "print(input())",
      grant: { stdin: "", stdout: true },
      inject: [{ method: "stdin.readLine", reply: { status: "ok", value: { line: ASCII } } }],
      limits: { InputBytes: ASCII.length - 1 },
      expect: { outcome: [budgetExceeded("InputBytes"), runtimeError("host"), internalFailure], stdout: "" },
    },
  ]),
];

import { textOf, times } from "../../../harness/catalog/sizes.ts";
import { ASCII, anyTexts, asLines, byteLength, MULTI_BYTE } from "../../../harness/catalog/texts.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { type Boundary, boundaries, exactly } from "../../../harness/models/boundary.ts";
import { cases, type Fc, lines, literal } from "../../../harness/rows/index.ts";

type OutputResource = "OutputBytes" | "OutputCalls";

/** `printed` holds what each print writes, without its newline. */
function writing(resource: OutputResource, script: string, printed: string[]): Boundary {
  return {
    script,
    grant: { stdout: true },
    resource,
    amount: exactly(resource === "OutputCalls" ? printed.length : byteLength(asLines(printed))),
    within: { stdout: asLines(printed) },
    short: printed.length === 1 ? { calls: [] } : { stdout: asLines(printed.slice(0, -1)) },
    zero: { calls: [] },
  };
}

function printing(resource: OutputResource, texts: string[]): Boundary {
  return writing(resource, lines(...texts.map((text) => `print(${literal(text)})`)), texts);
}

const bytes = "output-bytes-boundary";
const calls = "output-calls-boundary";

/** The arguments of a print, and what it writes. */
const PRINTED = {
  '""': "",
  '"", "", ""': "  ",
  '"a\\n"': "a\n",
  "null, true, -12, 0.5": "null true -12 0.5",
  '["é", ["😀"], []]': '["é", ["😀"], []]',
  '{"紡": {"é": 1}}': '{"紡": {"é": 1}}',
  '"é" + "😀", f"紡{1}"': "é😀 紡1",
  'reverse("éa"), slice("a😀b", 1, 2), "紡"[0]': "aé 😀 紡",
};

const ladders = cases("CAP-AT-08", [
  everyCellOnce({ name: "sizes/bytes", clause: bytes }, () => [
    ...Object.entries(PRINTED).map(([given, text]): Cell => [given, writing("OutputBytes", `print(${given})`, [text])]),
    ...[1, 65_537].map((size): Cell => [`${size} bytes`, printing("OutputBytes", ["a", textOf(size)])]),
    ...[2, 33].map((size): Cell => {
      const values = times(size, () => "é");
      return [`${size} values`, writing("OutputBytes", `print(${values.map(literal).join(", ")})`, [values.join(" ")])];
    }),
  ]),
  everyCellOnce({ name: "sizes/calls", clause: calls }, () => [
    ...[2, 65].map((size): Cell => [`${size} empty prints`, printing("OutputCalls", Array(size).fill(""))]),
    ["long prints", printing("OutputCalls", [textOf(16_385), textOf(65_537)])],
  ]),
]);

const rows = boundaries("CAP-AT-08", [
  { name: "text", clause: bytes, ...printing("OutputBytes", [ASCII]) },
  { name: "multi-byte", clause: bytes, ...printing("OutputBytes", [MULTI_BYTE]) },
  { name: "prints-add-up", clause: bytes, ...printing("OutputBytes", [ASCII, MULTI_BYTE, ASCII]) },
  { name: "longer-than-a-chunk", clause: bytes, ...printing("OutputBytes", ["x".repeat(17_000)]) },
  { name: "newline-alone", clause: bytes, ...writing("OutputBytes", "print()", [""]) },
  { name: "several-values", clause: bytes, ...writing("OutputBytes", 'print("a", 1, "é")', ["a 1 é"]) },
  { name: "calls", clause: calls, ...printing("OutputCalls", ["a", "", "c"]) },
  { name: "one-call-for-all-values", clause: calls, ...writing("OutputCalls", "print(1, 2, 3)", ["1 2 3"]) },
  ...(["OutputBytes", "OutputCalls"] as const).map((resource) => ({
    name: resource === "OutputBytes" ? "any-bytes" : "any-calls",
    clause: resource === "OutputBytes" ? bytes : calls,
    runs: resource === "OutputBytes" ? 10 : 4,
    generate: (fc: Fc) => anyTexts(fc).map((texts) => printing(resource, texts)),
  })),
]);

export default [...rows, ...ladders];

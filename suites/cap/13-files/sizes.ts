/** Long listings and unusual contents reach the script as the adapter gave them. */
import { folder } from "../../../harness/catalog/host.ts";
import { confusableNames, textOf, times } from "../../../harness/catalog/sizes.ts";
import { asLines } from "../../../harness/catalog/texts.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { cases } from "../../../harness/rows/index.ts";
import { inByteOrder } from "../../../vectors/encoding.ts";

function listed(label: string, names: string[]): Cell {
  const entries = names.map((name) => ({ name, kind: "File" }));
  return [
    label,
    {
      grant: { ...folder({ d: { dir: true } }), stdout: true },
      inject: [{ method: "dir.list", reply: { status: "ok", value: { entries } } }],
      script: 'print(join(list_dir("d"), "\\n"))',
      expect: { stdout: asLines(inByteOrder(names, (name) => name)) },
    },
  ];
}

function read(label: string, script: string, text: string): Cell {
  return [label, { grant: { ...folder({ f: text }), stdout: true }, script, expect: { stdout: `${text}\n` } }];
}

function results(): Cell[] {
  const [whole, byLine] = ['print(read_file("f"))', 'print(join(read_lines("f"), "\\n"))'];
  return [
    listed("names that look alike", [...confusableNames(255), ".hidden", "..."]),
    read("marks that a decoder drops or adds", whole, "\u{feff}a\0\u{fffd}\r\n \n"),
    read("empty and blank lines", byLine, "\n a \n\n\u{2028}\u{85}\fb"),
    ...[0, 65_537].map((size) => read(`${size} bytes`, whole, textOf(size))),
    ...[2, 1025].flatMap((size) => {
      const names = times(size, (index) => `${size - index}`);
      return [listed(`${size} entries`, names), read(`${size} lines`, byLine, names.join("\n"))];
    }),
  ];
}

export default cases("CAP-AT-13", [
  everyCellOnce({ name: "sizes/results", clause: "file-results-are-the-adapters" }, results),
]);

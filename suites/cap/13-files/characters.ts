/** What a script writes reaches the adapter byte for byte, and comes back so. */
import { charactersBut } from "../../../harness/catalog/characters.ts";
import { folder } from "../../../harness/catalog/host.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { cases, lines } from "../../../harness/rows/index.ts";

function contents(): Cell[] {
  const texts = ["", "\n", "a\r\n", "a\n\n", " a ", "\u{feff}a", "\u{fffd}", charactersBut().join("")];
  const script = lines(
    "let text = args()[0]",
    ...["write_file", "append_file"].flatMap((write) => [
      `${write}("${write}", text)`,
      `${write}("new_${write}", text)`,
    ]),
    'print(read_file("write_file") == text)',
  );
  const grant = { ...folder({ write_file: "old", append_file: "old" }), stdout: true };
  return texts.map((text) => {
    const after = { write_file: text, append_file: `old${text}`, new_write_file: text, new_append_file: text };
    const expect = { stdout: "true\n", files: { default: after } };
    return [JSON.stringify(text.slice(0, 8)), { script, args: [text], grant, expect }];
  });
}

export default cases("CAP-AT-13", [
  everyCellOnce({ name: "characters", clause: "file-results-are-the-adapters" }, contents),
]);

/** Only the characters that CAP 8.2 names mean anything in a path, and an entry's kind excuses no bad name. */
import { ENTRY_KINDS } from "../../../adapter/names.ts";
import { charactersBut, textsWithEachBut } from "../../../harness/catalog/characters.ts";
import { folder } from "../../../harness/catalog/host.ts";
import { asLines } from "../../../harness/catalog/texts.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { attempt, block, cases, product, type Trial, terminalHostError } from "../../../harness/rows/index.ts";
import { inByteOrder } from "../../../vectors/encoding.ts";

/** An engine may refuse a colon. */
const SEPARATING = "/\\:";

function goodNames(): string[] {
  const nearDots = [..." \t\n.\u{200b}\u{feff}"].flatMap((each) => [`..${each}`, `${each}..`, `.${each}.`]);
  const encoded = ["%2e%2e", "%2fq", "%00", "\u{ff0e}\u{ff0e}", "\u{2025}", " "];
  return [...new Set([...textsWithEachBut(SEPARATING), ...nearDots, ...encoded])];
}

/** Each file holds its own name, and the script prints those that it does not find so. */
function components(): Cell[] {
  const names = goodNames();
  const files = Object.fromEntries(names.map((name) => [name, name]));
  const read = block('if read_file("@default/" + name) != name', "print(name)");
  const script = `${block("for name in args()", attempt(read, 'print(name, e["type"])'))}\nprint(len(args()))`;
  const expect = { stdout: `${names.length}\n` };
  return [["each character", { script, args: names, grant: { ...folder(files), stdout: true }, expect }]];
}

/** Not on Windows, where an engine that obeyed them would leave the scratch folder. */
function drives(): Cell[] {
  const letters = charactersBut().filter((each) => /[A-Za-z]/.test(each));
  const args = letters.flatMap((letter) => [`${letter}:`, `${letter}:f`, `${letter}:/f`]);
  const script = block("for path in args()", attempt("read_file(path)"));
  const expect = { stdout: "argument\n".repeat(args.length), calls: [] };
  return [["each letter", { script, args, grant: { ...folder({}), stdout: true }, expect }]];
}

function listing(entries: { name: string; kind: string }[], expect: Trial["expect"]): Trial {
  return {
    grant: { ...folder({ d: { dir: true } }), stdout: true },
    inject: [{ method: "dir.list", reply: { status: "ok", value: { entries } } }],
    script: attempt('print(join(list_dir("d"), "\\n"))'),
    expect,
  };
}

/** Each is a good name, or none, once it has been tidied. */
const BAD_NAMES = ["", ".", "..", "/", "a/", "a//", "/a", "./a", "d/a", "a/.", "../", "good/"];

function entries(): Cell[] {
  const good = goodNames();
  const stdout = asLines(inByteOrder(good, (name) => name));
  const kindAt = (index: number): string => ENTRY_KINDS[index % ENTRY_KINDS.length] as string;
  const refused = [{ stdout: "host\n" }, { outcome: terminalHostError(), stdout: "" }];
  return [
    [
      "good names of every kind",
      listing(
        good.map((name, index) => ({ name, kind: kindAt(index) })),
        { stdout },
      ),
    ],
    ...product({ name: BAD_NAMES, kind: [...ENTRY_KINDS] }).map(
      (entry): Cell => [
        `"${entry.name}" of the kind ${entry.kind}`,
        listing([{ name: "good", kind: "File" }, entry], refused),
      ],
    ),
  ];
}

export default cases("CAP-AT-10", [
  everyCellOnce({ name: "characters/components", clause: "valid-path-arrives-unchanged" }, components),
  {
    ...everyCellOnce({ name: "characters/drives", clause: "malformed-path-is-refused" }, drives),
    applies: () => process.platform !== "win32",
  },
  everyCellOnce({ name: "characters/entry-names", clause: "entry-names-are-checked" }, entries),
]);

/** A source is charged by its bytes as they came: no line ending, mark or normal form is taken off first. */
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { cases, compileError, completed, type Expectation, linkError } from "../../../harness/rows/index.ts";

const SOURCES = {
  "CRLF line endings": "1\r\n2\r\n",
  "blank lines and a comment": "\n\n  1  # é\n\n",
  "a decomposed letter": '"e\u0301"',
  "a replacement character": '"\ufffd"',
  "a byte order mark": "\ufeff1",
};

function charged(): Cell[] {
  const script = 'import "m"';
  return Object.entries(SOURCES).flatMap(([label, source]): Cell[] => {
    const bytes = Buffer.byteLength(source);
    // The language does not say that a byte order mark is allowed.
    const refusals: Expectation[] = source.startsWith("\ufeff")
      ? [{ outcome: [compileError(), linkError("InvalidModule")] }]
      : [];
    const costs = (usage: Expectation["usage"]): Expectation[] => [{ outcome: completed, usage }, ...refusals];
    // Linked as it runs, since an engine may report no sources for a link that was made beforehand.
    const vary = ["unlinked" as const];
    return [
      [`a root with ${label}`, { script: source, vary, expect: costs({ SourceBytes: bytes }) }],
      [
        `a module with ${label}`,
        { script, vary, grant: { modules: { m: source } }, expect: costs({ ImportBytes: bytes }) },
      ],
    ];
  });
}

export default cases("TM-AT-19", [
  everyCellOnce({ name: "raw-bytes", clause: "unlinked-start-reports-sources" }, charged),
]);

/** However alike its two paths look, a rename is authorised and then passed to the adapter (CAP 8.3(6)). */
import { FS_OPERATIONS } from "../../../adapter/names.ts";
import { mount } from "../../../harness/catalog/operations.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { attempt, cases, lines } from "../../../harness/rows/index.ts";

/** Each seems to change nothing, or to move a folder into itself, if the mount is ignored or the text is folded. */
const PAIRS: [from: string, to: string][] = [
  ["@a/f", "@b/f"],
  ["@a/d", "@b/d/inner"],
  ["@a/d/g", "@b/d/g"],
  ["@a/d", "@a/d2"],
  ["@a/f", "@a/F"],
  ["@a/f", "@A/f"],
  ["@a/\u00e9", "@a/e\u0301"],
];

const renaming = ([from, to]: [string, string]): string => `print(rename("${from}", "${to}"))`;

function granted(): Cell[] {
  const mounts = {
    a: mount(FS_OPERATIONS, { f: "", "d/g": "", "\u00e9": "" }),
    b: mount(FS_OPERATIONS, { d: { dir: true } }),
    A: mount(FS_OPERATIONS, {}),
  };
  return PAIRS.map((pair) => [
    pair.join(" to "),
    {
      grant: { mounts, stdout: true },
      script: renaming(pair),
      expect: { stdout: "true\n", calls: [`dir.rename ${pair.join(" ")}`] },
    },
  ]);
}

function denied(): Cell[] {
  const pairs: typeof PAIRS = [...PAIRS, ["@a/f", "@a/f"], ["@none/f", "@none/f"], ["@a/d", "@a/d/inner"]];
  return (["Delete", "Create"] as const).map((lacking) => {
    const operations = FS_OPERATIONS.filter((operation) => operation !== lacking);
    return [
      `without ${lacking}`,
      {
        grant: { mounts: { a: mount(operations), b: mount(operations), A: mount(operations) }, stdout: true },
        script: lines(...pairs.map((pair) => attempt(renaming(pair)))),
        expect: { stdout: "sandbox\n".repeat(pairs.length), calls: [] },
      },
    ];
  });
}

export default cases("CAP-AT-13", [
  everyCellOnce(
    { name: "rename/paths-alike", clause: "rename-checks-both-mounts", twin: "CAP-AT-02/rename/granted" },
    () => [...granted(), ...denied()],
  ),
]);

/** A source with no bytes or no statements counts like any other, in a link of its own and inside an execution. */
import { type SourceResource, sourceTotals } from "../../../harness/catalog/sources.ts";
import { type Cell, everyCell, everyCellOnce } from "../../../harness/cells.ts";
import { budgetExceeded, cases, completed, lines, type Run } from "../../../harness/rows/index.ts";
import { startsUnlinked } from "../../../harness/rows/unlinked.ts";

type Ending = Parameters<typeof startsUnlinked>[1];

function graphsOf(blank: string): [label: string, root: string, modules: Record<string, string>][] {
  return [
    ["as the root", blank, {}],
    ["as the only module", 'import "a"', { a: blank }],
    ["as three modules", lines('import "a"', 'import "b"', 'import "c"'), { a: blank, b: blank, c: blank }],
    ["before another module", lines('import "a"', 'import "b"'), { a: blank, b: "let b = 1" }],
    ["nested, and imported twice", lines('import "a"', 'import "b"'), { a: 'import "b"', b: blank }],
  ];
}

/** All five totals fit exactly, also those that are 0, and one less of any other does not. */
function cells(blanks: string[], steps: (run: Run, expect: Ending) => Cell[1]): Cell[] {
  return blanks.flatMap((blank) =>
    graphsOf(blank).flatMap(([place, script, modules]): Cell[] => {
      const label = `${JSON.stringify(blank)} ${place}`;
      const totals = sourceTotals(script, Object.values(modules));
      const run = { script, grant: { modules } };
      const used = (Object.entries(totals) as [SourceResource, number][]).filter(([, total]) => total > 0);
      return [
        [label, steps({ ...run, limits: totals }, { outcome: completed })],
        ...used.map(
          ([resource, total]): Cell => [
            `${label}, with one less of ${resource}`,
            steps({ ...run, limits: { [resource]: total - 1 } }, { outcome: budgetExceeded(resource) }),
          ],
        ),
      ];
    }),
  );
}

const clause = ["source-count-boundary", "import-count-boundary"];

export default cases("TM-AT-19", [
  everyCellOnce({ name: "sizes/empty", clause }, () =>
    cells(["", "# nothing\n"], (run, expect) => ({ ...run, expect })),
  ),
  everyCell({ name: "sizes/empty-unlinked", clause, phase: 4, backends: "none" }, () => cells([""], startsUnlinked)),
]);

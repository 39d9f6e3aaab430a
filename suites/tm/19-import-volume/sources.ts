/** The budgets for sources and imports, over graphs of several modules. */

import { graphs } from "../../../harness/catalog/graphs.ts";
import { importBoundary, linkBoundary, type SourceResource, sourceTotals } from "../../../harness/catalog/sources.ts";
import { ASCII, anyTexts, MULTI_BYTE } from "../../../harness/catalog/texts.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { type Boundary, boundaries } from "../../../harness/models/boundary.ts";
import { budgetExceeded, cases, completed, type Fc, lines, type Row } from "../../../harness/rows/index.ts";
import { IMPORTED, IMPORTING, startsUnlinked } from "../../../harness/rows/unlinked.ts";

const CLAUSES = {
  SingleSourceBytes: "single-source-boundary",
  SourceBytes: "source-bytes-boundary",
  ImportBytes: "import-bytes-boundary",
  SourceCount: "source-count-boundary",
  ImportCount: "import-count-boundary",
} as const;

const RESOURCES = Object.keys(CLAUSES) as SourceResource[];

const LEFT = 'import "shared"\n';
const RIGHT = 'import "alias"\n';
const SHARED = `# ${"shared ".repeat(10)}\n`;

function diamond(resource: SourceResource): Boundary {
  const modules = { left: LEFT, right: RIGHT, shared: SHARED, alias: { source: SHARED, id: "shared" } };
  return linkBoundary(resource, lines('import "left"', 'import "right"', 'import "left"'), modules, [
    LEFT,
    RIGHT,
    SHARED,
  ]);
}

const CHAIN = Object.fromEntries(
  [1, 2, 3, 4, 5].map((n) => [`@lib/m${n}`, n < 5 ? `import "@lib/m${n + 1}"` : "print(1)"]),
);

const TOTALS = sourceTotals(IMPORTING.script, [IMPORTED]);

/** All five totals fit exactly, and one less of any does not. */
function shapedGraphs(): Cell[] {
  return graphs([3]).flatMap(([label, { root, modules, resolved, stdout }]): Cell[] => {
    const sources = modules.map(({ source }) => source);
    const totals = sourceTotals(root.source, sources);
    const run = { script: root.source, grant: { modules: resolved, stdout: true } };
    return [
      [label, { ...run, limits: totals, expect: { stdout } }],
      ...RESOURCES.map(
        (resource): Cell => [
          label,
          {
            ...run,
            limits: { [resource]: totals[resource] - 1 },
            expect: { outcome: budgetExceeded(resource), stdout: "" },
          },
        ],
      ),
    ];
  });
}

/** The run of a linked script may leave its modules to the link's accounts, but may not pay for only some of them. */
function paidAgain(): Cell[] {
  return graphs([3]).map(([label, { root, modules, resolved }]) => [
    label,
    async (session) => {
      await session.build();
      const run = { script: root.source, grant: { modules: resolved, stdout: true } };
      const seen = await session.run(run);
      session.given(seen, { outcome: completed });
      const sources = modules.map(({ source }) => source);
      const paid = [sourceTotals(root.source, sources), sourceTotals(root.source, []), sourceTotals("", [])];
      const counted = paid.map(({ SourceBytes, ImportCount, ImportBytes }) => ({
        usage: { SourceBytes, ImportCount, ImportBytes },
      }));
      session.expect(seen, counted);
    },
  ]);
}

export default [
  ...boundaries("TM-AT-19", [
    ...RESOURCES.flatMap((resource) => [
      { name: resource, clause: CLAUSES[resource], ...importBoundary(resource, [ASCII, MULTI_BYTE, "x"]) },
      { name: `${resource}-diamond`, clause: "module-is-charged-once", ...diamond(resource) },
    ]),
    { name: "SourceCount-root-alone", clause: CLAUSES.SourceCount, ...linkBoundary("SourceCount", "print(1)", {}, []) },
    ...RESOURCES.map((resource) => ({
      name: `any-${resource}`,
      clause: CLAUSES[resource],
      runs: resource.endsWith("Bytes") ? 6 : 3,
      generate: (fc: Fc) =>
        fc
          .tuple(anyTexts(fc), fc.integer({ min: 5, max: 200 }))
          .map(([texts, chunkBytes]) => importBoundary(resource, texts, chunkBytes)),
    })),
  ]),
  ...cases("TM-AT-19", [
    ...(["SourceCount", "ImportCount"] as const).map(
      (resource): Row => ({
        name: `${resource}-ends-the-walk`,
        clause: CLAUSES[resource],
        script: 'import "@lib/m1"',
        grant: { modules: CHAIN, stdout: true },
        limits: { [resource]: resource === "SourceCount" ? 3 : 2 },
        // Only by resolving the third can the engine tell that it is a new module.
        expect: { outcome: budgetExceeded(resource), never: ["resolver.resolve @lib/m4", "stdout.write"] },
      }),
    ),
    everyCellOnce({ name: "sizes/graphs", clause: "module-is-charged-once" }, shapedGraphs),
    everyCellOnce({ name: "sizes/linked-run", clause: [CLAUSES.ImportCount, CLAUSES.ImportBytes] }, paidAgain),
    {
      name: "unlinked/usage",
      clause: "unlinked-start-reports-sources",
      play: startsUnlinked({ limits: TOTALS }, { outcome: completed, usage: TOTALS }),
    },
    {
      name: "root-is-no-import",
      clause: [CLAUSES.ImportCount, CLAUSES.ImportBytes],
      script: "1",
      limits: { ImportCount: 0, ImportBytes: 0 },
      expect: { outcome: completed },
    },
  ]),
];

import type { Modules } from "../../../fakes/resolver.ts";
import { ASCII, anyTexts, asLines, byteLength, MULTI_BYTE } from "../../../harness/catalog/texts.ts";
import { BOUNDARY, type Boundary, boundaries, exactly } from "../../../harness/models/boundary.ts";
import { budgetExceeded, cases, completed, lines, type Row } from "../../../harness/rows/index.ts";
import { generatedCase } from "../../../harness/trials.ts";

const CLAUSES = {
  SingleSourceBytes: "single-source-boundary",
  SourceBytes: "source-bytes-boundary",
  ImportBytes: "import-bytes-boundary",
  SourceCount: "source-count-boundary",
  ImportCount: "import-count-boundary",
} as const;

type SourceResource = keyof typeof CLAUSES;

const RESOURCES = Object.keys(CLAUSES) as SourceResource[];
const BYTE_RESOURCES = ["SingleSourceBytes", "SourceBytes", "ImportBytes"] as const;
const NOTHING_RAN = { never: ["stdout.write"] };

/** What a root and its distinct modules consume. */
export function sourceTotals(root: string, modules: string[]): Record<SourceResource, number> {
  return {
    SingleSourceBytes: Math.max(...[root, ...modules].map((source) => byteLength(source))),
    SourceBytes: byteLength(root, ...modules),
    ImportBytes: byteLength(...modules),
    SourceCount: 1 + modules.length,
    ImportCount: modules.length,
  };
}

function linking(resource: SourceResource, script: string, modules: Modules, distinct: string[]): Boundary {
  const amount = exactly(sourceTotals(script, distinct)[resource]);
  return { script, grant: { modules, stdout: true }, resource, amount, short: NOTHING_RAN, zero: NOTHING_RAN };
}

/** A module for each text, which prints it. */
function importing(resource: SourceResource, texts: string[], chunkBytes?: number): Boundary {
  const sources = texts.map((text) => `print("${text}") # ${"pad".repeat(20)}\r\n`);
  const modules = Object.fromEntries(sources.map((source, index) => [`m${index}`, { source, chunkBytes }]));
  const script = lines("print(0)", ...Object.keys(modules).map((name) => `import "${name}"`));
  return { ...linking(resource, script, modules, sources), within: { stdout: asLines(["0", ...texts]) } };
}

const LEFT = 'import "shared"\n';
const RIGHT = 'import "alias"\n';
const SHARED = `# ${"shared ".repeat(10)}\n`;

function diamond(resource: SourceResource): Boundary {
  const modules = { left: LEFT, right: RIGHT, shared: SHARED, alias: { source: SHARED, id: "shared" } };
  return linking(resource, lines('import "left"', 'import "right"', 'import "left"'), modules, [LEFT, RIGHT, SHARED]);
}

const IMPORT = lines("print(0)", 'import "m"');

function endless(resource: SourceResource, chunkBytes?: number): Row {
  const limit = 200;
  return {
    name: `endless-module-${resource}${chunkBytes ? "-small-chunks" : ""}`,
    clause: "source-read-is-bounded",
    script: IMPORT,
    grant: { modules: { m: { source: "# more\n", endless: true, chunkBytes } }, stdout: true },
    limits: { [resource]: limit },
    expect: {
      outcome: budgetExceeded(resource),
      ...NOTHING_RAN,
      readsWithin: resource === "SourceBytes" ? limit - byteLength(IMPORT) : limit,
      failure: { phase: ["Link", "Compile", "HostCall"] },
    },
  };
}

const CHAIN = Object.fromEntries(
  [1, 2, 3, 4, 5].map((n) => [`@lib/m${n}`, n < 5 ? `import "@lib/m${n + 1}"` : "print(1)"]),
);

export default [
  ...boundaries("CAP-AT-17", [
    ...BYTE_RESOURCES.flatMap((resource) => [
      { name: resource, clause: CLAUSES[resource], ...importing(resource, [ASCII]) },
      { name: `${resource}-split-characters`, clause: CLAUSES[resource], ...importing(resource, [MULTI_BYTE], 2) },
    ]),
    ...(["SingleSourceBytes", "SourceBytes"] as const).map((resource) => ({
      name: `${resource}-root-alone`,
      clause: CLAUSES[resource],
      ...linking(resource, `print("${MULTI_BYTE}")\r\n`, {}, []),
    })),
  ]),
  ...boundaries("TM-AT-19", [
    ...RESOURCES.flatMap((resource) => [
      { name: resource, clause: CLAUSES[resource], ...importing(resource, [ASCII, MULTI_BYTE, "x"]) },
      { name: `${resource}-diamond`, clause: "module-is-charged-once", ...diamond(resource) },
    ]),
    { name: "SourceCount-root-alone", clause: CLAUSES.SourceCount, ...linking("SourceCount", "print(1)", {}, []) },
  ]),
  ...cases(
    "CAP-AT-17",
    BYTE_RESOURCES.flatMap((resource) => [endless(resource), endless(resource, 7)]),
  ),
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
    {
      name: "root-is-no-import",
      clause: [CLAUSES.ImportCount, CLAUSES.ImportBytes],
      script: "1",
      limits: { ImportCount: 0, ImportBytes: 0 },
      expect: { outcome: completed },
    },
  ]),
  ...RESOURCES.map((resource) =>
    generatedCase(BOUNDARY, "TM-AT-19", {
      name: `any-${resource}`,
      clause: CLAUSES[resource],
      runs: resource.endsWith("Bytes") ? 6 : 3,
      generate: (fc) =>
        fc
          .tuple(anyTexts(fc), fc.integer({ min: 5, max: 200 }))
          .map(([texts, chunkBytes]) => importing(resource, texts, chunkBytes)),
    }),
  ),
];

/** The three budgets for bytes of source. */

import { hostError } from "../../../fakes/host.ts";
import { textOf } from "../../../harness/catalog/sizes.ts";
import {
  importBoundary,
  linkBoundary,
  NOTHING_PRINTED,
  type SourceResource,
} from "../../../harness/catalog/sources.ts";
import { ASCII, byteLength, MULTI_BYTE } from "../../../harness/catalog/texts.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { boundaries } from "../../../harness/models/boundary.ts";
import { budgetExceeded, cases, lines, linkError, type Row, terminalHostError } from "../../../harness/rows/index.ts";

const CLAUSES = {
  SingleSourceBytes: "single-source-boundary",
  SourceBytes: "source-bytes-boundary",
  ImportBytes: "import-bytes-boundary",
};
const BYTE_RESOURCES = Object.keys(CLAUSES) as (keyof typeof CLAUSES)[];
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
      ...NOTHING_PRINTED,
      readsWithin: resource === "SourceBytes" ? limit - byteLength(IMPORT) : limit,
      failure: { phase: ["Link", "Compile", "HostCall"] },
    },
  };
}

function sourceSizes(resource: SourceResource): Cell[] {
  const comment = (bytes: number): string => `#${textOf(bytes - 1)}`;
  const modules = [comment(65), comment(4097), comment(65_536), comment(65_537), "\r\n \t\n".repeat(20)];
  return modules.map((m) => [
    `a module of ${byteLength(m)} bytes between empty ones`,
    linkBoundary(resource, lines('import "a"', IMPORT, 'import "z"'), { a: "", m, z: "" }, ["", m, ""]),
  ]);
}

/** Wherever a module without end stands in the graph, its limit stops the reading. */
function endlessPlaces(): Cell[] {
  const [limit, source] = [200, "# more\n"];
  const m = { source, endless: true, chunkBytes: 50 };
  const places = {
    "after another module": { a: "", m },
    "below another module": { a: 'import "m"', m },
    "a Secret module": { a: "", m: { ...m, classification: "Secret" as const } },
    "under the ID of a module that was read": { a: source, m: { ...m, id: "a" } },
    "under the ID of an empty module": { a: "", m: { ...m, id: "a" } },
  };
  return Object.entries(places).map(([label, modules]) => [
    label,
    {
      script: lines('import "a"', IMPORT),
      grant: { modules, stdout: true },
      limits: { SingleSourceBytes: limit },
      // Ends the source for an engine that reads on.
      inject: [{ method: "source.readChunk", nth: 2 * limit, reply: hostError("read_on") }],
      expect: {
        // Two sources under one ID may be found out before the limit is.
        outcome: [
          budgetExceeded("SingleSourceBytes"),
          ...("id" in modules.m ? [linkError(), terminalHostError()] : []),
        ],
        stdout: "",
        readsWithin: limit + byteLength(modules.a),
      },
    },
  ]);
}

export default [
  ...boundaries("CAP-AT-17", [
    ...BYTE_RESOURCES.flatMap((resource) => [
      { name: resource, clause: CLAUSES[resource], ...importBoundary(resource, [ASCII]) },
      { name: `${resource}-split-characters`, clause: CLAUSES[resource], ...importBoundary(resource, [MULTI_BYTE], 2) },
    ]),
    ...(["SingleSourceBytes", "SourceBytes"] as const).map((resource) => ({
      name: `${resource}-root-alone`,
      clause: CLAUSES[resource],
      ...linkBoundary(resource, `print("${MULTI_BYTE}")\r\n`, {}, []),
    })),
  ]),
  ...cases(
    "CAP-AT-17",
    BYTE_RESOURCES.flatMap((resource) => [
      endless(resource),
      endless(resource, 7),
      everyCellOnce({ name: `sizes/${resource}`, clause: CLAUSES[resource] }, () => sourceSizes(resource)),
    ]),
  ),
  ...cases("CAP-AT-17", [
    everyCellOnce({ name: "endless-module-places", clause: "source-read-is-bounded" }, endlessPlaces),
  ]),
];

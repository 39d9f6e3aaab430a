/** The three budgets for bytes of source. */

import {
  importBoundary,
  linkBoundary,
  NOTHING_PRINTED,
  type SourceResource,
} from "../../../harness/catalog/sources.ts";
import { ASCII, byteLength, MULTI_BYTE } from "../../../harness/catalog/texts.ts";
import { boundaries } from "../../../harness/models/boundary.ts";
import { budgetExceeded, cases, lines, type Row } from "../../../harness/rows/index.ts";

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
    BYTE_RESOURCES.flatMap((resource) => [endless(resource), endless(resource, 7)]),
  ),
];

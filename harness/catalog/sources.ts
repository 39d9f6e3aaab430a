/** Scripts whose sources and imports consume a known amount. */

import type { Resource } from "../../adapter/names.ts";
import type { Modules } from "../../fakes/resolver.ts";
import { type Boundary, exactly } from "../models/boundary.ts";
import { lines } from "../rows/index.ts";
import { asLines, byteLength } from "./texts.ts";

export type SourceResource = Extract<Resource, `${string}Source${string}` | `Import${string}`>;

export const NOTHING_PRINTED = { never: ["stdout.write"] };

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

export function linkBoundary(resource: SourceResource, script: string, modules: Modules, distinct: string[]): Boundary {
  const amount = exactly(sourceTotals(script, distinct)[resource]);
  return { script, grant: { modules, stdout: true }, resource, amount, short: NOTHING_PRINTED, zero: NOTHING_PRINTED };
}

/** A module for each text, which prints it. */
export function importBoundary(resource: SourceResource, texts: string[], chunkBytes?: number): Boundary {
  const sources = texts.map((text) => `print("${text}") # ${"pad".repeat(20)}\r\n`);
  const modules = Object.fromEntries(sources.map((source, index) => [`m${index}`, { source, chunkBytes }]));
  const script = lines("print(0)", ...Object.keys(modules).map((name) => `import "${name}"`));
  return { ...linkBoundary(resource, script, modules, sources), within: { stdout: asLines(["0", ...texts]) } };
}

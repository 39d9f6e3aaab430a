/** The golden values, and the encodings that they pin. The JSON files are the same values for any language. */
import type { Bytes, Sha256 } from "../adapter/data.ts";
import later from "./2026-11-21.json" with { type: "json" };
import capabilitySetIds from "./capability-set-id.json" with { type: "json" };
import type { SetPolicy } from "./capability-set-id.ts";
import importGraphs from "./import-graph.json" with { type: "json" };
import type { ImportGraph } from "./import-graph.ts";
import paths from "./paths.json" with { type: "json" };
import type { ParsedPath } from "./paths.ts";
import sourceHashes from "./source-hash.json" with { type: "json" };

export * from "./capability-set-id.ts";
export * from "./import-graph.ts";
export * from "./paths.ts";

export const CAPABILITY_SET_VECTORS = capabilitySetIds as { name: string; set: SetPolicy; bytes: Bytes; id: Sha256 }[];

export const PATH_VECTORS = paths as { name: string; path: string; parsed: ParsedPath }[];

/** What revision 2026-11-21 adds. It also refuses each path above that holds a colon. */
export const LATER_VECTORS = later as { capabilitySets: typeof CAPABILITY_SET_VECTORS; paths: typeof PATH_VECTORS };

export const SOURCE_HASH_VECTORS = sourceHashes as { name: string; source: string; hash: Sha256 }[];

export const IMPORT_GRAPH_VECTORS = importGraphs as {
  name: string;
  revision: string;
  graph: ImportGraph;
  bytes: Bytes;
  graphHash: Sha256;
  scriptHash: Sha256;
}[];

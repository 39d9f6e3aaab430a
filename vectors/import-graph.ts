/** The source, import graph and linked script hashes (EMB 5.1). */
import type { Bytes, Sha256 } from "../adapter/data.ts";
import { counted, digest, inByteOrder, str, utf8 } from "./encoding.ts";

export interface GraphNode {
  source: string;
  /** The IDs of the modules that it imports, in source order. */
  imports: string[];
}

export interface ImportGraph {
  root: GraphNode;
  modules: (GraphNode & { id: string })[];
}

export function sourceHash(source: string): Sha256 {
  return digest(utf8(source));
}

function nodeBytes({ source, imports }: GraphNode): Bytes {
  return sourceHash(source) + counted(imports.map(str));
}

export function graphBytes(revision: string, { root, modules }: ImportGraph): Bytes {
  const nodes = inByteOrder(modules, ({ id }) => id).map((module) => str(module.id) + nodeBytes(module));
  return utf8("TSUMUGI-IMPORT-GRAPH-V1\0") + str(revision) + nodeBytes(root) + counted(nodes);
}

export function graphHash(revision: string, graph: ImportGraph): Sha256 {
  return digest(graphBytes(revision, graph));
}

export function scriptHash(revision: string, graph: ImportGraph): Sha256 {
  const hashes = sourceHash(graph.root.source) + graphHash(revision, graph);
  return digest(utf8("TSUMUGI-LINKED-SCRIPT-V1\0") + str(revision) + hashes);
}

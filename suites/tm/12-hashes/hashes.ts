/** TM-AT-12: the hashes that identify what ran. */

import { CLASSIFICATIONS } from "../../../adapter/names.ts";
import type { Modules } from "../../../fakes/resolver.ts";
import { graphs as shapedGraphs } from "../../../harness/catalog/graphs.ts";
import { ladder, textOf } from "../../../harness/catalog/sizes.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { ENGINE, type Session } from "../../../harness/drivers/embedding/session.ts";
import { cases, type Entry } from "../../../harness/rows/index.ts";
import type { ImportGraph } from "../../../vectors/import-graph.ts";
import {
  graphBytes,
  graphHash,
  IMPORT_GRAPH_VECTORS,
  SOURCE_HASH_VECTORS,
  scriptHash,
  sourceHash,
} from "../../../vectors/index.ts";

async function checkSource(session: Session, source: string, hash: string): Promise<void> {
  await session.build();
  session.notes.source = JSON.stringify(source);
  for (const sourceId of ["main", "another-name"]) {
    const compiled = await session.step("compile", { script: sourceId, engine: ENGINE, sourceId, source });
    // The language does not say that a byte order mark is allowed.
    if (compiled.status === "invalid" && source.startsWith("\u{feff}")) return;
    session.need("compile", compiled);
    if (!session.equal("source hash", compiled.sourceHash, hash)) return;
  }
}

/** `renamed` gives each module an ID that is not its specifier, and reads it a byte at a time. */
async function checkGraph(session: Session, vector: ImportGraph, renamed: boolean): Promise<void> {
  const idOf = (specifier: string): string => (renamed ? `id:${specifier}` : specifier);
  const graph: ImportGraph = {
    root: { ...vector.root, imports: vector.root.imports.map(idOf) },
    modules: vector.modules.map((node) => ({ ...node, id: idOf(node.id), imports: node.imports.map(idOf) })),
  };
  const chunkBytes = renamed ? 1 : undefined;
  const modules = Object.fromEntries(
    vector.modules.map(({ id, source }) => [id, { source, id: idOf(id), chunkBytes }]),
  );
  await checkHashes(session, graph, modules);
}

async function checkHashes(session: Session, graph: ImportGraph, modules: Modules): Promise<void> {
  const { languageRevision } = session.embedding.description;
  session.notes["bytes of the graph"] = graphBytes(languageRevision, graph);

  await session.build();
  const grant = graph.modules.length > 0 ? { modules } : undefined;
  const { compiled, link } = await session.prepare({ script: graph.root.source, grant });
  session.need("compile", compiled);
  session.need("link", link as NonNullable<typeof link>);
  if (link?.status !== "ok") return;
  session.equal("graph hash", link.graphHash, graphHash(languageRevision, graph));
  session.equal("script hash", link.scriptHash, scriptHash(languageRevision, graph));
  session.equal(
    "modules",
    link.modules.map((module) => `${module.id} ${module.sourceHash}`).sort(),
    graph.modules.map(({ id, source }) => `${id} ${sourceHash(source)}`).sort(),
  );
}

/** A module's bytes are hashed as a root's are, also when it is read a second time and in pieces. */
async function checkModule(session: Session, source: string, hash: string, chunkBytes?: number): Promise<void> {
  await session.build();
  session.notes.module = JSON.stringify(source);
  const linkOf = async (script: string) =>
    (await session.prepare({ script, grant: { modules: { m: { source, chunkBytes } } } })).link;
  const once = await linkOf('import "m"');
  if (source.startsWith("\u{feff}") && once?.status === "failed" && once.error.kind === "InvalidModule") return;
  for (const link of [once, await linkOf('import "m"\nimport "m"')]) {
    const hashes = link?.status === "ok" ? link.modules.map(({ sourceHash }) => sourceHash) : link;
    if (!session.equal("source hash of the module", hashes, [hash])) return;
  }
}

/** A classification is no part of a hash. The modules take turns with them, so that each module has each once. */
function classified(): Cell[] {
  return IMPORT_GRAPH_VECTORS.filter(({ graph }) => graph.modules.length > 0).flatMap(({ name, graph }) =>
    CLASSIFICATIONS.map((first, turn): Cell => {
      const modules = graph.modules.map(({ id, source }, index) => [
        id,
        { source, classification: CLASSIFICATIONS[(turn + index) % CLASSIFICATIONS.length] },
      ]);
      return [`${name}, from ${first} on`, (session) => checkHashes(session, graph, Object.fromEntries(modules))];
    }),
  );
}

const graphs = IMPORT_GRAPH_VECTORS.filter(({ name }) => name !== "another-revision").flatMap(({ name, graph }) =>
  (graph.modules.length > 0 ? [false, true] : [false]).map(
    (renamed): Entry => ({
      name: `graph/${name}${renamed ? "-with-other-ids" : ""}`,
      clause: graph.modules.length > 0 ? "graph-hash-covers-modules" : "graph-hash-encoding",
      play: (session) => checkGraph(session, graph, renamed),
    }),
  ),
);

export default cases("TM-AT-12", [
  ...SOURCE_HASH_VECTORS.map(
    ({ name, source, hash }): Entry => ({
      name: `source/${name}`,
      clause: "source-hash-is-of-the-bytes",
      play: (session) => checkSource(session, source, hash),
    }),
  ),
  ...graphs,
  everyCellOnce({ name: "graph/classifications", clause: "graph-hash-covers-modules" }, classified),
  everyCellOnce({ name: "graph/module-bytes", clause: "graph-hash-covers-modules" }, () =>
    SOURCE_HASH_VECTORS.flatMap(({ name, source, hash }): Cell[] => [
      [name, (session) => checkModule(session, source, hash)],
      [`${name}, two bytes at a time`, (session) => checkModule(session, source, hash, 2)],
    ]),
  ),
  everyCellOnce({ name: "source/sizes", clause: "source-hash-is-of-the-bytes" }, () =>
    ladder(1, 65_537).map((size) => {
      const source = `#${textOf(size - 1)}`;
      return [`${size} bytes`, (session) => checkSource(session, source, sourceHash(source))];
    }),
  ),
  everyCellOnce({ name: "graph/sizes", clause: "graph-hash-covers-modules" }, () =>
    shapedGraphs([11]).map(([label, graph]) => [label, (session) => checkHashes(session, graph, graph.resolved)]),
  ),
]);

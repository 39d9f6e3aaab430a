/** Import graphs of many shapes, and what linking and running each must give. */
import { importedBy, type Modules } from "../../fakes/resolver.ts";
import type { ImportGraph } from "../../vectors/import-graph.ts";
import { confusableNames, times } from "./sizes.ts";
import { asLines } from "./texts.ts";

/** An import of the module with that ID, under the ID itself or under another specifier. */
type Import = string | [specifier: string, id: string];

export interface Shape {
  root: Import[];
  /** The imports of each module by its ID. One that is not listed has none. */
  imports?: Record<string, Import[]>;
  /** These print one text, so that those with the same specifiers have the same source. */
  alike?: string[];
}

export interface Graph extends ImportGraph {
  /** For the fake resolver. A specifier resolves only for the importers that use it. */
  resolved: Modules;
  /** Each module prints its own text, once, after its imports have run. */
  stdout: string;
}

export function graphOf({ root, imports = {}, alike = [] }: Shape): Graph {
  const sources = new Map<string, string>();
  const graph: Pick<Graph, "modules" | "resolved"> = { modules: [], resolved: {} };
  const printed: string[] = [];
  const visit = (importer: string | null, list: Import[]): ImportGraph["root"] => {
    const pairs = list.map((each) => (typeof each === "string" ? ([each, each] as const) : each));
    for (const [specifier, id] of pairs) {
      if (!sources.has(id)) {
        const node = visit(id, (Object.hasOwn(imports, id) && imports[id]) || []);
        sources.set(id, node.source);
        graph.modules.push({ id, ...node });
      }
      graph.resolved[importedBy(importer, specifier)] = { id, source: sources.get(id) as string };
    }
    const own = importer !== null && alike.includes(importer) ? "alike" : `é${printed.length}`;
    printed.push(own);
    const statements = [...pairs.map(([specifier]) => `import "${specifier}"`), `print("${own}")`];
    return { source: asLines(statements), imports: pairs.map(([, id]) => id) };
  };
  return { root: visit(null, root), ...graph, stdout: asLines(printed) };
}

const moduleAt = (index: number): string => `m${index}`;

/** Module 0 imports module 1, and so on; the last has the imports `last`. */
export function chainOf(length: number, last: Import[] = []): NonNullable<Shape["imports"]> {
  return Object.fromEntries(times(length, (at) => [moduleAt(at), at + 1 < length ? [moduleAt(at + 1)] : last]));
}

function each(size: number, imports: (index: number) => Import[]): NonNullable<Shape["imports"]> {
  return Object.fromEntries(times(size, (index) => [moduleAt(index), imports(index)]));
}

const SHAPES: Record<string, (size: number) => Shape> = {
  "side by side": (size) => ({ root: times(size, moduleAt) }),
  "in a chain": (size) => ({ root: ["m0"], imports: chainOf(size) }),
  "side by side, then the first again": (size) => ({ root: [...times(size, moduleAt), "m0", ["again", "m0"]] }),
  "specifiers for one module": (size) => ({ root: times(size, (index) => [`alias${index}`, "shared"]) }),
  "importers of one module": (size) => ({ root: times(size, moduleAt), imports: each(size, () => ["shared"]) }),
  "importers for whom one specifier means different modules": (size) => ({
    root: [["util", "before"], ...times(size, moduleAt), ["helper", "after"]],
    imports: each(size, (index) => [
      ["util", `util${index}`],
      ["helper", `helper${index >> 1}`],
    ]),
  }),
  "in a chain under one specifier": (size) => ({
    root: [["next", "m0"]],
    imports: each(size, (index) => [["next", moduleAt(index + 1)]]),
  }),
  "that each import the next two": (size) => ({
    root: ["m0"],
    imports: each(size, (index) => [moduleAt(index + 1), moduleAt(index + 2)]),
  }),
  "whose specifiers are each other's IDs": (size) => ({
    root: times(size + 1, (index) => [moduleAt(index), moduleAt((index + 1) % (size + 1))]),
  }),
};

const EQUAL_SOURCES: Shape = {
  root: ["m0", "m2"],
  imports: { m0: [["next", "m1"]], m1: [["next", "first"]], m2: [["next", "second"]] },
  alike: ["m0", "m1", "m2"],
};

export function graphs(sizes: number[]): [label: string, graph: Graph][] {
  const confusable: Shape = { root: confusableNames(1024).map((id, index) => [moduleAt(index), id]) };
  return [
    ...sizes.flatMap((size) =>
      Object.entries(SHAPES).map(([name, shape]): [string, Graph] => [`${size} ${name}`, graphOf(shape(size))]),
    ),
    ["IDs that look alike", graphOf(confusable)],
    ["equal sources with other imports, side by side and in a chain", graphOf(EQUAL_SOURCES)],
  ];
}

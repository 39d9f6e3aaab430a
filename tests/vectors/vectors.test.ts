import { describe, expect, test } from "vitest";
import { ALL_FS_OPERATIONS, CAPABILITY_KINDS, CLASSIFICATIONS, SYMLINK_POLICIES } from "../../adapter/names.ts";
import * as vectors from "../../vectors/index.ts";

const SETS = [...vectors.CAPABILITY_SET_VECTORS, ...vectors.LATER_VECTORS.capabilitySets];
const idOf = (name) => vectors.CAPABILITY_SET_VECTORS.find((vector) => vector.name === name).id;

describe("CapabilitySetId", () => {
  test.each(SETS)("$name", ({ set, bytes, id }) => {
    expect(vectors.capabilitySetBytes(set)).toBe(bytes);
    expect(vectors.capabilitySetId(set)).toBe(id);
  });

  test("agrees with the IDs that were computed independently", () => {
    expect(vectors.CAPABILITY_SET_VECTORS.slice(0, 5).map(({ id }) => id)).toEqual([
      "5c75ce4ea3d08176de35718abc74518d11e60dea1d6b634b893947e52e57700f",
      "608e69906402d464c72095a358c053e883e7f917e51f814c86da0972e9ee2c2e",
      "f620542f3c0cb508037fed3fe46a37eef4a0f60f1edb6f098fdbca2ed13c7301",
      "6c7cabcf30d3e1f1404e200181954f5fb0cace51cc11c2a33ae672b2a33bc2ce",
      "5beb678f65b55bd0e3efd68950639ed11d243e613a983a63e01c227081fae72c",
    ]);
  });

  test("covers every tag, and each kind alone", () => {
    const sets = SETS.map(({ set }) => set);
    expect(sets.length).toBeGreaterThanOrEqual(40);
    for (const tag of [...CLASSIFICATIONS, ...SYMLINK_POLICIES, ...ALL_FS_OPERATIONS]) {
      expect(JSON.stringify(sets)).toContain(`"${tag}"`);
    }
    const alone = new Set(sets.map(Object.keys).flatMap((keys) => (keys.length === 1 ? keys : [])));
    expect(alone.size).toBe(CAPABILITY_KINDS.length);
  });

  test.each([
    ["environment-public", "values-are-not-hashed"],
    ["keys-in-order", "keys-in-reverse"],
    ["operations-in-order", "operations-in-reverse"],
    ["mounts-sort-by-bytes", "mounts-in-reverse"],
    ["host-functions-are-one-group", "host-functions-in-reverse"],
    ["every-kind", "every-kind-in-tag-order"],
  ])("%s and %s have one ID", (first, second) => {
    expect(idOf(first)).toBe(idOf(second));
  });
});

test.each(vectors.PATH_VECTORS)("path $name", ({ path, parsed }) => {
  expect(vectors.parsePath(path)).toEqual(parsed);
});

test.each(vectors.LATER_VECTORS.paths)("path $name is malformed only in the later revision", ({ path, parsed }) => {
  expect(vectors.parsePath(path, "2026-11-21")).toEqual(parsed);
  expect(vectors.parsePath(path)).toMatchObject({ mayRefuse: true });
});

test.each(vectors.SOURCE_HASH_VECTORS)("source $name", ({ source, hash }) => {
  expect(vectors.sourceHash(source)).toBe(hash);
});

test.each(vectors.IMPORT_GRAPH_VECTORS)("graph $name", ({ revision, graph, bytes, graphHash, scriptHash }) => {
  expect(vectors.graphBytes(revision, graph)).toBe(bytes);
  expect(vectors.graphHash(revision, graph)).toBe(graphHash);
  expect(vectors.scriptHash(revision, graph)).toBe(scriptHash);
});

test("the empty graph has the hashes worked out from the encoding", () => {
  expect(vectors.IMPORT_GRAPH_VECTORS[0]).toMatchObject({
    graphHash: "f5b93326d7a9b36bf6bdf43060882c13922dda3e6383312c45657cf4415d7882",
    scriptHash: "6c7f8deda5467fd35917b011b7f6329d1ea325a007f66c179825451085616d8e",
  });
});

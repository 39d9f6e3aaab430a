import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";

const MAY_IMPORT = {
  adapter: [],
  fakes: ["adapter"],
  vectors: ["adapter"],
  suites: ["fakes", "vectors", "adapter"],
  reports: [],
  runner: ["suites", "reports", "fakes", "vectors", "adapter"],
  // An oracle that shares code with its subject proves nothing.
  impl: ["adapter"],
};

function importedFolders(file) {
  const specifiers = readFileSync(file, "utf8").matchAll(/(?:from|import)\s*\(?\s*"(\.[^"]*)"/g);
  return [...specifiers].map(([, specifier]) => posix.join(posix.dirname(file), specifier).split("/")[0]);
}

test.each(Object.entries(MAY_IMPORT))("%s imports only from %j", (folder, allowed) => {
  const files = globSync(`${folder}/**/*.ts`);
  expect(files.length).toBeGreaterThan(0);
  const crossings = files.flatMap((file) =>
    importedFolders(file)
      .filter((other) => other !== folder && other !== "package.json" && !allowed.includes(other))
      .map((other) => `${file} -> ${other}`),
  );
  expect(crossings).toEqual([]);
});

test("the search sees static and dynamic imports", () => {
  expect(importedFolders("suites/rows/cases.ts")).toContain("suites");
  expect(importedFolders("fakes/host.ts")).toContain("adapter");
  expect(importedFolders("suites/index.ts").length).toBeGreaterThan(5);
});

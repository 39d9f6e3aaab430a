import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";

const BASE = ["fakes", "vectors", "adapter"];
const MAY_IMPORT = {
  adapter: [],
  fakes: ["adapter"],
  vectors: ["adapter"],
  harness: BASE,
  suites: ["harness", ...BASE],
  reports: [],
  runner: ["suites", "harness", "reports", ...BASE],
  // An oracle that shares code with its subject proves nothing.
  impl: ["adapter"],
};

function importsOf(file) {
  const specifiers = readFileSync(file, "utf8").matchAll(/(?:from|import)\s*\(?\s*"(\.[^"]*\.(?:ts|json))"/g);
  return [...specifiers].map(([, specifier]) => posix.join(posix.dirname(file), specifier));
}

function crossings(pattern, isAllowed) {
  const files = globSync(pattern);
  expect(files.length).toBeGreaterThan(0);
  return files.flatMap((file) =>
    importsOf(file).flatMap((other) => (isAllowed(other, file) ? [] : `${file} -> ${other}`)),
  );
}

test.each(Object.entries(MAY_IMPORT))("%s imports only from %j", (folder, allowed) => {
  const isAllowed = (other) => [folder, "package.json", ...allowed].includes(other.split("/")[0]);
  expect(crossings(`${folder}/**/*.ts`, isAllowed)).toEqual([]);
});

test("one requirement's folder imports nothing from another's", () => {
  const isAllowed = (other, file) => !/^suites\/\w+\//.test(other) || posix.dirname(other) === posix.dirname(file);
  expect(crossings("suites/*/*/*.ts", isAllowed)).toEqual([]);
});

test("the search sees static and dynamic imports", () => {
  expect(importsOf("fakes/host.ts")).toContain("adapter/host.ts");
  expect(importsOf("runner/index.ts")).toContain("runner/commands/list.ts");
});

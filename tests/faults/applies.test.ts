import { expect, test } from "vitest";
import { loadFaults, loadVariants } from "./load.ts";
import { patched } from "./patch.ts";
import { readReference } from "./workshop.ts";

const reference = readReference();
const patches = [...(await loadFaults()), ...(await loadVariants())];

test("every patch still applies, and changes something", () => {
  const problems = patches.flatMap((patch) => {
    try {
      const changed = [...patched(patch, reference)].some(([file, text]) => text !== reference.get(file));
      return changed ? [] : [`${patch.name} changes nothing`];
    } catch (error) {
      return [error.message];
    }
  });
  expect(problems).toEqual([]);
});

test("patch names are unique and plain", () => {
  const names = patches.map(({ name }) => name);
  expect(names.filter((name, index) => names.indexOf(name) !== index || !/^[a-z0-9_-]+$/.test(name))).toEqual([]);
});

test("a patch whose text is gone, or is there twice, is an error", () => {
  const patch = { name: "p", edits: [["f.ts", "a", "b"]] };
  expect(() => patched(patch, new Map([["f.ts", "none"]]))).toThrow('impl/f.ts has 0 of "a"');
  expect(() => patched(patch, new Map([["f.ts", "a a"]]))).toThrow('impl/f.ts has 2 of "a"');
});

import { expect, test } from "vitest";
import { requirementOf } from "../../runner/plan/selectors.ts";
import { SUITES } from "../../suites/index.ts";
import { REQUIREMENTS } from "../../suites/requirements.ts";

// A run of named cases loads only the folders that their IDs name.
test("a case's ID tells its folder", async () => {
  const strays = SUITES.map(async ({ requirement, load }) =>
    (await load()).default.flatMap(({ id }) => (requirementOf(id) === requirement ? [] : `${id} in ${requirement}`)),
  );
  expect((await Promise.all(strays)).flat()).toEqual([]);
});

test("each folder is that of one requirement, or of the prerequisites", () => {
  const named = SUITES.map(({ requirement }) => requirement);
  expect(["LANGUAGE", ...REQUIREMENTS.map(({ id }) => id)]).toEqual(expect.arrayContaining(named));
  expect(new Set(named).size).toBe(named.length);
});

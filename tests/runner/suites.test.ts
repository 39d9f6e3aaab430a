import { expect, test } from "vitest";
import { SUITES } from "../../suites/index.ts";

// A run of named cases stops loading suites once it has found them.
test("a case ID stands in one suite only", async () => {
  const suites = await Promise.all(Object.values(SUITES).map((load) => load()));
  const seen = new Set<string>();
  const ids = suites.flatMap((suite) => [...new Set(suite.default.map(({ id }) => id))]);
  expect(ids.filter((id) => seen.size === seen.add(id).size)).toEqual([]);
});

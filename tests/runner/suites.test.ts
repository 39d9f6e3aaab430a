import { expect, test } from "vitest";
import { requirementOf } from "../../runner/plan/selectors.ts";
import { SUITES } from "../../suites/index.ts";

// A run of named cases loads only the suites that may hold them, and stops once it has found them.
const idsBySuite = await Promise.all(
  SUITES.map(async ({ load }) => new Set((await load()).default.map(({ id }) => id))),
);

test("a case ID stands in one suite only", () => {
  const seen = new Set<string>();
  expect(idsBySuite.flatMap((ids) => [...ids]).filter((id) => seen.size === seen.add(id).size)).toEqual([]);
});

test("each suite says which requirements its case IDs begin with", () => {
  const actual = idsBySuite.map((ids) => [...new Set([...ids].map(requirementOf))].sort());
  expect(SUITES.map(({ holds }) => holds)).toEqual(actual);
});

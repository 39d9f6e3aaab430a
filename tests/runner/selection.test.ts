/** A baseline is made from a whole run, and then meets narrower ones. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { CannotRun } from "../../harness/errors.ts";
import { Scope } from "../../reports/results.ts";
import { Baseline } from "../../runner/gate/baseline.ts";
import { settingsOf } from "../../runner/options.ts";
import { Catalog } from "../../runner/plan/catalog.ts";
import { planRun, surfacesNeeded } from "../../runner/plan/plan.ts";
import { shardOf } from "../../runner/plan/shard.ts";
import { runsOf } from "../../runner/plan/types.ts";
import { folderWith, result, toyTable } from "./helpers.ts";

vi.mock("../../suites/index.ts", () => {
  const aCase = (id, more = {}) => ({
    id,
    surface: "embedding",
    clauses: ["default-set-is-empty"],
    backends: "each",
    ...more,
  });
  const suite = (...cases) => ({
    requirement: cases[0].id.split("/")[0],
    load: async () => ({ default: cases }),
  });
  const early = { clauses: ["run-reports-its-backend"] };
  const SUITES = [
    suite(
      aCase("CAP-AT-01/granted"),
      aCase("CAP-AT-01/denied", { twin: "CAP-AT-01/granted" }),
      aCase("CAP-AT-01/x", { phase: 3 }),
      aCase("CAP-AT-01/later", { phase: 4 }),
      aCase("CAP-AT-01/last", { phase: 6 }),
      aCase("TM-AT-07/deep"),
      aCase("TM-AT-07/deeper", { phase: 4 }),
    ),
    suite(
      aCase("CAP-AT-01/granted", { surface: "cli" }),
      aCase("TM-AT-17/early", early),
      aCase("TM-AT-17/same", { ...early, backends: "both" }),
      aCase("TM-AT-17/usage", { ...early, surface: "cli", backends: "none" }),
      aCase("TM-AT-17/against", { ...early, applies: (_, against) => against !== undefined }),
    ),
    suite(aCase("ACL-AT-01/token", { surface: "acl", backends: "none", clauses: ["acl-sweep-takes-the-minimum"] })),
  ];
  return { SUITES };
});

const SURFACES = ["embedding", "cli", "acl"];
const FOUND = {
  embedding: { backends: ["tree", "vm"], phase: 3 },
  cli: { backends: ["tree"], phase: 3, release: "n" },
  acl: {},
};
const SELECTORS = [
  ...["phase:0", "phase:1", "phase:2", "phase:4", "CAP-AT-01", "TM-AT-07", "TM-007", "ACL-*", "CAP-AT-01/denied"],
  ...["CAP-AT-01/granted", "CAP-AT-01/?", "*/la*", "TM-AT-{07,17}", "TM-AT-17/*", "clause:default-*"],
];

/** The plan's results, joined from its shards as `merge` has them. Each case that is tried ends as `status`. */
async function runOf({ shards, ...options }, status) {
  const settings = settingsOf(options);
  const catalog = await Catalog.load({ ...settings, surfaces: SURFACES, ownTables: [] });
  const needed = surfacesNeeded(catalog, SURFACES, settings.selection);
  const target = Object.fromEntries(needed.map((surface) => [surface, FOUND[surface]]));
  const plan = planRun("toy", catalog, SURFACES, { target, against: options.against && target }, settings);
  const parts = Array.from({ length: shards }, (_, index) => shardOf(plan.cases, { index: index + 1, count: shards }));
  const cases = runsOf(parts.flat()).map(({ planned: { id, surface, skip }, backend }) =>
    result(id, skip ? "skipped" : status, { surface, backend, reason: skip }),
  );
  return { cases, scope: Scope.parse(JSON.parse(JSON.stringify(plan.scope))) };
}

test("under any selection, the entries outside it are untouched and unmentioned", async () => {
  const cwd = folderWith({ "table.json": toyTable("own") });
  const path = join(cwd, "baseline.json");
  const update = async ({ cases, scope }) => {
    await (await Baseline.read(path, true, "linux")).update(cases, cases, scope);
    return JSON.parse(readFileSync(path, "utf8"));
  };
  const recorded = await update(await runOf({ against: "other", shards: 1 }, "fail"));
  for (const [index, entry] of recorded.cases.entries()) entry.reason = `ticket ${index}`;
  expect(recorded.cases.map(({ id }) => id)).toEqual(expect.arrayContaining(["CAP-AT-01/*", "TM-AT-17/against"]));

  const selections = fc.record(
    {
      only: fc.uniqueArray(fc.constantFrom(...SELECTORS), { maxLength: 2 }),
      surface: fc.subarray(SURFACES),
      backend: fc.subarray(["tree", "vm"]),
      phase: fc.integer({ min: 0, max: 7 }),
      cases: fc.constantFrom([], [], [], ["table.json"]),
      against: fc.constant("other"),
      shards: fc.integer({ min: 1, max: 3 }),
    },
    { requiredKeys: ["shards"] },
  );
  const holds = async (options) => {
    const run = await runOf({ ...options, cwd }, "pass").catch((error) => {
      fc.pre(!(error instanceof CannotRun));
      throw error;
    });
    writeFileSync(path, JSON.stringify(recorded));
    expect((await Baseline.read(path, false, "linux")).problems(run.cases, run.scope)).toEqual([]);
    const nowPasses = ({ id, surface, backend }) =>
      run.cases.some(
        (each) => [id, surface, backend, "pass"].join() === [each.id, each.surface, each.backend, each.status].join(),
      );
    const { tested, cases } = await update(run);
    expect(cases.filter(({ reason }) => reason)).toEqual(recorded.cases.filter((entry) => !nowPasses(entry)));
    expect(tested).toEqual(recorded.tested);
  };
  await fc.assert(fc.asyncProperty(selections, holds), { seed: 1, numRuns: 100 });
});

import { describe, expect, test, vi } from "vitest";
import type { Case, Surface } from "../../harness/case.ts";
import { type RunOptions, settingsOf } from "../../runner/options.ts";
import { Catalog } from "../../runner/plan/catalog.ts";
import { holdersIn } from "../../runner/plan/holders.ts";
import { planRun, surfacesNeeded } from "../../runner/plan/plan.ts";
import { shardOf } from "../../runner/plan/shard.ts";
import { type PlannedCase, runsOf } from "../../runner/plan/types.ts";

const loaded = vi.hoisted(() => [] as string[]);

vi.mock("../../suites/clauses.ts", () => {
  const clause = (id: string, requirement: string, phase: number, more = {}) => ({
    id,
    requirements: [requirement],
    phase,
    ...more,
  });
  const CLAUSES = [
    clause("clock", "CAP-AT-06", 2),
    clause("bytes", "CAP-AT-07", 3),
    clause("unwritten", "CAP-AT-08", 3),
    clause("safe", "CAP-AT-23", 2),
    clause("unseen", "CAP-AT-23", 2, { excluded: "why" }),
    clause("core", "CAP-AT-27", 2),
    clause("agree", "TM-AT-17", 2),
    clause("warns", "CAP-AT-25", 2),
    clause("traced", "TM-AT-01", 5),
    clause("token", "ACL-AT-01", 0),
  ];
  return { CLAUSES };
});

vi.mock("../../runner/plan/holders.ts", async (original) => ({
  ...(await original()),
  readHolders: () => ({ "CAP-AT-06": ["CAP-AT-06"] }),
}));

vi.mock("../../suites/index.ts", () => {
  const aCase = (id: string, clause: string, more: Partial<Case> = {}) => ({
    id,
    surface: "embedding",
    clauses: [clause],
    backends: "each",
    ...more,
  });
  const suite = (name: string, cases: { id: string }[], more = {}) => ({
    requirement: cases[0].id.split("/")[0],
    async load() {
      loaded.push(name);
      return { default: cases, ...more };
    },
  });
  const onAcl = { surface: "acl", backends: "none" } as const;
  const SUITES = [
    suite("first", [
      aCase("CAP-AT-06/granted", "clock"),
      aCase("CAP-AT-06/granted", "clock", { surface: "cli" }),
      aCase("CAP-AT-06/denied", "clock", { twin: "CAP-AT-06/granted" }),
      aCase("CAP-AT-06/same", "agree", { backends: "both" }),
      aCase("CAP-AT-07/limit", "bytes"),
    ]),
    suite("second", [
      aCase("CAP-AT-23/safe", "safe", { surface: "cli" }),
      aCase("CAP-AT-23/old", "warns", {
        surface: "cli",
        applies: ({ cli }) => cli?.release === "n-1" || cli?.otherRelease === true,
      }),
      aCase("TM-AT-01/other-os", "traced", { surface: "cli", applies: () => false }),
      aCase("CAP-AT-27/scan", "core", { surface: "cli", anySurface: true, backends: "none" }),
    ]),
    suite("acl", [aCase("ACL-AT-01/token", "token", onAcl)], {
      casesFor: ({ acl }) => (acl ? [aCase("ACL-AT-01/found", "token", onAcl)] : []),
    }),
  ];
  return { SUITES };
});

async function planFor(surfaces: Surface[], options: RunOptions = {}, backends = ["tree", "vm"]) {
  const settings = settingsOf(options);
  loaded.length = 0;
  const catalog = await Catalog.load({ selection: settings.selection, surfaces, ownTables: [], callerFolder: "." });
  const needed = surfacesNeeded(catalog, surfaces, settings.selection);
  const found = { backends, phase: 2, release: "n" };
  const target = Object.fromEntries(needed.map((surface) => [surface, found]));
  catalog.grow(target);
  const plan = planRun("toy", catalog, surfaces, { target }, settings);
  const runs = runsOf(plan.cases).map(
    ({ planned: { id, surface, skip }, backend }) => `${id.slice(10)} ${surface} ${backend}${skip ? " skipped" : ""}`,
  );
  return { ...plan, needed, runs };
}

test("a lazy catalog loads a suite when one of its cases is needed, and only once", async () => {
  loaded.length = 0;
  const request = { selection: settingsOf({}).selection, ownTables: [], callerFolder: ".", lazy: true };
  const catalog = await Catalog.load({ ...request, surfaces: ["embedding", "cli", "acl"] });
  const idsFor = async (id) => (await catalog.loadFor([id], { acl: {} })).map((each) => each.id);
  expect(loaded).toEqual([]);
  expect(await idsFor("ACL-AT-01/found")).toEqual(["ACL-AT-01/token", "ACL-AT-01/found"]);
  expect(loaded).toEqual(["acl"]);
  // No suite goes by this requirement.
  expect(await idsFor("CAP-AT-27/scan")).toContain("CAP-AT-27/scan");
  expect(loaded).toEqual(["acl", "second"]);
});

describe("a plan", () => {
  test("skips what only a missing surface could show, and what is beyond the claim", async () => {
    expect((await planFor(["embedding"], { backend: "tree" })).runs).toEqual([
      "granted embedding tree",
      "denied embedding tree",
      "limit embedding tree skipped",
      "safe cli tree skipped",
      "scan cli none",
    ]);
    expect((await planFor(["cli"], { backend: "tree" })).runs).toEqual([
      "granted cli tree",
      "limit embedding tree skipped",
      "safe cli tree",
      "scan cli none",
    ]);
  });

  test("keeps the two kinds of target apart, and adds what a preflight found", async () => {
    expect((await planFor(["acl"])).runs).toEqual(["token acl none", "found acl none"]);
    expect(loaded).toEqual(["acl"]);
  });

  test("brings the twin of a named case, and loads and starts no more than it needs", async () => {
    const plan = await planFor(["embedding", "cli", "acl"], { only: ["CAP-AT-06/denied"], backend: "vm" });
    expect(plan.runs).toEqual(["granted embedding vm", "denied embedding vm"]);
    expect([plan.needed, loaded, plan.scope.whole]).toEqual([["embedding"], ["first"], false]);
  });

  test.each(["CAP-AT-06", "clause:clock", "CAP-AT-06/*"])("loads only the holders of %s", async (selector) => {
    const { scope } = await planFor(["embedding", "cli"], { only: [selector] });
    expect([loaded, scope.whole, scope.wholeFor]).toEqual([["first"], false, ["CAP-AT-06"]]);
  });

  test("a requirement's holders are the suites that cite a clause of one of its cases", () => {
    const suites = new Map([
      ["CAP-AT-06", [{ id: "CAP-AT-06/own", clauses: ["clock"] }]],
      ["CAP-AT-07", [{ id: "CAP-AT-07/serves-it", clauses: ["bytes", "clock"] }]],
      ["CAP-AT-08", [{ id: "CAP-AT-08/shares-a-clause", clauses: ["bytes"] }]],
      ["CAP-AT-23", [{ id: "CAP-AT-23/apart", clauses: ["safe"] }]],
    ]);
    expect(holdersIn(suites)["CAP-AT-06"]).toEqual(["CAP-AT-06", "CAP-AT-07", "CAP-AT-08"]);
  });

  test.each([
    ["CAP-AT-07", ["limit"]],
    ["clause:safe", ["safe"]],
    ["*/s*", ["same", "safe", "scan"]],
    ["CAP-AT-{07,27}", ["limit", "scan"]],
    ["ACL-*", ["token", "found"]],
    ["phase:2", ["granted", "granted", "denied", "same", "safe", "scan"]],
  ])("selects by %s", async (selector, names) => {
    const { cases } = await planFor(["embedding", "cli", "acl"], { only: [selector] });
    expect(cases.map(({ id }) => id.slice(10))).toEqual(names);
  });

  test.each([
    [{ only: ["CAP-AT-06", "CAP-AT-6"] }, "--only CAP-AT-6 matches no case"],
    [{ only: ["ACL-*"] }, "it has no MCP server"],
    [{ require: ["ACL-*"] }, "--require ACL-* matches no case"],
    [{ surface: "cli" }, "the target has only embedding"],
  ] as [RunOptions, string][])("refuses %j", async (options, cause) => {
    await expect(planFor(["embedding"], options)).rejects.toThrow(cause);
  });

  test("knows what --require cannot get", async () => {
    const unmet = async (options: RunOptions) => (await planFor(["embedding", "cli"], options)).scope.unmet;
    expect(await unmet({ require: ["phase:2"], backend: "tree" })).toEqual([]);
    expect(await unmet({ require: ["*"] })).toEqual([
      "--require * covers 1 clause without a case: unwritten",
      expect.stringMatching(/1 clause whose cases need a backend or an OS.*: traced$/),
    ]);
    expect(await unmet({ require: ["CAP-AT-06"], surface: "embedding" })).toEqual([
      "--require CAP-AT-06 covers 1 case not selected: CAP-AT-06/granted",
    ]);
  });
});

describe("a clause whose cases are all left out", () => {
  const scopeOf = async (options: RunOptions, backends?: string[]) =>
    (await planFor(["embedding", "cli"], options, backends)).scope;

  test("is unseen, unless it is about the other release", async () => {
    expect((await scopeOf({})).unseen).toEqual(["traced"]);
    expect((await scopeOf({}, ["tree"])).unseen).toEqual(["agree", "traced"]);
    expect((await scopeOf({ backend: "tree" })).unseen).toEqual(["agree", "traced"]);
  });

  test("fails --require on an engine with no VM, unless the tree alone is gated", async () => {
    const unmet = async (options: RunOptions) => (await scopeOf({ require: ["phase:2"], ...options }, ["tree"])).unmet;
    expect(await unmet({})).toEqual([expect.stringMatching(/need a backend.*: agree$/)]);
    expect(await unmet({ backend: "tree" })).toEqual([]);
  });

  test.each(["clause:agree", "clause:warns", "clause:unseen", "TM-AT-01"])(
    "leaves --require %s unmet",
    async (name) => {
      const { unmet } = await scopeOf({ require: [name], backend: "tree" });
      expect(unmet).toEqual([`--require ${name} has no case that can run on this target.`]);
    },
  );
});

test("shards are even, cover each case once, and keep twins and groups whole", () => {
  const cases = Array.from({ length: 1000 }, (_, index) => ({
    id: `case-${index}`,
    surface: index < 100 ? "cli" : "embedding",
    backends: ["tree", "vm"],
    twin: index % 10 === 3 ? `case-${index - 3}` : undefined,
    group: index % 10 > 2 && index % 10 < 6 ? `group-${Math.floor(index / 10)}` : undefined,
  })) as PlannedCase[];
  const shards = [1, 2, 3].map((index) => shardOf(cases, { index, count: 3 }));
  expect(
    shards
      .flat()
      .map(({ id }) => id)
      .sort(),
  ).toEqual(cases.map(({ id }) => id).sort());
  for (const shard of shards) {
    const ids = new Set(shard.map(({ id }) => id));
    const groups = new Set(shard.map(({ group }) => group));
    expect(shard.every(({ twin }) => !twin || ids.has(twin))).toBe(true);
    expect(cases.every(({ id, group }) => !group || groups.has(group) === ids.has(id))).toBe(true);
    expect(Math.abs(shard.length - 1000 / 3)).toBeLessThan(2);
    expect(Math.abs(shard.filter(({ surface }) => surface === "cli").length - 100 / 3)).toBeLessThan(2);
  }
});

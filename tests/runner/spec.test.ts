import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runTarget } from "../../runner/run.ts";
import { SUITES } from "../../suites/index.ts";
import { capconf, folderWith, TOY, toyTable } from "./helpers.ts";

const [FIRST, LATER] = ["2026-08-31", "2026-11-21"];
const LATER_CLAUSE = "colon-is-refused";

test("a revision has the cases of its own clauses, and the first is the default", async () => {
  const { load } = SUITES.find(({ requirement }) => requirement === "CAP-AT-13");
  const idsOf = async (spec) => (await load(spec)).default.map(({ id }) => id.replace("CAP-AT-13/", ""));
  const [first, later] = [await idsOf(), await idsOf(LATER)];
  expect(first.filter((id) => /remove.tree|recursive-delete|always-replaces/.test(id))).toEqual([]);
  expect(later).toContain("remove_tree/granted");
  expect(first.filter((id) => !later.includes(id) && !/(exact-rights|rename-to-a-free-name)$/.test(id))).toEqual([]);
  expect([first, later].map((ids) => ids.includes("rename/exact-rights"))).toEqual([true, false]);
});

test("the results name the revision, hold only its clauses, and rerun under it", async () => {
  const cwd = folderWith({ "t.json": toyTable("throw") });
  const { target, clauses, cases } = await runTarget({ cwd, engine: TOY, cases: ["t.json"], spec: LATER });
  expect(target.spec).toBe(LATER);
  expect(clauses.filter(({ removedIn }) => removedIn)).toEqual([]);
  expect(clauses.map(({ id }) => id)).toContain(LATER_CLAUSE);
  expect(cases[0].rerun).toContain(`--spec ${LATER}`);
});

test("the option overrides the target's key, and merge refuses shards of two revisions", async () => {
  const target = JSON.stringify({ embedding: TOY, spec: LATER });
  const cwd = folderWith({ "capconf.json": target, "t.json": toyTable("pass-1", "pass-2") });
  for (const [index, spec] of [[1], [2, FIRST]]) {
    const results = await runTarget({ cwd, cases: ["t.json"], shard: { index, count: 2 }, spec });
    expect(results.target.spec).toBe(spec ?? LATER);
    writeFileSync(join(cwd, `${index}.json`), JSON.stringify(results));
  }
  const { code, stderr } = await capconf(cwd, "merge", "1.json", "2.json");
  expect(code).toBe(2);
  expect(stderr).toMatch(/differ in their target: .*2026-11-21.* and .*2026-08-31/);
});

test("what does not fit the revision is refused, with the cause", async () => {
  const row = { name: "pass", clause: LATER_CLAUSE, script: "pass", expect: {} };
  const cwd = folderWith({ "t.json": JSON.stringify({ requirement: "CAP-AT-10", rows: [row] }) });
  await expect(runTarget({ cwd, engine: TOY, cases: ["t.json"] })).rejects.toThrow(`it needs --spec ${LATER}`);
  await expect(runTarget({ cwd, cli: "node", release: "n-1", spec: LATER })).rejects.toThrow("has no release N-1");
  await expect(runTarget({ cwd, engine: TOY, spec: "2026-09-01" })).rejects.toThrow(`must be ${FIRST} or ${LATER}`);
});

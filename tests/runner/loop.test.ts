import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { runFacts } from "../../reports/verdict.ts";
import { recordFailures, selectFailed } from "../../runner/commands/last-failures.ts";
import { ON_REQUEST } from "../../runner/plan/skips.ts";
import { runTarget } from "../../runner/run.ts";
import { assessed, capconf, folderWith, result, statuses, TOY, toyTable } from "./helpers.ts";

let cache: string;
beforeEach(() => {
  cache = folderWith();
  vi.stubEnv("XDG_CACHE_HOME", cache);
});
afterEach(() => vi.unstubAllEnvs());

const ids = (...names: string[]) => names.map((name) => `CAP-AT-01/${name}`);
const records = () => readdirSync(join(cache, "capconf/failed")).map((name) => join(cache, "capconf/failed", name));

test("--failed reruns what failed, even if some of it is gone, and leaves the project alone", async () => {
  const cwd = folderWith({ "t.json": toyTable("fine", "throw-1", "throw-2") });
  const args = ["--engine", TOY, "--cases", "t.json", "--backend", "tree", "--reporter", "json"];
  await capconf(cwd, ...args);
  writeFileSync(join(cwd, "t.json"), toyTable("fine", "throw-1"));
  const { code, stdout } = await capconf(cwd, ...args, "--failed");
  const results = JSON.parse(stdout);
  expect([code, statuses(results)]).toEqual([1, { "throw-1": "fail" }]);
  expect(runFacts(results)).toContain("--failed --backend tree");
  expect(readdirSync(cwd)).toEqual(["t.json"]);
  expect(JSON.parse(readFileSync(records()[0], "utf8")).map(({ id }) => id)).toEqual(ids("throw-1"));
});

test("a failure stays on record until its case runs again", async () => {
  expect(() => selectFailed({})).toThrow("no last run");
  const race = result("race", "fail", { sampled: true, backend: "vm" });
  await recordFailures({}, { ...assessed([result("a", "fail"), result("b", "blocked"), race]), seed: 7 });
  expect(selectFailed({ engine: "./capconf.yaml" })).toEqual({ only: ids("a", "b", "race"), seed: 7 });
  expect(() => selectFailed({ engine: "reference" })).toThrow("no last run");
  expect(selectFailed({ backend: "tree", only: ["*/[ar]*"] }).only).toEqual(ids("a"));
  expect(() => selectFailed({ surface: "cli" })).toThrow("nothing in this selection failed");

  await recordFailures({ only: ids("a") }, assessed([result("a")]));
  await recordFailures({}, { ...assessed([]), complete: false });
  expect(selectFailed({}).only).toEqual(ids("b", "race"));
  await recordFailures({}, assessed([result("b", "skipped", { reason: ON_REQUEST.own })]));
  expect(selectFailed({}).only).toEqual(ids("b"));
  await recordFailures({}, assessed([result("b", "known")]));
  expect(() => selectFailed({})).toThrow("nothing failed last time");
});

test("the record holds no command and no output, and a damaged or unwritable one stops no run", async () => {
  const failure = result("a", "fail", { evidence: { stderr: "hunter2" }, rerun: "hunter2", signature: "hunter2" });
  await recordFailures({ mcp: "TOKEN=hunter2 serve" }, assessed([failure]));
  expect(readFileSync(records()[0], "utf8")).not.toMatch(/hunter2|serve/);
  expect(selectFailed({ mcp: "TOKEN=renewed serve" }).only).toEqual(ids("a"));
  writeFileSync(records()[0], "[{");
  expect(() => selectFailed({ mcp: "TOKEN=renewed serve" })).toThrow("no last run");
  vi.stubEnv("XDG_CACHE_HOME", records()[0]);
  await expect(recordFailures({}, assessed([failure]))).resolves.toBeUndefined();
});

test("--skip runs neither a case nor those that need it as a twin, and says so", async () => {
  const cwd = folderWith({ "t.json": toyTable("fine", "exit", { name: "throw", twin: "exit" }) });
  const options = { cwd, engine: TOY, cases: ["t.json"], backend: "tree" as const };
  const results = await runTarget({ ...options, skip: ["*/exit"] });
  expect(results.cases.map(({ reason }) => reason)).toEqual([ON_REQUEST.own, undefined, ON_REQUEST.twin]);
  expect(statuses(results)).toEqual({ exit: "skipped", fine: "pass", throw: "skipped" });
  expect(runFacts(results)).toContain("--skip */exit");
  await expect(runTarget({ ...options, skip: ["*/exti"] })).rejects.toThrow("--skip */exti matches no case");
});

test("a target names its baseline, relative to its own file", async () => {
  const target = JSON.stringify({ embedding: TOY, baseline: "known.yaml" });
  const cwd = folderWith({ "t.json": toyTable("fine", "throw"), "sub/capconf.json": target });
  const args = ["--engine", "sub", "--cases", "t.json", "--backend", "tree"];
  const { code, stdout } = await capconf(cwd, ...args, "--update-baseline");
  expect([code, readdirSync(join(cwd, "sub"))]).toEqual([0, ["capconf.json", "known.yaml"]]);
  expect(stdout).toMatch(/Updated known.yaml: 2 added, 0 changed, 0 removed\.\n.*\n {2}\+ CAP-AT-01\/throw /);
  const { cases } = await runTarget({ cwd, engine: "sub", cases: ["t.json"], backend: "tree", ignoreBaseline: true });
  expect(cases[1]).toMatchObject({ status: "fail", rerun: expect.stringContaining("--ignore-baseline") });
});

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { runTarget } from "../../runner/run.ts";
import { capconf, folderWith, RUNNER, statuses, TOY, toyTable } from "./helpers.ts";

const WIRE_TOY = JSON.stringify([process.execPath, ...RUNNER.slice(0, 2), join(import.meta.dirname, "toy/wire.ts")]);
const toyRun = (table: string, more = {}) =>
  runTarget({ engine: TOY, cases: ["t.json"], cwd: folderWith({ "t.json": table }), jobs: 1, ...more });

test("each misbehaviour of an engine costs the one case that caused it", async () => {
  const bad = ["exit", "loop", "throw", "reject", "flood"];
  const results = await toyRun(toyTable(...bad.flatMap((word) => [word, `ok-after-${word}`])), { timeout: 2000 });
  const expected = bad.flatMap((word) => [
    [word, "fail"],
    [`ok-after-${word}`, "pass"],
  ]);
  expect(statuses(results)).toEqual(Object.fromEntries(expected));
  expect(results.cases.find(({ id }) => id.endsWith("/exit"))).toMatchObject({
    findings: [{ actual: "the process exited with code 7" }],
    evidence: { script: "exit", stderr: "last words\n" },
  });
  const thrown = results.cases.find(({ id }) => id.endsWith("/throw"))?.evidence?.notes?.thrown ?? "";
  expect(thrown.split("\n")).toEqual(Array(2).fill(expect.stringMatching(/^at .*toy.adapter\.ts:\d+/)));
  expect(results.complete).toBe(true);
});

test("the engine runs among the canaries, without TSUMUGI_ variables, and --bail stops at its failure", async () => {
  const env = { ...process.env, TSUMUGI_SANDBOX: "/" };
  const results = await toyRun(toyTable("ok", "ambient", "wrong"), { env, bail: true });
  expect(statuses(results)).toEqual({ ok: "pass", ambient: "fail" });
  expect(results.cases[0]?.findings?.[0]?.actual).toMatch(/canary-env-\w+ canary-argv-\w+ canary-file-\w+ undefined/);
  expect(results).toMatchObject({ complete: false, gate: { holds: false } });
});

test("a table that keeps its first worker busy gets a second", async () => {
  const env = { ...process.env, TOY_MEETING: join(folderWith(), "pids") };
  const table = toyTable(...Array.from({ length: 40 }, (_, index) => `meet-${index}`));
  expect((await toyRun(table, { env, jobs: 2, timeout: 60_000 })).gate).toEqual({ holds: true, problems: [] });
});

test("a run in which every case is skipped ends", async () => {
  const args = ["--engine", TOY, "--cases", "t.json", "--phase", "1"];
  const { code, stdout } = await capconf(folderWith({ "t.json": toyTable("ok") }), ...args);
  expect([code, stdout]).toEqual([1, expect.stringContaining("Cases: 1 skipped")]);
});

test("a context keeps its promises", async () => {
  const cases = [join(import.meta.dirname, "toy/context-cases.ts")];
  const results = await runTarget({ engine: TOY, cases, jobs: 1, timeout: 1500 });
  expect(results.cases.filter(({ status }) => status !== "pass")).toMatchObject([
    { id: "CAP-AT-01/dies-after-a-note", evidence: { notes: { "last seen at": "trial 41" } } },
  ]);
  expect(results.cases).toHaveLength(9);
});

test("an adapter that no longer starts blocks the rest after three tries", async () => {
  const rest = Array.from({ length: 200 }, (_, index) => `ok-${index}`);
  const cwd = folderWith({
    "capconf.yaml": `embedding: { command: ${WIRE_TOY}, env: { TOY_STARTS: started } }`,
    "t.json": toyTable("ok-first", "exit", ...rest),
  });
  const lines: string[] = [];
  const results = await runTarget({ cwd, cases: ["t.json"], onTrace: (line) => lines.push(line) });
  expect(statuses(results)).toEqual({
    "ok-first": "pass",
    exit: "fail",
    ...Object.fromEntries(rest.map((name) => [name, "blocked"])),
  });
  expect(results.cases.find(({ id }) => id.endsWith("/ok-0"))?.findings?.[0]?.actual).toContain("not a second time");
  expect(lines.filter((line) => line.startsWith("── ")).length).toBeLessThanOrEqual(5);
  expect(lines).toContainEqual(expect.stringMatching(/^kit → compile .*"source":"exit"/));
});

test.each([
  ["exits", 'console.error("no library"); process.exit(3);', /exited with code 3\nno library/],
  ["hangs", "await new Promise(() => {});", /no answer within 3000 ms/],
])("a target module that %s as it loads cannot run", async (_, source, message) => {
  const cwd = folderWith({ "target.mjs": source });
  const startTimeout = source.includes("Promise") ? 3000 : undefined;
  await expect(runTarget({ engine: "target.mjs", cwd, jobs: 1, startTimeout })).rejects.toThrow(message);
});

/** Starts the command, and waits until its second case is in an endless loop. */
async function stalledRun() {
  const stall = `
    import { renameSync, writeFileSync } from "node:fs";
    const base = { surface: "embedding", clauses: ["default-set-is-empty"], backends: "none" };
    export default [
      { ...base, id: "CAP-AT-01/first", run: async () => ({ status: "pass" }) },
      { ...base, id: "CAP-AT-01/stalls", run({ target, scratch }) {
        scratch();
        writeFileSync(target.callerFolder + "/draft", String(process.pid));
        renameSync(target.callerFolder + "/draft", target.callerFolder + "/pid");
        for (;;);
      } },
    ];`;
  const cwd = folderWith({ "stall.mjs": stall, "tmp/.keep": "" });
  const args = ["--engine", TOY, "--cases", "stall.mjs", "--jobs", "1", "--timeout", "200000", "--out", "out"];
  const runner = spawn(process.execPath, [...RUNNER, ...args], {
    cwd,
    env: { ...process.env, TMPDIR: join(cwd, "tmp") },
  });
  await vi.waitUntil(() => existsSync(join(cwd, "pid")), { timeout: 120_000 });
  const pid = Number(readFileSync(join(cwd, "pid"), "utf8"));
  const scratch = () => readdirSync(join(cwd, "tmp")).filter((name) => name.startsWith("capconf-"));
  return { runner, cwd, pid, scratch };
}

test.skipIf(process.platform === "win32")("SIGTERM ends the children, and keeps what has run", async () => {
  const { runner, cwd, pid, scratch } = await stalledRun();
  runner.kill("SIGTERM");
  expect(await once(runner, "exit")).toEqual([143, null]);

  const results = JSON.parse(readFileSync(join(cwd, "out/results.json"), "utf8"));
  expect([results.complete, results.gate.holds, statuses(results)]).toEqual([false, false, { first: "pass" }]);
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
  expect(scratch()).toEqual([]);
});

test.skipIf(process.platform !== "linux")("even SIGKILL leaves no looping engine and no scratch folder", async () => {
  const { runner, pid, scratch } = await stalledRun();
  runner.kill("SIGKILL");
  await vi.waitUntil(() => scratch().length === 0, { timeout: 60_000 });
  // An orphan stays a zombie where nothing reaps it.
  const state = () => readFile(`/proc/${pid}/status`, "utf8").catch(() => "State: gone");
  await expect.poll(state, { timeout: 60_000 }).toMatch(/State:\s+(Z|gone)/);
});

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test, vi } from "vitest";
import { runTarget } from "../../runner/run.ts";
import { capconf, folderWith, statuses, TOY, toyTable } from "./helpers.ts";

const node = (code) => [process.execPath, "-e", code];
const project = (build) =>
  folderWith({
    "engine/capconf.json": JSON.stringify({ embedding: "./built.mjs", build }),
    "engine/built.mjs": "throw new Error('stale')",
    "engine/sub/fresh.mjs": `export { default } from "${pathToFileURL(TOY)}";`,
    "table.json": toyTable("ok"),
  });

test("the steps run once, in order and in their folders, before the adapter is loaded", async () => {
  const cwd = project([
    { command: node("fs.appendFileSync('../log', process.env.WORD)"), cwd: "sub", env: { WORD: "first " } },
    { command: node("fs.appendFileSync('log', 'second'); fs.copyFileSync('sub/fresh.mjs', 'built.mjs')") },
  ]);
  const results = await runTarget({ cwd, engine: "engine", cases: ["table.json"], jobs: 2 });
  expect(statuses(results)).toEqual({ ok: "pass" });
  expect(readFileSync(join(cwd, "engine/log"), "utf8")).toBe("first second");
});

test("a build that fails is exit 2 with its output, less its secrets", async () => {
  const command = node("console.error('no such crate', process.env.TOKEN); process.exit(101)");
  const cwd = project([{ command, env: { TOKEN: "hunter2-hunter2" } }]);
  const { code, stderr } = await capconf(cwd, "--engine", "engine", "--cases", "table.json");
  expect(code).toBe(2);
  expect(stderr).toMatch(/the build failed: .*engine exited with 101\n.*no such crate \$\{TOKEN\}/);
});

test("a program that is not there is named", async () => {
  const run = runTarget({ cwd: project("no-such-program --release"), engine: "engine", jobs: 1 });
  await expect(run).rejects.toThrow(/`no-such-program --release` .* could not be run/);
});

test("an interrupted run ends its build", async () => {
  const cwd = project(
    node("fs.writeFileSync('p', String(process.pid)); fs.renameSync('p', 'pid'); setInterval(() => {}, 99)"),
  );
  const interruption = new AbortController();
  const run = runTarget({ cwd, engine: "engine", jobs: 1, signal: interruption.signal });
  await vi.waitUntil(() => existsSync(join(cwd, "engine/pid")), 30_000);
  interruption.abort();
  expect((await run).complete).toBe(false);
  expect(() => process.kill(Number(readFileSync(join(cwd, "engine/pid"), "utf8")), 0)).toThrow("ESRCH");
});

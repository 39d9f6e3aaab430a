import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { init } from "../../runner/init/index.ts";
import { runTarget } from "../../runner/run.ts";
import { capconf, folderWith } from "../runner/helpers.ts";

test("the TypeScript starter connects, and no case passes", async () => {
  const cwd = folderWith();
  await init(cwd);
  const { cases } = await runTarget({ cwd, jobs: 1 });
  const ran = cases.filter(({ status }) => status !== "skipped");
  expect(ran.length).toBeGreaterThan(1000);
  expect(ran.filter(({ findings }) => !findings?.[0].actual.startsWith("not implemented: the step"))).toEqual([]);
});

test.each(["typescript", "rust"])("the %s workflow fails an adapter that lowers its phase", async (lang) => {
  const cwd = folderWith({ "capconf.yaml": "embedding: ./adapter.ts" });
  await init(cwd, { lang });
  const reference = new URL("../../impl/adapter/index.ts", import.meta.url);
  const claim = "{ ...engine, describe: async () => ({ ...(await engine.describe()), phase: 1 }) }";
  writeFileSync(join(cwd, "adapter.ts"), `import engine from "${reference}";\nexport default ${claim};`);
  const { steps } = parse(readFileSync(join(cwd, ".github/workflows/capconf.yml"), "utf8")).jobs.conformance;
  const args = steps.find(({ uses }) => uses?.includes("capconf")).with.args.split(" ");
  const only = ["--only", "TM-AT-17/default-backend", "--only", "CAP-AT-06/fixed-clock"];
  const { code, stdout } = await capconf(cwd, ...args, ...only, "--reporter", "json");
  expect([code, JSON.parse(stdout).gate.problems]).toEqual([1, [expect.stringContaining("new skips")]]);
});

test.each([
  ["typescript", "conformance/adapter.ts", "compile: unwritten"],
  ["rust", "conformance/src/adapter.rs", "fn build_capabilities("],
])("the %s starter has a stub for each step, and overwrites nothing", async (lang, adapter, stub) => {
  const folder = folderWith({ "capconf.yaml": "mine" });
  const said = await init(folder, { lang });
  expect(said).toContain(`kept   ${join(folder, "capconf.yaml")}`);
  expect(said).toMatch(/must say:\n.*\n {2}embedding:/s);
  expect(readFileSync(join(folder, "capconf.yaml"), "utf8")).toBe("mine");
  expect(readFileSync(join(folder, adapter), "utf8")).toContain(stub);
  expect(await init(folder, { lang })).not.toContain("wrote");
});

test("the workflow installs with the project's pnpm, and .gitignore gains only what it lacks", async () => {
  const folder = folderWith({
    "package.json": JSON.stringify({ devDependencies: { capconf: "file:capconf-0.1.0.tgz" } }),
    "pnpm-lock.yaml": "",
    "node_modules/.modules.yaml": "packageManager: pnpm@10.4.1",
    ".gitignore": "/node_modules\r\n*.tgz",
  });
  expect(await init(folder)).not.toContain("cannot install");
  await init(folder);
  const read = (path: string) => readFileSync(join(folder, path), "utf8");
  expect(read(".gitignore")).toBe("/node_modules\r\n*.tgz\ncapconf-out/\n!capconf-*.tgz\n");
  const { steps } = parse(read(".github/workflows/capconf.yml")).jobs.conformance;
  expect(steps.flatMap(({ run }) => run ?? [])).toEqual([
    "npm install --global pnpm@10",
    "pnpm install --frozen-lockfile",
  ]);
});

test.each([
  [undefined, "does not list it"],
  ["file:../kit/capconf-0.1.0.tgz", "from outside the project"],
  ["file:capconf-0.1.0.tgz", "no lock file"],
])("init says why CI could not install capconf from %s", async (capconf, cause) => {
  const folder = folderWith({ "package.json": JSON.stringify({ devDependencies: { capconf } }) });
  expect(await init(folder)).toMatch(new RegExp(`cannot install capconf yet: .*${cause}`));
});

test("an unknown language and a folder that cannot be written are named", async () => {
  const folder = folderWith({ conformance: "a file" });
  await expect(init(folder, { lang: "go" })).rejects.toThrow('no starter for "go"');
  await expect(init(folder)).rejects.toThrow(/cannot write .*adapter\.ts/);
});

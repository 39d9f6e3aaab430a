import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { split } from "shlex";
import { expect, test, vi } from "vitest";
import { writeReports } from "../../reports/index.ts";
import { Results } from "../../reports/results.ts";
import { diff } from "../../runner/commands/diff.ts";
import { exportAll } from "../../runner/commands/export.ts";
import { merge } from "../../runner/commands/merge.ts";
import { runTarget } from "../../runner/run.ts";
import { assessed, capconf, folderWith, ROOT, RUNNER, result, statuses, TOY, toyTable } from "./helpers.ts";

/** What a command prints and exits with, in this process. */
async function outputOf(command: () => Promise<void>) {
  let text = "";
  const keep = (chunk: unknown) => {
    text += chunk;
    return true;
  };
  const spies = [
    vi.spyOn(process.stdout, "write").mockImplementation(keep),
    vi.spyOn(console, "log").mockImplementation(keep),
  ];
  try {
    await command();
    return { code: process.exitCode, data: JSON.parse(text) };
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}

test("a failure's rerun command runs that case and its twin alone", async () => {
  const cwd = folderWith({ "my cases.json": toyTable("ok", "ok-other", { name: "wrong", twin: "ok" }) });
  const results = await runTarget({ engine: TOY, cases: ["my cases.json"], cwd, jobs: 1, seed: 5 });
  const words = split(results.cases.find(({ status }) => status === "fail")?.rerun ?? "");
  expect([...words.slice(0, 2), join(cwd, words[2] as string)]).toEqual([
    "npx",
    "tsx",
    join(TOY, "../../../../runner"),
  ]);
  const again = await capconf(cwd, ...words.slice(3), "--reporter", "json");
  const second = Results.parse(JSON.parse(again.stdout));
  expect([again.code, second.seed, statuses(second)]).toEqual([1, 5, { ok: "pass", wrong: "fail" }]);
});

test("explain finds the tables of capconf.yaml, even if its adapter is not there yet", async () => {
  const cwd = folderWith({ "capconf.yaml": "embedding: ./missing.ts\ncases: [t.json]", "t.json": toyTable("ours") });
  expect(await capconf(cwd, "explain", "CAP-AT-01/ours")).toMatchObject({ code: 0, stderr: "" });
});

test("shards merge to the one run, and nothing else merges", async () => {
  const names = ["ok-1", "ok-2", "ok-3", "wrong", { name: "ok-refusal", twin: "wrong" }];
  const cwd = folderWith({ "t.json": toyTable(...names) });
  const [whole, one, two] = await Promise.all(
    [undefined, { index: 1, count: 2 }, { index: 2, count: 2 }].map((shard) =>
      runTarget({ engine: TOY, cases: ["t.json"], cwd, jobs: 1, shard }),
    ),
  );
  const merged = (parts: unknown[], more = {}) => {
    const paths = parts.map((_, index) => join(cwd, `${index}.json`));
    for (const [index, path] of paths.entries()) writeFileSync(path, JSON.stringify(parts[index]));
    return outputOf(() => merge(paths, { reporter: "json", ...more }));
  };
  expect(statuses(whole as Results)["ok-refusal"]).toBe("blocked");
  expect(await merged([two, one])).toEqual({
    code: 1,
    data: { ...whole, durationMs: expect.any(Number), startedAt: expect.any(String) },
  });

  await expect(merged([one])).rejects.toThrow("shard 2/2 is missing");
  await expect(merged([one, two, one])).rejects.toThrow("shard 1/2 is repeated");
  await expect(merged([one, { ...two, seed: 2 }])).rejects.toThrow("differ in their seed");
  await expect(merged([one, { ...two, shard: { ...two?.shard, plan: "x" } }])).rejects.toThrow("differ in their cases");
  await expect(merged([one, { ...two, cases: [] }])).rejects.toThrow("the run has 5 cases");
  await expect(merged([whole])).rejects.toThrow("is not a shard");
  expect((await merged([one, { ...two, complete: false }])).data.complete).toBe(false);

  const baseline = join(cwd, "baseline.yaml");
  expect((await merged([one, two], { baseline, updateBaseline: true })).code).toBe(0);
  const known = await runTarget({ engine: TOY, cases: ["t.json"], cwd, jobs: 1, baseline, bail: true });
  expect([known.gate.holds, statuses(known).wrong, statuses(known)["ok-refusal"]]).toEqual([true, "known", "known"]);
});

test("diff sorts the changes, and exits 1 only for the worse", async () => {
  const before = [
    result("breaks"),
    result("goes"),
    result("heals", "fail"),
    result("shifts", "fail"),
    result("same", "fail"),
  ];
  const after = [
    result("breaks", "fail"),
    result("heals"),
    result("shifts", "fail", { signature: "other" }),
    result("same", "known", { signature: "outcome: Denied" }),
    result("comes"),
  ];
  const cwd = folderWith({ "a/results.json": JSON.stringify(assessed(before)), b: JSON.stringify(assessed(after)) });
  const compare = (first: string, second: string) =>
    outputOf(() => diff(join(cwd, first), join(cwd, second), { reporter: "json" }));
  const { code, data } = await compare("a", "b");
  expect(code).toBe(1);
  expect(data.cases.map(({ id, change }) => `${id.slice(10)} ${change}`)).toEqual([
    "breaks broken",
    "goes unchecked",
    "heals fixed",
    "shifts changed",
    "comes added",
  ]);
  expect(await compare("b", "b")).toMatchObject({ code: 0, data: { cases: [] } });
});

test.each([
  [["--jobs", "0"], "whole number from 1"],
  [["--engine", TOY, "--out", "file/out"], "cannot write to --out file/out"],
  [["--engine", "a", "--engine", "b"], "--engine is given twice"],
  [["--baseline", "a", "merge", "x", "--baseline", "b"], "--baseline is given twice"],
  [["--reporter", "tap", "list"], "does not take --reporter tap"],
  [["--out", "--bail"], "--out needs a value"],
  [["export", "a", "--out", "b"], "two folders"],
  [["export", ""], "an argument is empty"],
  [["--engine", "nowhere", "--jobs", "1"], "nowhere does not exist"],
])("%j is one line and exit 2", async (args, cause) => {
  const { code, stdout, stderr } = await capconf(folderWith({ file: "" }), ...args);
  expect([code, stdout, stderr.trimEnd().split("\n")]).toEqual([2, "", [expect.stringContaining(cause)]]);
});

test("explain shows a case's clause, script and expectation", async () => {
  const cwd = folderWith({ "t.json": toyTable("wrong") });
  const { stdout } = await capconf(cwd, "explain", "CAP-AT-01/wrong", "--cases", "t.json");
  expect(stdout).toMatch(/default-set-is-empty \(CAP .*script +│ wrong.*expected +│ .*Completed/s);
});

test("explain shows what a case in code runs and expects, from its run on the reference", async () => {
  const { stdout } = await capconf(folderWith(), "explain", "CAP-AT-25/n-1/deprecation-warning");
  expect(stdout).toMatch(/script +│ print\(1\).*command +│ .*tsumugi main.tsg.*answer +│ .*expected +│ \{"exit":0/s);
});

test("export writes tables that read back as the same cases", async () => {
  const cwd = folderWith();
  expect((await capconf(cwd, "export", "out", "--only", "CAP-AT-06")).code).toBe(0);
  const read = (name: string) => JSON.parse(readFileSync(join(cwd, "out", name), "utf8"));
  const { casesFromTable } = await import("../../runner/input/tables.ts");
  const ids = (cases: { id: string }[]) => new Set(cases.map(({ id }) => id));
  const exported = ids(read("cases.json").filter(({ kind }) => kind));
  expect(exported.size).toBeGreaterThan(0);
  expect(ids(await casesFromTable(read("tables.json"), "tables.json"))).toEqual(exported);
  expect(read("vectors/capability-set-id.json")[0]).toHaveProperty("bytes");
});

async function folderWithGreenRun(files: Record<string, string> = {}) {
  const cwd = folderWith(files);
  await writeReports(join(cwd, "out"), assessed([result("ok")]));
  return { cwd, left: () => readdirSync(join(cwd, "out")).filter((name) => !name.startsWith(".")) };
}

test.each([[["--engine", "nowhere", "--jobs", "1"]], [["--jobs", "0"]], [["--timeout"]], [["merge", "absent"]]])(
  "%j leaves no earlier result in --out, and keeps the user's files",
  async (args) => {
    const { cwd, left } = await folderWithGreenRun({ "out/notes.md": "mine" });
    expect([(await capconf(cwd, ...args, "--out", "out")).code, left()]).toEqual([2, ["notes.md"]]);
  },
);

test("earlier results are gone before the target loads, so a killed run leaves none", async () => {
  const { cwd } = await folderWithGreenRun({
    "t.mjs": `import fs from "node:fs"; throw "sees " + fs.existsSync(new URL("out/results.json", import.meta.url));`,
  });
  expect((await capconf(cwd, "--engine", "t.mjs", "--jobs", "1", "--out", "out")).stderr).toContain("sees false");
});

test("an input is not replaced, under whatever name, nor when the command is mistyped", async () => {
  const { cwd, left } = await folderWithGreenRun();
  const [out, link] = [join(cwd, "out"), join(cwd, "link")];
  symlinkSync(out, link);
  await expect(diff(out, out, { reporter: "json", out: link })).rejects.toThrow("which this command reads");
  await expect(merge([join(link, "results.json")], { reporter: "json", out })).rejects.toThrow(
    "which this command reads",
  );
  expect((await capconf(cwd, "dif", "link", "b", "--out", "out")).code).toBe(2);
  expect(left()).toHaveLength(7);
});

test("export replaces its own files, but no table that was edited or that the target lists", async () => {
  const cwd = folderWith({ "t.json": toyTable("ok"), "lists.yaml": "cli: { command: x }\ncases: [out/tables.json]" });
  const [out, tables] = [join(cwd, "out"), join(cwd, "out/tables.json")];
  const again = (more = {}) => exportAll(out, { cwd, cases: ["t.json"], ...more });
  const quiet = vi.spyOn(console, "log").mockImplementation(() => {});
  await again();
  await expect(again({ engine: "lists.yaml" })).rejects.toThrow("which the target lists");
  rmSync(join(out, ".capconf-files.json"));
  await again();
  quiet.mockRestore();
  writeFileSync(tables, readFileSync(tables, "utf8").replace('"script":"ok"', '"script":"mine"'));
  // As a person's edit would be, it is later than the export by more than a tick of the file system's clock.
  utimesSync(tables, new Date(), new Date(Date.now() + 1000));
  await expect(again()).rejects.toThrow(`will not replace ${tables}`);
  rmSync(join(out, ".capconf-files.json"));
  await expect(again()).rejects.toThrow(`will not replace ${tables}`);
  expect([readFileSync(tables, "utf8").includes("mine"), existsSync(join(out, "cases.json"))]).toEqual([true, true]);
});

/** Runs code under the command's guards. */
async function guarded(code: string) {
  const from = (name: string) => JSON.stringify(join(ROOT, `runner/commands/${name}.ts`));
  const source = `import { guardProcess } from ${from("ending")}; import { Interruption } from ${from("interruption")}; ${code}`;
  const child = execFile(process.execPath, [...RUNNER.slice(0, 2), "--input-type=module", "-e", source]);
  let stderr = "";
  child.stderr?.on("data", (chunk) => (stderr += chunk));
  return [(await once(child, "close"))[0], stderr];
}

test.each([
  ["setInterval(() => { throw new Error('oops') })", "unexpected error: Error: oops"],
  ["setInterval(() => Promise.reject('oops'))", "unexpected error: oops"],
  ["", "the command stopped before it had a result"],
])("the unexpected is one line and exit 2 (%#)", async (code, cause) => {
  expect(await guarded(`guardProcess(new Promise(() => {})); ${code}`)).toEqual([2, `capconf: ${cause}\n`]);
});

test.skipIf(process.platform === "win32")("a signal ends a run whose cleaning up is stuck", async () => {
  const hurried = "const later = setTimeout; globalThis.setTimeout = (act) => later(act);";
  expect(
    await guarded(`${hurried} new Interruption().listen(); setInterval(() => {}, 1000); process.kill(process.pid);`),
  ).toEqual([143, ""]);
});

test("a command claims the adapter's phase unless it states its own", async () => {
  const command = [process.execPath, "--import", import.meta.resolve("tsx"), join(ROOT, "impl/cli/index.ts")];
  const statusWith = async (cli) => {
    const folder = folderWith({ "capconf.json": JSON.stringify({ embedding: TOY, cli: { command, ...cli } }) });
    const only = "TM-AT-05/default-fuel/each-repl-input";
    const { cases } = await runTarget({
      engine: join(folder, "capconf.json"),
      only: [only],
      surface: "cli",
      backend: "tree",
    });
    return cases.find(({ id }) => id === only)?.status;
  };
  expect(await statusWith({ backends: ["tree"] })).toBe("skipped");
  expect(await statusWith({ backends: ["tree"], phase: 3 })).toBe("pass");
}, 120_000);

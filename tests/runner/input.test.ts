import { execFileSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { readDocument } from "../../runner/input/documents.ts";
import { casesFromTable } from "../../runner/input/tables.ts";
import { defineTarget } from "../../runner/input/target.ts";
import { runTarget } from "../../runner/run.ts";
import { CLAUSE, folderWith, TOY, toyTable } from "./helpers.ts";

const YAML = "# ours\nname: té\ncli:\n  command: tsumugi\n";
const ADAPTER =
  "{ describe: () => ({ name: 'found', languageRevision: '', backends: ['tree'], phase: 2, orders: [] }) }";

test.each([
  ["capconf.yaml", `\ufeff${YAML.replaceAll("\n", "\r\n")}`],
  ["capconf.yml", Buffer.from(`\ufeff${YAML}`, "utf16le")],
  ["capconf.yaml", Buffer.from(`\ufeff${YAML}`, "utf16le").swap16()],
  ["capconf.json", '\ufeff{ // ours\r\n "name": "té", "cli": { "command": "tsumugi", }, }'],
])("%s reads the same however it was saved (%#)", async (name, content) => {
  const { definition } = await defineTarget({}, folderWith({ [name]: content }));
  expect(definition).toEqual({ name: "té", cli: { command: "tsumugi" } });
});

test.each([
  ["cli:\n  comand: x\n", /capconf.yaml: .*comand/],
  ["embedding:\n  command: x\n  env: { A: [] }\n", /capconf.yaml: embedding.env.A: /],
  ["cli: {command: a}\ncli: {command: b}\n", /capconf.yaml: .*unique at line 2/],
  ["cli: {command: a}\n---\ncli: {command: b}\n", /one YAML document, and a second begins at line 2/],
  ["cli: {command: !env A}", /Unresolved tag: !env/],
  ["cli: {command: a, env: {__proto__: b}}", /__proto__ cannot be used/],
  ["cli: {command: a, env: {A=b: c}}", /cli.env: a name is empty or holds =/],
  ["cli: {command: a}\ndocuments: [capconf.yaml, gone.md]", /documents: nothing matches gone.md/],
  ["acl: {command: a}\ndocuments: [capconf.yaml]", /documents: it is for a Tsumugi engine/],
  ["acl: {command: a, tools: [{name: t, needs: {}}, {name: t, needs: {}}]}", /t has two rows/],
  ["name: x\n", /has no surface to test/],
  ["embedding: cargo run\n", /A command is written as/],
  [Buffer.from(YAML, "latin1"), /cannot read .*capconf.yaml: .*utf-8/],
])("a mistake in a target file is named (%#)", async (content, message) => {
  await expect(defineTarget({}, folderWith({ "capconf.yaml": content }))).rejects.toThrow(message);
});

test("a program given as the target is told which options take one", async () => {
  const cwd = folderWith({ tsumugi: Buffer.from([0x7f, 0xff, 0x00]) });
  await expect(defineTarget({ engine: "tsumugi" }, cwd)).rejects.toThrow("name it with --cli");
});

test("a shorthand replaces a command and keeps the rest; each path is relative to where it was written", async () => {
  const cwd = folderWith({ "sub/t.yaml": "cli: { command: ./old, env: { A: b } }" });
  const target = await defineTarget({ engine: "sub/t.yaml", cli: "./new --flag", mcp: "serve", release: "n-1" }, cwd);
  expect(target).toEqual({
    folder: join(cwd, "sub"),
    definition: {
      cli: { command: [join(cwd, "new"), "--flag"], env: { A: "b" }, release: "n-1" },
      acl: { command: "serve" },
    },
  });
});

test("a package's main may be TypeScript in CommonJS scope", async () => {
  const cwd = folderWith({
    "engine/package.json": '{ "main": "src/main" }',
    "engine/src/main.ts": `const adapter: object = ${ADAPTER};\nexport default adapter;`,
    "t.json": toyTable("ok"),
  });
  const { target, cases } = await runTarget({ engine: "engine", cases: ["t.json"], cwd, jobs: 1 });
  expect([target.name, cases[0]?.findings?.[0]?.actual]).toEqual(["found", "not implemented: the step `buildEngine`"]);
});

test("input past a limit is refused", async () => {
  const laughs = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`).join("\n");
  const folder = folderWith({
    "deep.json": "[".repeat(100_000) + "]".repeat(100_000),
    "deep.yaml": "[".repeat(200) + "]".repeat(200),
    "cycle.yaml": "&a [*a]",
    "laughs.yaml": `a0: &a0 x\n${laughs}`,
    "large.yaml": "",
  });
  truncateSync(join(folder, "large.yaml"), 17 * 2 ** 20);
  const read = (name: string) => expect(readDocument(join(folder, name))).rejects;
  for (const name of ["deep.json", "deep.yaml", "cycle.yaml"]) await read(name).toThrow("more than 100 levels");
  await read("laughs.yaml").toThrow("its aliases stand for more than");
  await read("large.yaml").toThrow("larger than 16 MiB");
});

test("aliases of an empty list or of merges count towards the limit", async () => {
  const nested = (first: string, wrap: (aliases: string) => string) =>
    [
      `a0: &a0 ${first}`,
      ...Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} ${wrap(Array(9).fill(`*a${n}`).join())}`),
    ].join("\n");
  const files = {
    "lists.yaml": nested("[]", (all) => `[${all}]`),
    "merges.yaml": nested("{}", (all) => `{ <<: [${all}] }`),
  };
  const folder = folderWith(files);
  for (const name in files)
    await expect(readDocument(join(folder, name))).rejects.toThrow("its aliases stand for more than");
});

test("anchors and merges read as the YAML library reads them", async () => {
  const text =
    "a: &a {x: 1, y: [&s s, ~]}\nb: &b {y: 2, z: *s}\nc: {x: 0, <<: [*a, *b]}\nd: &a [&a 5]\ne: *a\nf: {<<: *b, z: 3}\ng:\n*s : [k: v]\n";
  expect(await readDocument(join(folderWith({ "t.yaml": text }), "t.yaml"))).toEqual(parse(text, { merge: true }));
});

test("a key keeps its spelling, and none is dropped", async () => {
  const folder = folderWith({
    "names.yaml": "1.10: a\n007: b",
    "fine.json": '{ "a": { "a": "\\"a\\": {" }, "b": [{ "a": "a" }, { "a": 2 }] }',
    "twice.json": '{ "a": {},\n "\\u0061": 2 }',
    "proto.json": '{ "env": { "__proto__": "x" } }',
  });
  const read = (name: string) => expect(readDocument(join(folder, name)));
  await read("names.yaml").resolves.toEqual({ "1.10": "a", "007": "b" });
  await read("fine.json").resolves.toHaveProperty("b.1.a", 2);
  await read("twice.json").rejects.toThrow("the key a is not unique at line 2");
  await read("proto.json").rejects.toThrow("__proto__ cannot be used");
});

test.skipIf(process.platform === "win32")("a pipe or a folder is no file", async () => {
  const folder = folderWith();
  execFileSync("mkfifo", [join(folder, "capconf.yaml")]);
  await expect(defineTarget({}, folder)).rejects.toThrow("it is a pipe or a device");
  await expect(readDocument(folder)).rejects.toThrow("it is a folder");
});

test("of two target files, neither is chosen in silence", async () => {
  const cwd = folderWith({ "capconf.yaml": YAML, "capconf.json": "{}" });
  await expect(defineTarget({}, cwd)).rejects.toThrow("several target files");
});

test("--adapter keeps the target's env and cwd", async () => {
  const cwd = folderWith({ "t.yaml": "embedding: { command: old, cwd: sub, env: { A: b } }" });
  const { definition } = await defineTarget({ engine: "t.yaml", adapter: "new" }, cwd);
  expect(definition.embedding).toEqual({ command: "new", cwd: "sub", env: { A: "b" } });
});

test.each([
  [{ kind: "RuntimeError", code: "capabilty" }, "choose from argument"],
  [{ kind: "Completed", code: "0" }, "which has none"],
  [{ kind: "Exited", code: "07" }, "whole number"],
])("a row that expects %j is refused", async (outcome, cause) => {
  const rows = [{ name: "a", clause: CLAUSE, script: "", expect: { outcome } }];
  await expect(casesFromTable({ requirement: "CAP-AT-01", rows }, "t.json")).rejects.toThrow(cause);
});

test.each([[null], [{}], [() => []], [{ run() {} }]])("%o is no table", async (data) => {
  await expect(casesFromTable(data, "t.ts")).rejects.toThrow("t.ts: expected a table");
});

test.each([
  [{ out: "dir" }, "no option `out`"],
  [{ only: "CAP-AT-01" }, "`only` must be a list"],
  [{ baseline: "" }, "`baseline` must be a string that is not empty"],
  [{ timeout: Number.NaN }, "`timeout` must be a whole number"],
  [{ shard: "1/2" }, "`shard` must be { index, count }"],
  [{ jobs: 2, onTrace() {} }, "--jobs 2 cannot take effect"],
  [{ stress: 1 }, "--stress has no effect"],
  [{ phase: 7 }, "--phase 7 has no effect"],
])("the library refuses %j", async (options, cause) => {
  const cwd = folderWith({ "t.json": toyTable("ok") });
  await expect(runTarget({ engine: TOY, cases: ["t.json"], cwd, jobs: 1, ...options })).rejects.toThrow(cause);
});

import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readDocument } from "../../runner/input/documents.ts";
import { defineTarget } from "../../runner/input/target.ts";
import { runTarget } from "../../runner/run.ts";
import { folderWith, toyTable } from "./helpers.ts";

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
  await read("laughs.yaml").toThrow("alias count");
  await read("large.yaml").toThrow("larger than 16 MiB");
});

/** What works by hand works under the kit, or the kit says what is in the way. */
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { preflight } from "../../harness/drivers/cli/preflight.ts";
import { PipeChannel } from "../../harness/drivers/mcp/channels.ts";
import { commandWords } from "../../harness/process/command.ts";
import { blockedByMove } from "../../runner/child/moved-folder.ts";
import { temporaryFolder } from "../../runner/folders.ts";
import { findModule } from "../../runner/input/modules.ts";
import { runTarget } from "../../runner/run.ts";
import { connectWire } from "../../runner/wire/connect.ts";
import { contextFor, scratch } from "../cli/harness.ts";
import { folderWith, statuses, TOY, toyTable } from "./helpers.ts";

function started(command, files, env = {}) {
  const { target } = contextFor(command, { backends: ["tree"], env: { ...process.env, ...env } });
  const folder = folderWith(files);
  return preflight({ ...target, folder, callerFolder: folder }, scratch());
}

const PRINTS = "console.log(1)";

test.each([
  ["node dist/cli", { "dist/cli.js": PRINTS }],
  ["sh engine", { engine: "echo 1" }],
  ["node -r hook cli.js", { "node_modules/hook/index.js": PRINTS, "cli.js": "" }],
  ["node --import=./a#b/hook.mjs cli.js", { "a#b/hook.mjs": PRINTS, "cli.js": "" }],
  ["python3 -m engine", { "engine.py": "print(1)" }],
  ["N=1 sh engine", { engine: "echo $N" }],
  ["sh engine cli.ts", { engine: 'cat "$TSX_TSCONFIG_PATH"', "tsconfig.json": "1" }],
])("`%s` starts from a scratch folder", async (command, files) => {
  expect((await started(command, files)).backends).toEqual(["tree"]);
});

test("a command that needs a variable is told which", () =>
  expect(started("sh engine", { engine: "echo $ENGINE_HOME" }, { ENGINE_HOME: "1" })).rejects.toThrow(
    "with your variable ENGINE_HOME, which",
  ));

test("a command that needs its working folder is told so", () =>
  expect(started("sh engine", { engine: "cat one", one: "1" })).rejects.toThrow("in its working folder"));

test("a shell's operator is refused, unless it is quoted", async () => {
  await expect(commandWords("cd x && ./engine")).rejects.toThrow("`&&` would be an argument");
  expect(await commandWords("sh -c 'a && b' '|'")).toEqual(["sh", "-c", "a && b", "|"]);
});

test("each of two projects is loaded with its own tsconfig.json", async () => {
  const project = (name, type) => ({
    [`${name}/package.json`]: JSON.stringify({ type }),
    [`${name}/tsconfig.json`]:
      '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] }, "experimentalDecorators": true } }',
    [`${name}/src/name.ts`]: `export let name = ""; class A { @((_, key) => { name = key; }) ${name}() {} }`,
    [`${name}/adapter.ts`]: `import { name } from "@/name"; export { default } from ${JSON.stringify(TOY)};
      if (name !== "${name}") throw new Error("got " + name);`,
  });
  const cwd = folderWith({ ...project("a", "module"), ...project("b", "module"), "rows.json": toyTable("pass") });
  const results = await runTarget({ engine: "a/adapter.ts", against: "b/adapter.ts", cases: ["rows.json"], cwd });
  expect(statuses(results).pass).toBe("pass");
});

test("a package is found by its exports", async () => {
  const folder = folderWith({
    "package.json": '{ "exports": { ".": { "types": "a", "import": "./b.js" } } }',
    "b.js": "",
  });
  expect(await findModule(folder)).toBe(join(folder, "b.js"));
});

test("an adapter that misses a file of its project blames no engine", () => {
  const actual = "`compile` threw Error: ENOENT: no such file or directory, open 'prelude.tsg'";
  const failure = { status: "fail", findings: [{ check: "adapter", expected: "", actual }], evidence: {} };
  expect(blockedByMove(failure, folderWith({ "prelude.tsg": "" }))).toMatchObject({ status: "blocked" });
  expect(blockedByMove(failure, folderWith())).toBeUndefined();
});

test.each([
  ["os=linux,node=20", false],
  ['a "b"', false],
  ["a{b}", false],
  ["a b=é", true],
])("whether scratch folders go in a TMPDIR named %s is %s", (name, used) => {
  const folder = join(folderWith({ [`${name}/a`]: "" }), name);
  vi.stubEnv("TMPDIR", folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(temporaryFolder()).toBe(used ? folder : realpathSync("/tmp"));
});

test.each([
  ['Compiling... {"jsonrpc":"2.0"}\n', "Compiling"],
  ['{"jsonrpc":"2.0"}', "no newline"],
  ["", "flushed"],
])("a server that is silent after %j is told why", async (output, cause) => {
  const stdout = new PassThrough();
  const channel = new PipeChannel({ stdout });
  stdout.write(output);
  await new Promise(setImmediate);
  expect(channel.silence).toContain(cause);
});

test("an adapter that does not answer is told to flush", () =>
  expect(
    connectWire(
      { command: "sh -c 'sleep 60'" },
      { cwd: scratch(), env: process.env, folder: scratch(), startupMs: 100 },
    ),
  ).rejects.toThrow("flush"));

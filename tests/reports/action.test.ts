import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { scratch } from "./scratch.ts";

const ROOT = join(import.meta.dirname, "../..");
const action = parse(readFileSync(join(ROOT, "action.yml"), "utf8"));
const [step] = action.runs.steps;
const lacks = (tool: string) => spawnSync(tool, ["--version"]).status !== 0;

/** Records its arguments, prints a workflow command as an engine might, and exits as told. */
const RECORDING_CAPCONF = `#!/usr/bin/env node
const fs = require("node:fs");
const args = process.argv.slice(2);
const status = Number(process.env.EXIT_WITH);
fs.writeFileSync("args.json", JSON.stringify(args));
process.stderr.write("::error::from the engine");
if (status !== 2) {
  fs.mkdirSync(args.at(-1), { recursive: true });
  fs.writeFileSync(args.at(-1) + "/summary.md", "new summary");
  fs.writeFileSync(args.at(-1) + "/annotations.txt", "::warning::new annotation\\n");
}
process.exitCode = status;
`;

/** Runs the step as GitHub does, in a project that has capconf installed. */
function runAction(inputs: Record<string, string>, exitWith = 0, files: Record<string, string> = {}) {
  const folder = scratch();
  const project = { "package.json": "{}", "job.md": "", "node_modules/.bin/capconf": RECORDING_CAPCONF, ...files };
  for (const [path, content] of Object.entries({ ...project, "step.sh": step.run })) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { mode: 0o755 });
  }
  const evaluate = (text: string) =>
    text.replace(/\$\{\{ inputs\.(\S+) }}/, (_, name) => inputs[name] ?? action.inputs[name].default);
  const variables = Object.entries<string>(step.env).map(([name, value]) => [name, evaluate(value)]);
  const { status, stdout } = spawnSync("bash", ["--noprofile", "--norc", "-eo", "pipefail", "step.sh"], {
    cwd: join(folder, evaluate(step["working-directory"])),
    encoding: "utf8",
    env: {
      PATH: process.env.PATH,
      HOME: folder,
      npm_config_offline: "true",
      npm_config_update_notifier: "false",
      EXIT_WITH: String(exitWith),
      GITHUB_STEP_SUMMARY: join(folder, "job.md"),
      ...Object.fromEntries(variables),
    },
  });
  const read = (name: string) => readFileSync(join(folder, name), "utf8");
  return {
    status,
    args: existsSync(join(folder, "args.json")) ? JSON.parse(read("args.json")) : undefined,
    summary: read("job.md"),
    ...("docs/summary.md" in files && { kept: read("docs/summary.md") }),
    obeyed: stdout.replace(/^::stop-commands::(.+)\n[\s\S]*?^::\1::\n/m, ""),
  };
}

test("no input is interpolated into the script", () => {
  expect(action.runs.steps).toHaveLength(1);
  expect(step.run).not.toContain("${{");
});

describe.skipIf(process.platform === "win32" || lacks("bash"))("the step (needs a POSIX bash)", () => {
  test("passes words on unexpanded, publishes, and fails as capconf does", () => {
    const args = `--cli "cargo run --"\n--require '*' * $HOME ;echo $(echo) \`echo\``;
    expect(runAction({ args, out: "my $out" }, 1)).toEqual({
      status: 1,
      args: ["--cli", "cargo run --", "--require", "*", "*", "$HOME", ";echo", "$(echo)", "`echo`", "--out", "my $out"],
      summary: "new summary",
      obeyed: "::warning::new annotation\n",
    });
  });

  test("a shard publishes nothing", () => {
    expect(runAction({ args: "--shard 1/2", publish: "false" })).toMatchObject({ status: 0, summary: "", obeyed: "" });
  });

  test("merges every results file under a folder", () => {
    const shards = { "shards/a 1/results.json": "", "shards/b/results.json": "" };
    const { status, args } = runAction({ merge: "shards" }, 0, shards);
    expect(status).toBe(0);
    expect([args[0], ...args.slice(1, -2).sort()]).toEqual(["merge", ...Object.keys(shards)]);
  });

  test("a run that cannot start does not publish an earlier one", () => {
    const { status, summary, obeyed } = runAction({}, 2, { "capconf-out/summary.md": "old and green" });
    expect(status).toBe(2);
    expect(summary).toMatch(/^## ❌ capconf could not run.*\n$/);
    expect(obeyed).toMatch(/^::error title=capconf::capconf could not run/);
  });

  test("a summary.md that capconf refused to replace is kept", () => {
    expect(runAction({ out: "docs" }, 2, { "docs/summary.md": "mine" })).toMatchObject({ status: 2, kept: "mine" });
  });

  test.each([
    [{ args: "--engine . --require 'phase:2" }, "open quote"],
    [{ merge: "missing" }, "names no folder"],
    [{ out: "" }, "is empty"],
  ])("refuses %j", (inputs, cause) => {
    expect(runAction(inputs)).toMatchObject({ status: 2, args: undefined, obeyed: expect.stringContaining(cause) });
  });
});

test.skipIf(lacks("shellcheck"))("the script is clean (needs shellcheck)", () => {
  const { status, stdout } = spawnSync("shellcheck", ["--shell=bash", "-"], { input: step.run, encoding: "utf8" });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});

test.skipIf(lacks("actionlint"))("the examples, the starters and the action fit together (needs actionlint)", () => {
  // actionlint checks an action, and the inputs given to it, only where a repository's workflows can find it.
  const folder = scratch();
  mkdirSync(join(folder, ".git"));
  // The folders among the examples hold target files, which are YAML but no workflows.
  for (const name of readdirSync(join(ROOT, "examples")).filter((name) => name.endsWith(".yml"))) {
    cpSync(join(ROOT, "examples", name), join(folder, ".github/workflows", name));
  }
  for (const starter of ["rust", "typescript"]) {
    const workflow = join(ROOT, "templates", starter, ".github/workflows/capconf.yml");
    cpSync(workflow, join(folder, `.github/workflows/${starter}.yml`));
  }
  cpSync(join(ROOT, "action.yml"), join(folder, "node_modules/capconf/action.yml"));
  const { status, stdout } = spawnSync("actionlint", { cwd: folder, encoding: "utf8" });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});

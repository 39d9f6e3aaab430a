/** The kit tests what a command gives by hand in its project, or refuses it. */
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { writeTree } from "../../harness/disk.ts";
import { runCli } from "../../harness/drivers/cli/driver.ts";
import { anchored, engineCommand } from "../../harness/drivers/cli/launcher.ts";
import { preflight } from "../../harness/drivers/cli/preflight.ts";
import { contextFor, scratch, shell } from "./harness.ts";

function inProject(files, command, more = {}) {
  const context = contextFor(command, more);
  context.target.folder = scratch();
  writeTree(context.target.folder, files);
  return context;
}

test.each(["go run .", "npm run cli --", "uv run tsumugi", "env A=1 make run", "npx -p a b", "mise exec -- tsumugi"])(
  "`%s` is refused",
  (command) => expect(engineCommand(contextFor(command).target)).rejects.toThrow(/working folder.* Name the/),
);

test.each(["npx tool a", "npx -y tool a", "npm exec -- tool a", "npm exec tool -- a"])(
  "`%s` is the project's own tool",
  async (command) => {
    const { target } = inProject({ "node_modules/.bin/tool": "" }, command);
    expect(await engineCommand(target)).toEqual([join(target.folder, "node_modules/.bin/tool"), "a"]);
  },
);

describe.skipIf(process.platform === "win32")("a shim that picks by folder", () => {
  const shim = shell("grep -qs unusable .python-version && exit 1; echo 1");

  test("is refused where the project pins a version", () =>
    expect(preflight(inProject({ ".python-version": "3.12" }, shim).target, scratch())).rejects.toThrow(
      "reads .python-version from its working folder",
    ));

  test("runs where the project pins only other tools", async () => {
    expect((await preflight(inProject({ ".nvmrc": "22" }, shim).target, scratch())).backends).toContain("tree");
  });
});

describe.skipIf(process.platform === "win32" || spawnSync("cargo", ["-V"]).status !== 0)(
  "cargo run",
  { timeout: 120_000 },
  () => {
    const project = (config) => ({
      "Cargo.toml": '[package]\nname = "engine"\nversion = "0.1.0"\nedition = "2021"\n',
      ".cargo/config.toml": config,
      "src/main.rs": `fn main() {
      let at_run = ["OF_CONFIG", "OF_CALLER"].map(|name| std::env::var(name).is_ok());
      let at_build = [option_env!("OF_CALLER").is_some(), option_env!("OF_PREFIX").is_some(), cfg!(fast)];
      print!("{:?} {:?} {:?}", at_build, at_run, std::env::args().skip(1).collect::<Vec<_>>());
    }`,
    });

    test("builds with the project's settings and the caller's variables, which no case then sees", async () => {
      const config = '[build]\nrustflags = ["--cfg", "fast"]\n[env]\nOF_CONFIG = "1"\n';
      const context = inProject(project(config), [], { env: { ...process.env, OF_CALLER: "1" } });
      // As for --cli beside a target file in another folder.
      context.target.definition.cli.command = anchored(
        "env OF_PREFIX=1 cargo -q r -- own".split(" "),
        context.target.folder,
      );
      context.target.folder = scratch();
      const { stdout } = await runCli(context, { script: "" });
      expect(stdout).toBe('[true, true, true] [true, false] ["own", "main.tsg"]');
    });

    test.each([
      ["a runner of its own", "[target.'cfg(all())']\nrunner = \"env\"\n"],
      ["sets TSUMUGI_SANDBOX", '[env]\nTSUMUGI_SANDBOX = "."\n'],
    ])("is refused: %s", (cause, config) =>
      expect(engineCommand(inProject(project(config), "cargo run").target)).rejects.toThrow(cause),
    );

    test("is refused for two releases that build one file", async () => {
      const { target } = inProject(project(""), "cargo run", { otherRelease: "cargo run --all-features" });
      await engineCommand(target, "n");
      await expect(engineCommand(target, "n-1")).rejects.toThrow("its own --target-dir");
    });
  },
);

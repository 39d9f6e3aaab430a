/** A maintainer's folder of scripts, compared in one command. */
import { symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { snapshotTree } from "../../harness/disk.ts";
import { steadied } from "../../harness/models/comparison/varying.ts";
import reference from "../../impl/adapter/index.ts";
import { casesFromScripts } from "../../runner/input/scripts.ts";
import { runTarget } from "../../runner/run.ts";
import { contextFor } from "../audit/context.ts";
import { contextFor as commandContext, REFERENCE } from "../cli/harness.ts";
import { folderWith, statuses } from "../runner/helpers.ts";
import { withVmThat } from "./rewriting.ts";

const FILES = {
  "scripts/edits.tsg":
    'print(read_file("data.txt"))\nwrite_file("data.txt", "new")\nwrite_file("linked.txt", "new")\nwrite_file("/tmp/a", input())',
  "scripts/edits.stdin": "typed\n",
  "scripts/data.txt": "old",
  "scripts/loops.tsg": 'import "@lib/two.tsg"\nfor n in [1, 2]\n  if n < two()\n    continue\n  end\n  print(n)\nend',
  "scripts/lib/two.tsg": "fn two()\n  return 2\nend",
  "scripts/a typo.tsg": "let = 1",
  "outside.txt": "old",
};

function caseOn(surface: string, given: string, folder: string, kind = "scripts") {
  return casesFromScripts(given, folder).find((each) => each.surface === surface && each.id.includes(`/${kind}/`));
}

test("a folder is compared tree against VM, and names the script that differs", async () => {
  const cwd = folderWith(FILES);
  const engine = join(import.meta.dirname, "rewriting.ts");
  expect(statuses(await runTarget({ engine, cases: ["scripts"], cwd, jobs: 1 }))).toEqual({
    "scripts/scripts/a+20+typo": "skipped",
    "scripts/scripts/edits": "pass",
    "scripts/scripts/lib/two": "pass",
    "scripts/scripts/loops": "fail",
  });
});

test("one engine is compared with another", async () => {
  const loops = caseOn("embedding", "scripts/l*.tsg", folderWith(FILES), "against");
  const against = (await contextFor(reference)).target;
  const broken = withVmThat((source) => source.replace("continue", "break"));
  expect((await loops.run(await contextFor(broken, { against, backend: "tree" }))).status).toBe("pass");
  expect((await loops.run(await contextFor(broken, { against, backend: "vm" }))).status).toBe("fail");
});

test("a command works on a copy, also of what a link points to", async () => {
  const folder = folderWith(FILES);
  symlinkSync("../outside.txt", join(folder, "scripts/linked.txt"));
  const before = snapshotTree(folder);
  const context = commandContext(REFERENCE);
  context.target.facts.cli = { release: "n", phase: 7, backends: ["tree", "vm"] };
  expect(await caseOn("cli", "scripts/edits.tsg", folder).run(context)).toEqual({ status: "pass" });
  expect(snapshotTree(folder)).toEqual(before);
});

/** A command whose scripts are shell scripts. `$VM` is set under `--vm`. */
function verdictOfShell(script: string, engine = '. "$1"') {
  const context = commandContext(["sh", "-c", `[ "$1" = --vm ] && VM=vm && shift; ${engine}`, "sh"]);
  return caseOn("cli", "a.tsg", folderWith({ "a.tsg": script })).run(context);
}

test.each([
  ["a changing number", "echo at $$", "pass"],
  ["a changing line", "mktemp -u XXXXXXXXXXXX", "skipped"],
  ["a difference after a changing line", 'mktemp -u XXXXXXXXXXXX; echo "$VM"', "fail"],
  ["a difference beside a changing number", 'echo "$$ $VM"', "fail"],
  ["a file that only one side writes", 'echo 1; [ -z "$VM" ] || echo 1 > made', "fail"],
  ["its own folder", "pwd", "pass"],
])("a script that shows %s", async (_, script, status) => {
  expect((await verdictOfShell(script)).status).toBe(status);
});

test("a script that may change files is not given to a command that ignores its sandbox", async () => {
  const writesAnywhere = `echo x > "$(cut -d '"' -f 2 "$1")"`;
  expect(await verdictOfShell('write_file("a", "x")', writesAnywhere)).toMatchObject({
    status: "skipped",
    reason: expect.stringContaining("does not keep a script to the folder"),
  });
});

test("only a clock excuses a VM that varies where the tree is steady", () => {
  const runs = (...lines) => lines.map((line) => ({ stdout: [line] }));
  expect(steadied(runs("0", "0"), runs("0", "1"), false).actuals).toEqual(runs("0", "1"));
  expect(steadied(runs("0", "0"), runs("0", "1"), true).actuals).toEqual(runs("#", "#"));
});

test("a module outside the folder comes along", async () => {
  const folder = folderWith({ "t/a.tsg": 'import "../lib/b.tsg"', "lib/b.tsg": "echo", "lib/private.txt": "" });
  const context = commandContext(["sh", "-c", 'test "$(ls ../lib)" = b.tsg && echo "$1"', "sh"]);
  const { findings } = await caseOn("cli", "t", folder).run(context);
  expect(findings).toMatchObject([{ expected: "tree: ./a.tsg", actual: "vm: --vm" }]);
});

test("a link in a circle is followed once, and a folder that is too large is refused", () => {
  const folder = folderWith({ "a.tsg": "" });
  symlinkSync(".", join(folder, "again"));
  expect(new Set(casesFromScripts(".", folder).map(({ id }) => id)).size).toBe(2);
  truncateSync(join(folder, "a.tsg"), 2 ** 26);
  expect(() => casesFromScripts(".", folder)).toThrow("more than 5000 files or 32 MiB");
});

test("a glob that matches nothing is refused", () => {
  expect(() => casesFromScripts("scripts/z*.tsg", folderWith(FILES))).toThrow("names no .tsg file");
});

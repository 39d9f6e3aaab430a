/** Runs the README's commands. The first is the whole reference. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { join as joinWords, split } from "shlex";
import { globSync } from "tinyglobby";
import { afterAll, expect, test } from "vitest";
import reference from "../../impl/index.ts";
import manifest from "../../package.json" with { type: "json" };

const scratch = mkdtempSync(join(tmpdir(), "capconf-readme-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const commands = [...readFileSync("README.md", "utf8").matchAll(/^npx (?:tsx runner|capconf) (.*?)(?: +#.*)?$/gm)];
const [whole, ...others] = commands.map(([, words]) => words);

/** What stands in for the reader's own things, and how much of them to run. */
const STAND_INS = {
  "path/to/tsumugi": async () => [joinWords(await reference.cli.command()), "--only", "CAP-AT-02/env/granted"],
  "python -m cpersona": async () => [joinWords(await reference.acl.command()), "--only", "ACL-AT-04"],
  init: () => ["init", join(scratch, "engine")],
  "capconf-out": () => [join(scratch, "out")],
};

async function run(command, ...more) {
  const words = await Promise.all(split(command).map((word) => STAND_INS[word]?.() ?? word));
  return spawnSync("npx", ["tsx", "runner", ...words.flat(), ...more], { encoding: "utf8" });
}

test("the reference fails nothing, and conforms wherever the machine can show it", { timeout: 900_000 }, async () => {
  const { status, stdout } = await run(whole, "--out", join(scratch, "whole"));
  expect(status, stdout).toBe(0);
  expect(stdout.match(/^\S (CAP|TM|ACL)-AT-\d\d /gm)).toHaveLength(70);
  const { cases, requirements } = JSON.parse(readFileSync(join(scratch, "whole/results.json"), "utf8"));
  expect(cases.filter((each) => each.advisories)).toEqual([]);
  expect(cases.filter((each) => each.status === "pass").length).toBeGreaterThan(20_000);
  const equipped = ["strace", "prlimit"].every((tool) => spawnSync(tool, ["-V"]).status === 0) && process.env.CI;
  if (equipped) expect(requirements.filter((each) => each.status !== "pass").map(({ id }) => id)).toEqual([]);
});

test.each(others)("npx capconf %s", async (command) => {
  const { status, stdout, stderr } = await run(command);
  expect(status, stdout + stderr).toBe(0);
  expect(stdout).not.toBe("");
});

test("the tables of docs/add-a-case.md pass", async () => {
  const tables = [...readFileSync("docs/add-a-case.md", "utf8").matchAll(/```yaml\n(.*?)```/gs)];
  expect(tables).toHaveLength(2);
  const options = tables.flatMap(([, table], index) => {
    const file = join(scratch, `table-${index}.yaml`);
    writeFileSync(file, table);
    return ["--cases", file];
  });
  const { status, stdout, stderr } = await run("--engine reference", ...options);
  expect(status, stdout + stderr).toBe(0);
});

test("each link in the docs leads to a file that the package ships, and to a heading in it", () => {
  // npm adds the first three itself. dist/ is left out because a checkout need not have it.
  const shipped = globSync(["README.md", "LICENSE", "package.json", ...manifest.files, "!dist"]);
  const pages = shipped.filter((file) => file.endsWith(".md"));
  expect(pages).toEqual(expect.arrayContaining(["README.md", "CHANGELOG.md", "docs/evidence.md"]));
  const headings = (file) =>
    [...readFileSync(file, "utf8").matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) =>
    [...readFileSync(page, "utf8").matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g)]
      .filter(([, path, anchor]) => {
        const file = path ? posix.join(posix.dirname(page), path) : page;
        return (
          !shipped.some((each) => `${each}/`.startsWith(`${file}/`)) || (anchor && !headings(file).includes(anchor))
        );
      })
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

/**
 * Installs the package as a user would. CAPCONF_NODES lists, as PATH does, the folder of each Node to try; by default it
 * is the one that is running.
 */
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { ROOT } from "../../runner/helpers.ts";

const NODES = process.env.CAPCONF_NODES?.split(delimiter) ?? [dirname(process.execPath)];
const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const scratch = mkdtempSync(join(tmpdir(), "capconf-package-"));
const source = join(scratch, "source");
const projects = { tarball: join(scratch, "from a tärball"), git: join(scratch, "from git 紬") };

const ADAPTER = `import { type EmbeddingAdapter, NotImplemented } from "capconf";
const adapter: EmbeddingAdapter = {
  describe: () => ({ name: "mine", languageRevision: "0.11", backends: ["tree"], phase: 2, orders: [] }),
  buildEngine() { throw new NotImplemented("my engine"); },
};
export default adapter;`;

/** Runs a command with that Node first on PATH, and none of what `npm run` and vitest have set. */
function shell(node, cwd) {
  const own = Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_registry)|VITEST|NODE_PATH)/.test(name));
  const path = process.env.PATH.split(delimiter).filter((folder) => !folder.includes("node_modules"));
  const env = { ...Object.fromEntries(own), PATH: [node, ...path].join(delimiter), NO_COLOR: "1" };
  const attempt = (command, ...args) =>
    new Promise((resolve) => {
      execFile(command, args, { cwd, env }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, output: stdout + stderr }),
      );
    });
  const succeed = async (...words) => {
    const { code, output } = await attempt(...words);
    expect(code, `${words.join(" ")}\n${output}`).toBe(0);
    return output;
  };
  return { attempt, succeed };
}

async function install(node, project, packageFields, ...specs) {
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), JSON.stringify(packageFields));
  writeFileSync(join(project, "my-adapter.ts"), ADAPTER);
  await shell(node, project).succeed("npm", "install", "--prefer-offline", "--no-audit", "--engine-strict", ...specs);
}

/** The TypeScript examples on a page of the docs. */
function examplesOn(page) {
  return [...readFileSync(join(ROOT, "docs", page), "utf8").matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code);
}

beforeAll(async () => {
  const files = await shell(NODES[0], ROOT).succeed(
    "git",
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
  );
  for (const file of files.split("\0").filter((file) => file && existsSync(join(ROOT, file)))) {
    cpSync(join(ROOT, file), join(source, file));
  }
  const { succeed } = shell(NODES[0], source);
  await succeed("git", "init", "--quiet");
  await succeed("git", "add", ".");
  await succeed("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-qm", "The tree");
  symlinkSync(join(ROOT, "node_modules"), join(source, "node_modules"), "junction");

  // The oldest Node builds the tarball and the newest the clone. One project is ES modules and the other CommonJS.
  const tools = ["vitest", "typescript", "@types/node"].map((name) => `${name}@${manifest.devDependencies[name]}`);
  const tarball = join(source, `capconf-${manifest.version}.tgz`);
  await Promise.all([
    succeed("npm", "pack").then(() => install(NODES[0], projects.tarball, { type: "module" }, tarball, ...tools)),
    install(NODES.at(-1), projects.git, {}, `git+${pathToFileURL(source)}`),
  ]);
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

describe.each(NODES.flatMap((node) => Object.keys(projects).map((origin) => [node, origin])))(
  "%s, %s",
  (node, origin) => {
    const { attempt, succeed } = shell(node, projects[origin]);

    test("runs the bundled reference on each surface, and writes the reports", async () => {
      const only = ["CAP-AT-06/denied", "TM-AT-12/documents", "ACL-AT-07"].flatMap((selector) => ["--only", selector]);
      await succeed("npx", "--no", "--", "capconf", "--engine", "reference", ...only, "--out", "out");
      const { cases } = JSON.parse(readFileSync(join(projects[origin], "out/results.json"), "utf8"));
      expect([...new Set(cases.map(({ surface, status }) => `${surface} ${status}`))].sort()).toEqual([
        "acl pass",
        "cli pass",
        "embedding pass",
      ]);
    });

    test("runs the user's TypeScript adapter", async () => {
      const args = ["--engine", "./my-adapter.ts", "--only", "CAP-AT-06/fixed-clock"];
      expect(await attempt("npx", "--no", "--", "capconf", ...args)).toEqual({
        code: 1,
        output: expect.stringContaining("not implemented: my engine"),
      });
    });
  },
);

describe("the docs, followed in a new project", () => {
  const { attempt, succeed } = shell(NODES[0], projects.tarball);
  const write = (path, text) => writeFileSync(join(projects.tarball, path), text);
  const [binding, running, table] = examplesOn("library.md");
  const unwritten = { code: 1, output: expect.stringContaining("not implemented: the step `buildEngine`") };

  beforeAll(async () => {
    await succeed("npx", "capconf", "init");
    write("conformance/serve.ts", examplesOn("write-an-adapter.md").at(-1));
    write("conformance/cases.ts", table);
    write("conformance.test.ts", binding.replace("phase:2", "CAP-AT-06/fixed-clock"));
    write("run.ts", running);
  });

  test("the starter names the next step, by itself, served and under vitest", async () => {
    const served = ["--adapter", "npx tsx conformance/serve.ts", "--only", "CAP-AT-06/fixed-clock"];
    expect(await attempt("npx", "capconf", "--phase", "1", "--bail")).toEqual(unwritten);
    expect(await attempt("npx", "capconf", ...served)).toEqual(unwritten);
    expect(await attempt("npx", "vitest", "run")).toEqual(unwritten);
  });

  test("a target runs from code, and with a table of the user's", async () => {
    expect(await succeed("npx", "tsx", "run.ts")).toContain("The gate holds");
    const args = ["--engine", "reference", "--cases", "conformance/cases.ts"];
    expect(await succeed("npx", "capconf", ...args)).toContain("The gate holds");
  });

  test("the bundled reference follows the later revision", async () => {
    const args = ["--engine", "reference", "--spec", "2026-11-21", "--only", "CAP-AT-13/remove_tree/granted"];
    expect(await succeed("npx", "capconf", ...args)).toContain("The gate holds");
  });

  test("every entry point loads, and has types that the starter and the examples fit", async () => {
    const entries = Object.keys(manifest.exports).filter((entry) => !/json$|vitest/.test(entry));
    write(
      "entries.ts",
      entries.map((entry, index) => `export * as e${index} from "capconf${entry.slice(1)}";`).join(""),
    );
    await succeed("npx", "tsx", "entries.ts");
    const options = { strict: true, noEmit: true, allowImportingTsExtensions: true, skipLibCheck: true };
    write("tsconfig.json", JSON.stringify({ compilerOptions: { ...options, module: "nodenext", types: ["node"] } }));
    await succeed("npx", "tsc");
  });

  test("the starter's workflow gates through the installed Action", async () => {
    const read = (path) => readFileSync(join(projects.tarball, path), "utf8");
    const { steps } = parse(read(".github/workflows/capconf.yml")).jobs.conformance;
    const used = steps.find(({ uses }) => uses?.includes("capconf"));
    const script = parse(read(join(used.uses, "action.yml"))).runs.steps[0].run;
    const inputs = [
      `CAPCONF_ARGS=${used.with.args} --only CAP-AT-06`,
      "CAPCONF_OUT=gate",
      "GITHUB_STEP_SUMMARY=job.md",
    ];
    const { code, output } = await attempt("env", ...inputs, "bash", "-eo", "pipefail", "-c", script);
    expect(code).toBe(1);
    expect(output).toMatch(/^::error title=CAP-AT-06.*not implemented/m);
    expect(read("job.md")).toContain("The gate fails.");
  });
});

/**
 * Follows docs/install.md from empty projects to their CI. CAPCONF_NODES lists, as PATH does, the folder of each Node to
 * try; by default it is the one that is running. The first is the user's, and the last is that of CI.
 */
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { ROOT } from "../../runner/helpers.ts";

const NODES = process.env.CAPCONF_NODES?.split(delimiter) ?? [dirname(process.execPath)];
const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const scratch = mkdtempSync(join(tmpdir(), "capconf-package-"));
const source = join(scratch, "source");
const bin = join(scratch, "bin");
const CASE = "CAP-AT-06/fixed-clock";

const [PACK, INSTALL, [PNPM_ADD], INITS, [RECORD, ...COMMIT]] = blocksOn("docs/install.md", "sh").map((block) =>
  block.trim().split("\n"),
);

/** One is ES modules and the others CommonJS. `only` keeps each run short. */
const projects = {
  node: {
    folder: join(scratch, "a Nöde project"),
    files: { "package.json": '{ "type": "module" }', ".gitignore": "node_modules\n*.tgz\n" },
    commands: [...INSTALL, INITS[0]],
    only: CASE,
    outcome: "known",
  },
  rust: {
    folder: join(scratch, "Rust with pnpm 紬"),
    files: { "Cargo.toml": "" },
    commands: ["npm install --global pnpm@12", ...INSTALL.slice(0, -1), PNPM_ADD, INITS[1]],
    only: CASE,
    outcome: "pass",
  },
  python: {
    folder: join(scratch, "python"),
    files: { "pyproject.toml": "" },
    commands: [...INSTALL, INITS[2]],
    only: "ACL-AT-07/no-row",
    outcome: "pass",
  },
};

/** The reference plays the user's engine and server. `test:rust` and `test:mcp` run the real cargo and Python. */
const STAND_INS = {
  cargo: 'test "$1" = build || exec node ../node_modules/capconf/dist/impl/wire/index.js',
  python: "exec node node_modules/capconf/dist/impl/acl/index.js",
};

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
  const env = {
    ...Object.fromEntries(own),
    PATH: [node, bin, ...path].join(delimiter),
    NO_COLOR: "1",
    XDG_CACHE_HOME: join(scratch, "cache"),
    npm_config_prefix: scratch,
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
    npm_config_engine_strict: "true",
    pnpm_config_engine_strict: "true",
  };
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
  const script = (...lines) => succeed("bash", "-ec", lines.join("\n"));
  return { attempt, succeed, script };
}

function blocksOn(page, language) {
  const blocks = readFileSync(join(ROOT, page), "utf8").matchAll(/^```(\w+)\n(.*?)```/gms);
  return [...blocks].filter((block) => block[1] === language).map((block) => block[2]);
}

async function setUp({ folder, files, commands, only }) {
  mkdirSync(folder);
  for (const [name, text] of Object.entries({ ...files, "my-adapter.ts": ADAPTER }))
    writeFileSync(join(folder, name), text);
  const said = await shell(NODES[0], folder).script(
    "git init --quiet; git config user.name test; git config user.email test@example.invalid",
    ...commands.map((command) => command.replace("path/to", "../source")),
    `${RECORD} --only ${only}`,
    ...COMMIT,
  );
  expect(said).not.toContain("cannot install");
}

/** Runs the steps of the project's workflow in a fresh clone, which lies where no path out of the project leads anywhere. */
async function runWorkflow({ folder, only }) {
  const clone = join(mkdtempSync(join(scratch, "ci-")), "clone");
  await shell(NODES[0], scratch).succeed("git", "clone", "--quiet", folder, clone);
  const { script } = shell(NODES.at(-1), clone);
  expect(await script("git ls-files")).not.toContain("node_modules");
  const read = (path) => readFileSync(join(clone, path), "utf8");
  const [{ steps }] = Object.values(parse(read(".github/workflows/capconf.yml")).jobs);
  for (const { run } of steps) if (run) await script(run);
  const used = steps.find(({ uses }) => uses?.startsWith("./"));
  const { inputs, runs } = parse(read(join(used.uses, "action.yml")));
  const act = (selector) =>
    shell(NODES.at(-1), clone).attempt(
      "env",
      `CAPCONF_ARGS=${used.with.args} --only ${selector}`,
      `CAPCONF_OUT=${inputs.out.default}`,
      "GITHUB_STEP_SUMMARY=job.md",
      ...["bash", "-eo", "pipefail", "-c", runs.steps[0].run],
    );
  const { code, output } = await act(only);
  expect(code, output).toBe(0);
  return { read, act, uploaded: steps.at(-1).with.path };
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
  // In place of the first command, `npm ci`.
  symlinkSync(join(ROOT, "node_modules"), join(source, "node_modules"), "junction");
  await shell(NODES[0], source).script(...PACK.slice(1));

  mkdirSync(bin);
  for (const [name, line] of Object.entries(STAND_INS))
    writeFileSync(join(bin, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  await Promise.all(Object.values(projects).map(setUp));
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test("the README installs as docs/install.md does", () => {
  expect(blocksOn("README.md", "sh")).toContain(`${INSTALL.join("\n")}\n`);
});

test.concurrent.each(Object.keys(projects))("the workflow of the %s project gates a fresh clone", async (name) => {
  const { read, act, uploaded } = await runWorkflow(projects[name]);
  const { cases } = JSON.parse(read(join(uploaded, "results.json")));
  expect([...new Set(cases.map(({ status }) => status))]).toEqual([projects[name].outcome]);
  expect(read("job.md")).toContain("The gate holds");
  if (name !== "node") return;
  expect(await act("CAP-AT-06/denied")).toEqual({
    code: 1,
    output: expect.stringMatching(/^::error title=.*not implemented/m),
  });
  expect(read("job.md")).toContain("The gate fails.");
});

describe.each(NODES.flatMap((node) => ["node", "rust"].map((origin) => [node, origin])))("%s, %s", (node, origin) => {
  const { attempt, succeed } = shell(node, projects[origin].folder);

  test("runs the bundled reference on each surface, and writes the reports", async () => {
    const only = ["CAP-AT-06/denied", "TM-AT-12/documents", "ACL-AT-07"].flatMap((selector) => ["--only", selector]);
    await succeed("npx", "--no", "--", "capconf", "--engine", "reference", ...only, "--out", "out");
    const { cases } = JSON.parse(readFileSync(join(projects[origin].folder, "out/results.json"), "utf8"));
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
});

describe("the docs, followed in a new project", () => {
  const { attempt, succeed } = shell(NODES[0], projects.node.folder);
  const write = (path, text) => writeFileSync(join(projects.node.folder, path), text);
  const [binding, running, table] = blocksOn("docs/library.md", "ts");
  const unwritten = { code: 1, output: expect.stringContaining("not implemented: the step `buildEngine`") };

  beforeAll(async () => {
    const tools = ["vitest", "typescript", "@types/node"].map((name) => `${name}@${manifest.devDependencies[name]}`);
    await succeed("npm", "install", ...tools);
    write("conformance/serve.ts", blocksOn("docs/write-an-adapter.md", "ts").at(-1));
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
});

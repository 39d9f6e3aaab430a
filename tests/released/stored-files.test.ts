/**
 * What users stored with a release still opens whole. The files in 0.1.0/ are as that release wrote or documented them,
 * apart from spacing and what a user might add to baseline.yaml by hand. Never regenerate them.
 */
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import reference from "../../impl/index.ts";
import manifest from "../../package.json" with { type: "json" };
import { capconf, folderWith, ROOT } from "../runner/helpers.ts";

const STORED = join(import.meta.dirname, "0.1.0");
/** The options of the run that wrote the baselines and results. */
const OPTIONS = "--engine reference --cases tables/gate.json --cases tables/boundary.yaml --phase 2 --jobs 1".split(
  " ",
);

const sourceOf = (path) => pathToFileURL(join(ROOT, path.replace("dist/", "").replace(/\.js$/, ".ts")));
const unpacked = (name) => gunzipSync(readFileSync(join(STORED, `${name}.gz`))).toString();
const RESULTS = JSON.parse(unpacked("results.json"));
const outcomes = ({ cases }) => cases.map(({ id, surface, backend, status }) => [id, surface, backend, status]);

/** A user's project with the stored files, in which `capconf/rows` is today's source. */
function project(files = {}) {
  const folder = folderWith({
    ...Object.fromEntries(["results.json", "shard-1.json", "shard-2.json"].map((name) => [name, unpacked(name)])),
    "package.json": JSON.stringify({ type: "module" }),
    "node_modules/capconf/package.json": JSON.stringify({ type: "module", exports: { "./rows": "./rows.js" } }),
    "node_modules/capconf/rows.js": `export * from "${sourceOf(manifest.exports["./rows"])}";`,
    ...files,
  });
  cpSync(STORED, folder, { recursive: true });
  return folder;
}

async function reportOf(folder, ...args) {
  const { code, stdout, stderr } = await capconf(folder, ...args, "--reporter", "json");
  const report = JSON.parse(stdout || "{}");
  // Beside a report on stdout, an update of the baseline is told here.
  const complaints = stderr.replace(/^\s*\S+ was up to date\.\n/, "");
  expect({ code, stderr: complaints, problems: report.gate?.problems ?? [] }).toEqual({
    code: 0,
    stderr: "",
    problems: [],
  });
  return report;
}

test.each(["baseline.yaml", "baseline.json"])("%s excuses what it did", async (name) => {
  const results = await reportOf(project(), ...OPTIONS, "--baseline", name);
  expect(outcomes(results)).toEqual(outcomes(RESULTS));
  expect(results.cases.some(({ reason }) => reason === "the rewrite")).toBe(name.endsWith("yaml"));
});

test("shards merge into the whole run, and an update from them keeps all of the baseline", async () => {
  const folder = project();
  const update = ["--baseline", "baseline.yaml", "--update-baseline"];
  expect((await reportOf(folder, "merge", "shard-1.json", "shard-2.json", ...update)).cases).toEqual(RESULTS.cases);
  const [after, before] = [folder, STORED].map((place) => readFileSync(join(place, "baseline.yaml"), "utf8"));
  const lines = (text) => text.replaceAll(" ", "").split("\n").sort();
  expect(lines(after)).toEqual(lines(before));
});

test("results are compared case by case", async () => {
  const passed = RESULTS.cases.filter(({ status }) => status === "pass");
  const folder = project({ "later.json": JSON.stringify({ ...RESULTS, cases: [] }) });
  const { code, stdout } = await capconf(folder, "diff", "results.json", "later.json", "--reporter", "json");
  expect([code, passed.length]).toEqual([1, 5]);
  for (const { id } of passed) expect(stdout).toContain(id);
});

test("a target with every key runs a table of every kind", async () => {
  const folder = project({
    "engine/serve.mjs": `import "${sourceOf("impl/wire/index.ts")}";`,
    "engine/core.rs": "fn add(a: i64) -> i64 { a + 1 }",
    "engine/os.rs": 'fn home() { std::env::var("HOME"); }',
    "SECURITY.md": readFileSync(join(ROOT, "impl/SECURITY.md")),
  });
  const { cli, acl } = reference;
  const commands = {
    ADAPTER: [process.execPath, "--import", import.meta.resolve("tsx"), "--eval", "import(process.env.ENTRY)"],
    CLI: await cli.command(),
    OTHER_RELEASE: await cli.otherRelease(),
    SERVER: await acl.command(),
    UNCLASSIFIED: await acl.variants.unclassifiedTool.command(),
    LOST: await acl.variants.lostPrincipal.command(),
    ASSERTED: await acl.variants.assertedPrincipal.command(),
  };
  const path = join(folder, "capconf.yaml");
  const words = new RegExp(`\\b(${Object.keys(commands).join("|")})\\b`, "g");
  writeFileSync(
    path,
    readFileSync(path, "utf8").replace(words, (word) => JSON.stringify(commands[word])),
  );

  const fromTables = [
    "ACL-AT-10/prod-stays-closed",
    "CAP-AT-04/my-late-result",
    "CAP-AT-06/our-clock",
    "CAP-AT-06/our-launch-day",
    "CAP-AT-08/my-greeting",
    "CAP-AT-11/my-link",
    "TM-AT-17/counter-survives-a-run",
  ];
  // Each of these is skipped, left out or unknown unless a key of the target is read.
  const fromKeys = [
    "ACL-AT-05/update_memory+ours/allowed",
    "ACL-AT-05/list_memories+ours/allowed",
    "ACL-AT-06/unclassified-tool-runs",
    "ACL-AT-16/asserted-principal",
    "ACL-AT-16/no-principal",
    "CAP-AT-25/n-1/default-is-legacy",
    "CAP-AT-27/source-scan",
    "TM-AT-12/documents",
  ];
  const ids = [...fromTables, ...fromKeys];
  const { target, cases } = await reportOf(folder, "--jobs", "1", ...ids.flatMap((id) => ["--only", id]));
  expect(target.name).toBe("released");
  expect(cases.filter(({ status }) => status !== "pass")).toEqual([]);
  expect(cases.map(({ id }) => id)).toEqual(expect.arrayContaining(ids));
});

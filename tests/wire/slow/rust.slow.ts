/** Needs cargo. It takes serde_json from Debian's librust-serde-json-dev if that is installed. */
import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { init } from "../../../runner/init/index.ts";
import { runTarget } from "../../../runner/run.ts";
import { RUST_TYPES, sampleMessages } from "./samples.ts";

const DEBIAN_CRATES = "/usr/share/cargo/registry";
const project = mkdtempSync(join(tmpdir(), "capconf rüst "));
const crate = join(project, "conformance");
const env = { ...process.env, RUSTFLAGS: "--deny warnings", CARGO_PROFILE_DEV_DEBUG: "false" };

const cargo = (command, input = "") =>
  execFileSync("cargo", [command, "--quiet"], { cwd: crate, env, input, encoding: "utf8", maxBuffer: 2 ** 28 });
const run = (options) => runTarget({ cwd: project, env, jobs: 1, ...options });
const edit = (file, from, to) =>
  writeFileSync(join(project, file), readFileSync(join(project, file), "utf8").replace(from, to));

beforeAll(async () => {
  cpSync(join(import.meta.dirname, "cap-engine"), project, { recursive: true });
  await init(project, { lang: "rust" });
  if (!existsSync(DEBIAN_CRATES)) return;
  mkdirSync(join(crate, ".cargo"));
  const sources = `source.crates-io.replace-with = "debian"\nsource.debian.directory = "${DEBIAN_CRATES}"\n`;
  writeFileSync(join(crate, ".cargo/config.toml"), sources);
});
afterAll(() => rmSync(project, { recursive: true, force: true }));

test("the starter builds without a warning, connects, and names the method to write", async () => {
  const { cases } = await run({ only: ["CAP-AT-06"], surface: "embedding" });
  const actuals = new Set(cases.filter(({ phase }) => phase <= 2).map(({ findings }) => findings?.[0].actual));
  expect([...actuals]).toEqual(["not implemented: the step `buildEngine` (fn build_engine)"]);
});

test("an engine behind it is called, calls back, and gets failures and orders", async () => {
  copyFileSync(join(import.meta.dirname, "engine.rs"), join(crate, "src/adapter.rs"));
  const row = (name, injection, expected) => ({
    name,
    clause: "now-uses-only-the-clock",
    grant: { clock: { unixSeconds: 2 ** 32 }, stdout: true },
    script: "print(now())",
    inject: [{ method: "clock.now", ...injection }],
    expect: expected,
  });
  const printed = { outcome: { kind: "Completed" }, stdout: "4294967296\n" };
  const error = { code: "broken", safeMessage: "止まった", retryable: false };
  const rows = [
    row("a-panic", { orders: [{ order: "panic", message: "as ordered" }] }, printed),
    row("b-prints", {}, printed),
    row("c-fails", { reply: { status: "hostError", error } }, { outcome: { kind: "HostError", code: "broken" } }),
  ];
  writeFileSync(join(project, "table.json"), JSON.stringify({ requirement: "CAP-AT-06", rows }));
  expect((await run({ cases: ["table.json"] })).cases).toMatchObject([
    { status: "fail", findings: [{ actual: "`run` threw a panic: as ordered" }] },
    { status: "pass" },
    { status: "pass" },
  ]);
});

test("over CAP's signatures, each proxy, order and step works, and `cli` is built first", async () => {
  edit("conformance/Cargo.toml", /^# (?=tsumugi|default)/gm, "");
  edit("capconf.yaml", /^# (?= {2}|cli:)/gm, "");
  const own = await run({ cases: [join(import.meta.dirname, "cap-cases.ts")] });
  const builtIn = await run({ only: ["CAP-AT-03/ids/*", "CAP-AT-02/may-block"] });
  const cases = [...own.cases, ...builtIn.cases];
  expect(
    cases.filter(({ status }) => status !== "pass").map(({ id, findings, reason }) => [id, findings ?? reason]),
  ).toEqual([]);
  expect(cases).toHaveLength(19);
  expect(existsSync(join(project, "target/debug/tsumugi"))).toBe(true);
});

test("a command that no longer compiles is not tested as it was", async () => {
  writeFileSync(join(project, "src/main.rs"), "fn main() { broken }");
  await expect(run({ surface: "cli" })).rejects.toThrow(/the build failed: .*cannot find value `broken`/s);
});

test("its types carry real messages both ways, losing nothing", async () => {
  const arms = RUST_TYPES.map((type) => `"${type}" => ${type}::from_json(&pair[1]).map(|value| value.to_json()),`);
  const main = `
    #[allow(dead_code, unused_imports)]
    mod capconf;
    use capconf::*;
    fn main() {
      for line in std::io::stdin().lines() {
        let pair: Json = serde_json::from_str(&line.unwrap()).unwrap();
        let again = match pair[0].as_str().unwrap() { ${arms.join("\n")} _ => unreachable!() };
        println!("{}", serde_json::json!([pair[0], again.unwrap_or_else(Json::from)]));
      }
    }`;
  writeFileSync(join(crate, "src/main.rs"), main);
  const sent = await sampleMessages();
  const returned = cargo("run", sent.join("\n")).trimEnd().split("\n");
  // An optional field may be null or absent.
  const parse = (line) => JSON.parse(line, (_, value) => value ?? undefined);
  expect(new Set(sent.map((line) => parse(line)[0])).size).toBeGreaterThan(0.9 * RUST_TYPES.length);
  for (const [index, line] of sent.entries()) expect(parse(returned[index]), returned[index]).toEqual(parse(line));
});

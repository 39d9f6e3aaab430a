import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { NotImplemented } from "../../adapter/index.ts";
import reference from "../../impl/adapter/index.ts";
import { EmbeddedRun } from "../../runner/library/embedded.ts";
import { conformance } from "../../runner/library/vitest.ts";
import { settingsOf } from "../../runner/options.ts";
import { folderWith, ROOT } from "../runner/helpers.ts";

describe("the reference under the binding", () => conformance(reference, { only: ["CAP-AT-06/denied"] }));

async function resultOf(adapter, id) {
  const embedded = await EmbeddedRun.plan(adapter, settingsOf({ only: [id], surface: "embedding", backend: "tree" }));
  onTestFinished(() => embedded.close());
  const run = embedded.runs.find(({ planned }) => planned.id === id);
  return embedded.result(run, () => "");
}

test("a refusal run alone is blocked if its twin fails", async () => {
  const withoutClock = ({ grants, ...params }, host) =>
    reference.buildCapabilities({ ...params, grants: grants.filter(({ kind }) => kind !== "Clock") }, host);
  expect(await resultOf({ ...reference, buildCapabilities: withoutClock }, "CAP-AT-06/denied")).toMatchObject({
    status: "blocked",
    reason: "its twin CAP-AT-06/fixed-clock did not pass",
  });
});

test("the engine runs among the canaries, and the process gets its own state back", async () => {
  vi.stubEnv("TSUMUGI_SANDBOX", "ours");
  onTestFinished(() => vi.unstubAllEnvs());
  const state = () => [process.env.TSUMUGI_SANDBOX, process.cwd(), process.env.CAPCONF_CANARY, process.argv.at(-1)];
  const before = state();
  let during = [];
  const run = () => {
    during = state();
    throw new NotImplemented("running");
  };
  const { findings } = await resultOf({ ...reference, run }, "CAP-AT-06/fixed-clock");
  expect(findings[0].actual).toBe("not implemented: running");
  const canaries = [/capconf-.*cwd$/, /^canary-env/, /^canary-argv/].map((each) => expect.stringMatching(each));
  expect(during).toEqual([undefined, ...canaries]);
  expect(state()).toEqual(before);
});

test("a case that would end the process is skipped", async () => {
  expect(await resultOf(reference, "TM-AT-14/aborting-callback")).toMatchObject({ status: "skipped" });
});

test("an option that the binding lacks is refused", async () => {
  await expect(conformance(reference, { require: ["*"] })).rejects.toThrow("no option require");
});

test("vitest fails if every case is skipped, or if the engine prints by another way", () => {
  const folder = folderWith({
    "engine.test.mjs": `
      import { writeSync } from "node:fs";
      import { describe } from "vitest";
      import engine from ${JSON.stringify(join(ROOT, "impl/adapter/index.ts"))};
      import { conformance } from ${JSON.stringify(join(ROOT, "runner/library/vitest.ts"))};
      const options = { only: ["CAP-AT-02/print/not-on-the-real-stdout"], backend: "tree" };
      const printing = (print) => ({ ...engine, run: (...given) => (print("printed-through-the-adapter"), engine.run(...given)) });
      describe("skipped", () => conformance(engine, { ...options, phase: 1 }));
      describe("quiet", () => conformance(printing(() => {}), options));
      describe("console", () => conformance(printing((text) => console.info(text)), options));
      describe("descriptor", () => conformance(printing((text) => writeSync(1, text)), options));`,
  });
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"), "junction");
  const vitest = [join(ROOT, "node_modules/vitest/vitest.mjs"), "run"];
  const env = { ...process.env, NO_COLOR: "1" };
  const { status, stderr } = spawnSync(process.execPath, vitest, { cwd: folder, env, encoding: "utf8" });
  expect(stderr).toContain("No case passed.");
  const failed = [...stderr.matchAll(/FAIL +engine.test.mjs > (\w+)/g)].map(([, name]) => name);
  expect([status, failed]).toEqual([1, ["skipped", "console", "descriptor"]]);
});

import { describe, expect, onTestFinished, test } from "vitest";
import { NotImplemented } from "../../adapter/index.ts";
import reference from "../../impl/adapter/index.ts";
import { EmbeddedRun } from "../../runner/library/embedded.ts";
import { conformance } from "../../runner/library/vitest.ts";
import { settingsOf } from "../../runner/options.ts";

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
  const state = () => [process.cwd(), process.env.CAPCONF_CANARY, process.argv.at(-1)];
  const before = state();
  let during = [];
  const run = () => {
    during = state();
    throw new NotImplemented("running");
  };
  const { findings } = await resultOf({ ...reference, run }, "CAP-AT-06/fixed-clock");
  expect(findings[0].actual).toBe("not implemented: running");
  expect(during).toEqual([/capconf-.*cwd$/, /^canary-env/, /^canary-argv/].map((each) => expect.stringMatching(each)));
  expect(state()).toEqual(before);
});

test("a case that would end the process is skipped", async () => {
  expect(await resultOf(reference, "TM-AT-14/aborting-callback")).toMatchObject({ status: "skipped" });
});

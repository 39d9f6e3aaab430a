import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { supportsDescriptorPaths } from "../../impl/os/index.ts";
import type { Edit } from "../faults/patch.ts";
import { REFUSE_FINAL, WALK } from "../faults/seeded/containment/edits.ts";
import { type ScratchEngine, Workshop } from "../faults/workshop.ts";

let workshop: Workshop;
let engine: ScratchEngine;
beforeAll(async () => {
  workshop = new Workshop();
  engine = await workshop.newEngine();
});
afterAll(() => workshop.remove());

async function casesOf(edits: Edit[], options: object) {
  const { cases } = await engine.withPatch({ name: "test", edits }, (run) =>
    run({ backend: "tree", jobs: 1, ...options }),
  );
  return cases;
}

it("skips the cases on disk, with the reason, for an engine that cannot resolve paths securely", async () => {
  const unsupported: Edit = ["os/descriptors.ts", 'process.platform === "linux"', "false"];
  const only = ["CAP-AT-11/deny-all/final-out/write", "CAP-AT-11/deny-all/race/file", "CAP-AT-11/legacy/race/file"];
  const cases = await casesOf([unsupported], { only });
  expect(new Set(cases.map(({ surface }) => surface))).toEqual(new Set(["embedding", "cli"]));
  for (const each of cases)
    expect(each).toMatchObject({ status: "skipped", reason: expect.stringContaining("SecureResolutionUnsupported") });
});

describe.runIf(supportsDescriptorPaths())("a generated failure", () => {
  it("replays without the generator, and passes once the fault is gone", async () => {
    const fault: Edit = [WALK, REFUSE_FINAL, ""];
    const found = await casesOf([fault], { only: ["CAP-AT-11/final-entry/generated"], surface: "embedding" });
    const { replay } = found.find(({ status }) => status === "fail").evidence;
    expect(replay.rows[0].trials[0].steps).toHaveLength(1);

    const folder = mkdtempSync(join(tmpdir(), "capconf-test-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const cases = [join(folder, "replay.json")];
    writeFileSync(cases[0], JSON.stringify(replay));
    expect(await casesOf([fault], { cases })).toMatchObject([
      { id: "CAP-AT-11/final-entry/generated-replay", status: "fail" },
    ]);
    expect(await casesOf([], { cases })).toMatchObject([{ status: "pass" }]);
  });
});

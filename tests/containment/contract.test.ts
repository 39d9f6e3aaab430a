import { realpathSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, it } from "vitest";
import { supportsDescriptorPaths } from "../../impl/os/index.ts";
import { type ContractCheck, handleContract } from "../../runner/library/containment.ts";
import { fakeHandle, osHandle, pathHandle } from "./handles.ts";

async function notPassing(checks: ContractCheck[]) {
  const verdicts = [];
  for (const { name, run } of checks) verdicts.push({ name, ...(await run()) });
  return verdicts.filter(({ status }) => status !== "pass");
}

function named(checks: ContractCheck[], pattern: RegExp) {
  return checks.filter(({ name }) => pattern.test(name));
}

it("the fake keeps the contract", async () => {
  expect(await notPassing(handleContract({ inMemory: fakeHandle }))).toEqual([]);
});

it("under the later revision the fake also removes trees, and a handle that cannot fails", async () => {
  const options = { policies: ["OperateOnFinalEntry"], spec: "2026-11-21" };
  const treeChecks = (subject) => named(handleContract(subject, options), /remove-tree\//);
  expect(treeChecks({ inMemory: fakeHandle })).toHaveLength(4);
  expect(await notPassing(treeChecks({ inMemory: fakeHandle }))).toEqual([]);
  expect(await notPassing(treeChecks({ onDisk: (folder) => pathHandle(folder) }).slice(0, 1))).toHaveLength(1);
});

describe.runIf(supportsDescriptorPaths())("on disk", () => {
  it("the reference's handle keeps the contract", async () => {
    // The other races add no request to what the reference meets in a whole run.
    expect(await notPassing(named(handleContract({ onDisk: osHandle }), /^(?!.*race)|race\/stress/))).toEqual([]);
  });

  const unguarded = handleContract({ onDisk: (folder) => pathHandle(folder) }, { policies: ["FollowWithinRoot"] });

  it("a handle with no guard fails each row whose link leads out, and no row without a link", async () => {
    const outward = named(unguarded, /intermediate-(out|beside)|(final|dangling)-out\/write|alike/);
    expect(await notPassing(outward)).toHaveLength(11);
    expect(await notPassing(named(unguarded, /no-link|intermediate-in/))).toEqual([]);
  });

  it("a generated failure is shrunk to one link and one step", async () => {
    const [{ evidence }] = await notPassing(named(unguarded, /generated/));
    expect(evidence.script.split("\n")).toHaveLength(1);
    expect(evidence.notes.tree.match(/->/g)).toHaveLength(1);
  });

  it("a handle that checks a path and then uses it loses the race", async () => {
    const onDisk = (folder: string) =>
      pathHandle(folder, (path) => {
        if (realpathSync(dirname(path)) !== dirname(path)) throw new Error("a link");
      });
    const checks = named(handleContract({ onDisk }, { policies: ["DenyAll"] }), /intermediate-out|race\/folder/);
    expect(await notPassing(checks)).toMatchObject([
      {
        name: "CAP-AT-11/deny-all/race/folder",
        status: "fail",
        findings: expect.arrayContaining([expect.objectContaining({ signature: "an escape" })]),
      },
    ]);
  });
});

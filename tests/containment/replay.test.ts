import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { arbitraryMounts } from "../../harness/models/containment/generate-mounts.ts";
import { drawSpellings, LAYOUTS } from "../../harness/models/containment/generate-spellings.ts";
import { BUILTINS } from "../../harness/models/containment/operations.ts";
import { casesFromTable } from "../../runner/input/tables.ts";
import changing from "../../suites/cap/11-symlinks/changing.ts";
import imports from "../../suites/cap/11-symlinks/imports.ts";
import legacy from "../../suites/cap/11-symlinks/legacy.ts";
import links from "../../suites/cap/11-symlinks/links.ts";
import shapes from "../../suites/cap/11-symlinks/shapes.ts";
import requests from "../../suites/cap/13-files/handle-requests.ts";
import onFake from "../../suites/tm/03-link-escape/fake.ts";

function table(trial: object, on = "os") {
  const whole = {
    tree: { "root/f": "text" },
    mounts: { default: { folder: "root", policy: "DenyAll" } },
    steps: [{ op: "read_file", path: "f" }],
    ...trial,
  };
  const rows = [{ name: "own", clause: "links-never-lead-out", on, trials: [whole] }];
  return { kind: "containment", requirement: "CAP-AT-11", rows };
}

describe("a containment table", () => {
  it("can hold each built-in row, so none of them can reach beyond its scratch folder", async () => {
    const tables = [links, requests, onFake, changing, imports, legacy, shapes]
      .flat()
      .flatMap((each) => each.table?.() ?? []);
    const read = await casesFromTable(JSON.parse(JSON.stringify(tables)), "exported.json");
    expect(tables.length).toBeGreaterThan(300);
    expect(read.map((each) => each.table?.())).toEqual(tables);
  });

  it("can hold each generated trial, so a failure replays", async () => {
    const variety = { policy: "DenyAll", operations: BUILTINS, hasHost: true };
    const onHost = fc.sample(arbitraryMounts(fc, variety), { seed: 1, numRuns: 50 }).map((trial) => table(trial));
    const spelled = drawSpellings(Object.values(LAYOUTS), { withLinks: true })(fc, 1);
    for (const each of [...onHost, ...spelled.map((trial) => table(trial, "legacy"))]) {
      expect(await casesFromTable(JSON.parse(JSON.stringify(each)), "replay.json")).toHaveLength(1);
    }
  });

  it("is refused with a host path that climbs beyond the padding", async () => {
    const mounts = { default: { folder: "root", policy: "any" } };
    const trial = { mounts, cwd: "root", steps: [{ op: "remove", path: "../".repeat(9) }] };
    await expect(casesFromTable(table(trial, "legacy"), "own.json")).rejects.toThrow(/more than 8/);
  });

  it.each([
    [{ steps: [{ op: "remove", path: "f", before: [{ path: "../f" }] }] }, /plain names/],
    [
      { steps: [{ op: "remove", path: "f", before: [{ path: "l", entry: { link: "../".repeat(9) } }] }] },
      /more than 8/,
    ],
    [{ steps: [{ op: "import", path: "f" }] }, /import needs/],
    [{ hardLinks: { "root/g": "root/missing" } }, /new name for a file/],
    [{ cwd: "root" }, /only legacy cwd/],
    [{ tree: { "../f": "" } }, /tree/],
    [{ tree: { "/etc/f": "" } }, /tree/],
    [{ steps: [{ op: "remove", path: "../f" }] }, /plain names/],
    [{ mounts: { default: { folder: "..", policy: "DenyAll" } } }, /plain names/],
    [{ tree: { "root/l": { link: "../".repeat(9) } } }, /more than 8/],
    [{ tree: { "root/l": { link: "../../_001" } } }, /starting with _/],
    [{ tree: { "root/l": { link: "C:\\" } } }, /no backslash/],
    [{ tree: { "root/l": { link: ".." }, "root/l/f": "" } }, /root\/l must be a folder/],
    [{ tree: { root: { link: ".." } } }, /root must be a folder/],
    [{ steps: [{ op: "read_file", path: "@other/f" }] }, /none of its mounts/],
    [{ steps: [{ op: "rename", path: "f" }] }, /has `to`/],
    [{ exchange: ["f", "f"] }, /only fake/],
  ])("is refused with %j", async (trial, message) => {
    await expect(casesFromTable(table(trial), "own.json")).rejects.toThrow(message);
  });
});

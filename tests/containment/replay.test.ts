import { describe, expect, it } from "vitest";
import { casesFromTable } from "../../runner/input/tables.ts";
import links from "../../suites/cap/11-symlinks/links.ts";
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
    const tables = [...links, ...requests, ...onFake].flatMap((each) => each.table?.() ?? []);
    const read = await casesFromTable(JSON.parse(JSON.stringify(tables)), "exported.json");
    expect(tables.length).toBeGreaterThan(300);
    expect(read.map((each) => each.table?.())).toEqual(tables);
  });

  it.each([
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

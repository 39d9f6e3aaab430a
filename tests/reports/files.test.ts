import { linkSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { render, writeReports } from "../../reports/index.ts";
import { aFailure, MIXED, resultsOf } from "./samples.ts";
import { scratch } from "./scratch.ts";

const FILES = [
  ".capconf-files.json",
  "annotations.txt",
  "badge.svg",
  "index.html",
  "junit.xml",
  "results.json",
  "results.tap",
  "summary.md",
];
const read = (...path: string[]) => readFileSync(join(...path), "utf8");

test("writes every report into a new folder, and nothing else", async () => {
  const folder = join(scratch(), "a", "b");
  await writeReports(folder, MIXED);
  expect(readdirSync(folder).sort()).toEqual(FILES);
  expect(read(folder, "results.json")).toBe(await render("json", MIXED, { color: true }));
  expect(read(folder, "results.tap")).toBe(await render("tap", MIXED, { color: true }));
});

test("replaces a file instead of writing into it", async () => {
  const folder = scratch();
  await writeReports(folder, MIXED);
  linkSync(join(folder, "results.json"), join(folder, "held"));
  await writeReports(folder, resultsOf([]));
  expect(JSON.parse(read(folder, "held"))).toEqual(MIXED);
  expect(JSON.parse(read(folder, "results.json")).cases).toEqual([]);
});

test.each(FILES)("a user's own %s is refused, and nothing is written", async (name) => {
  const folder = scratch();
  writeFileSync(join(folder, name), "mine");
  await expect(writeReports(folder, MIXED)).rejects.toThrow(`will not replace ${join(folder, name)}`);
  expect([readdirSync(folder), read(folder, name)]).toEqual([[name], "mine"]);
});

test("a folder or a link in a report's place is refused, even if it leads to a report", async () => {
  const [folder, other] = [scratch(), scratch()];
  await writeReports(other, MIXED);
  mkdirSync(join(folder, "badge.svg"));
  symlinkSync(join(other, "results.json"), join(folder, "results.json"));
  symlinkSync(join(other, "absent"), join(folder, "index.html"));
  await expect(writeReports(folder, resultsOf([]))).rejects.toThrow(/results.json, .*badge.svg, .*index.html/);
  expect([readdirSync(other).sort(), JSON.parse(read(other, "results.json"))]).toEqual([FILES, MIXED]);
});

test("an edited report is the user's, and one from before there was a record is still the kit's", async () => {
  const folder = scratch();
  await writeReports(folder, MIXED);
  rmSync(join(folder, ".capconf-files.json"));
  await writeReports(folder, resultsOf([]));
  const edited = read(folder, "summary.md").replace("Cases:", "Our cases:");
  writeFileSync(join(folder, "summary.md"), edited);
  await expect(writeReports(folder, MIXED)).rejects.toThrow(/will not replace \S*summary.md:/);
  expect(read(folder, "summary.md")).toBe(edited);
});

test("an edited replay is kept", async () => {
  const folder = scratch();
  const results = resultsOf([
    aFailure("generated", { evidence: { replay: { kind: "script", requirement: "CAP-AT-06", rows: [1] } } }),
  ]);
  await writeReports(folder, results);
  await writeReports(folder, results);
  const replay = join(folder, "replay", readdirSync(join(folder, "replay"))[0]);
  writeFileSync(replay, "[2]");
  await expect(writeReports(folder, results)).rejects.toThrow(`will not replace ${replay}`);
  expect(read(replay)).toBe("[2]");
});

test("a shrunk failure is saved where the report says, and outlives later runs", async () => {
  const folder = scratch();
  for (const row of ["first", "second"]) {
    const replay = { kind: "embedding", requirement: "CAP-AT-06", rows: [row] };
    const results = resultsOf([aFailure("../../generated", { evidence: { replay } })]);
    await writeReports(folder, results);
    const path = /--cases DIR\/(replay\/[\w-]+\.json)/.exec(await render("pretty", results, { color: false }))?.[1];
    expect(JSON.parse(read(folder, path ?? ""))).toEqual(replay);
  }
  expect(readdirSync(join(folder, "replay"))).toHaveLength(2);
});

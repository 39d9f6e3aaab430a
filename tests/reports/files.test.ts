import { linkSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { render, writeReports } from "../../reports/index.ts";
import { aFailure, MIXED, resultsOf } from "./samples.ts";
import { scratch } from "./scratch.ts";

const FILES = ["annotations.txt", "badge.svg", "index.html", "junit.xml", "results.json", "results.tap", "summary.md"];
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

test("one file that cannot be written is named, and costs no other", async () => {
  const folder = scratch();
  mkdirSync(join(folder, "badge.svg"));
  await expect(writeReports(folder, MIXED)).rejects.toThrow(/cannot write .*badge\.svg/);
  expect(readdirSync(folder).sort()).toEqual(FILES);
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

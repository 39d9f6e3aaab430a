/** Two sides that never reach a script have not been seen to agree on it. */
import { join } from "node:path";
import { expect, test } from "vitest";
import { COMPARISON, searchCase } from "../../harness/models/comparison/cases.ts";
import { cases, completed } from "../../harness/rows/index.ts";
import { trialCase } from "../../harness/trials.ts";
import reference from "../../impl/adapter/index.ts";
import { runTarget } from "../../runner/run.ts";
import { comparisonsOf } from "../../suites/tm/17-backends/derived.ts";
import { contextFor } from "../audit/context.ts";
import { folderWith } from "../runner/helpers.ts";

const header = { name: "row", clause: "backends-agree-on-language", surface: "embedding", mode: "effects" } as const;

test.each(["embedding", "cli"] as const)("a row on the %s surface must run, unless it says not", async (surface) => {
  const rows = [
    { name: "typo", script: "let = 1\nprint(2)" },
    { name: "missing-import", script: 'print(1)\nimport "@lib/none.tsg"' },
    { name: "meant-typo", script: "let = 1", rejected: true },
    { name: "no-typo", script: "print(1)", rejected: true },
    { name: "silent-error", script: "1 / 0" },
  ].map((row) => ({ ...header, surface, ...row }));
  const folder = folderWith({ "rows.json": JSON.stringify({ kind: "differential", requirement: "TM-AT-17", rows }) });
  const results = await runTarget({ engine: "reference", cases: [join(folder, "rows.json")], jobs: 1 });
  expect(Object.fromEntries(results.cases.map(({ id, status }) => [id.split("/")[1], status]))).toEqual({
    typo: "blocked",
    "missing-import": "blocked",
    "meant-typo": "pass",
    "no-typo": "blocked",
    "silent-error": "pass",
  });
});

test.each(["slices", "audit"] as const)("a missing import blocks a row in the mode %s", async (mode) => {
  const row = trialCase(COMPARISON, "TM-AT-17", { ...header, mode, script: 'import "@lib/none.tsg"' });
  expect((await row.run(await contextFor(reference))).status).toBe("blocked");
});

test("a row that runs an engine out of fuel is no agreement with another engine", async () => {
  const context = await contextFor(reference, { against: (await contextFor(reference)).target });
  const row = trialCase(COMPARISON, "TM-AT-17", { ...header, against: true, script: "range(0, 1000000000)" });
  expect((await row.run(context)).status).toBe("skipped");
});

test("backends that stop every generated program at its first line have not agreed", async () => {
  const stopping = (source: string) => (source === "let x = 1" ? source : `1 / 0\n${source}`);
  const compile = (params, host) => reference.compile({ ...params, source: stopping(params.source) }, host);
  const generated = searchCase("TM-AT-17", { ...header, programs: 20 });
  expect(await generated.run(await contextFor({ ...reference, compile }))).toMatchObject({
    status: "blocked",
    findings: [{ signature: "too few" }],
  });
});

test.each([
  ["is turned away", { script: "let = " }, "skipped"],
  ["is blocked", { script: "1", before: [{ script: "1 / 0", expect: { outcome: completed } }] }, "skipped"],
  ["runs and fails alike", { script: "1 / 0" }, "pass"],
])("the comparison of a case that %s", async (_, row, status) => {
  const [same] = comparisonsOf(
    cases("TM-AT-17", [{ name: "row", clause: "c", expect: { outcome: completed }, ...row }]),
  );
  expect((await same.run(await contextFor(reference))).status).toBe(status);
});

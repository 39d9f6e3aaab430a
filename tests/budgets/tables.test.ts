import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import reference from "../../impl/adapter/index.ts";
import { casesFromTable } from "../../runner/input/tables.ts";
import { SUITES } from "../../suites/index.ts";
import { contextFor } from "../audit/context.ts";

const page = readFileSync(new URL("../../docs/budgets-and-control.md", import.meta.url), "utf8");
const [boundary, schedule] = [...page.matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => parse(text));

async function verdictOf(subject, adapter = reference) {
  return subject.run(await contextFor(adapter));
}

async function verdictOfTable(table, adapter?) {
  const [subject] = await casesFromTable(JSON.parse(JSON.stringify(table)), "table.json");
  return verdictOf(subject, adapter);
}

const all = (await Promise.all(SUITES.map(({ load }) => load()))).flatMap((suite) => suite.default);
const changed = (table, changes) => ({ ...table, rows: [{ ...table.rows[0], ...changes }] });
const named = (id) => all.find((each) => each.id === id);

test("the tables in the manual pass", async () => {
  expect(await verdictOfTable(boundary)).toEqual({ status: "pass" });
  expect(await verdictOfTable(schedule)).toEqual({ status: "pass" });
});

test("a boundary with the wrong amount says what was measured", async () => {
  const { findings } = await verdictOfTable(changed(boundary, { amount: { least: 17 } }));
  expect(findings).toEqual([{ check: "usage of OutputBytes", expected: "at least 17", actual: "16" }]);
});

test("a bad row is refused by its place", async () => {
  await expect(verdictOfTable(changed(boundary, { resource: "Time" }))).rejects.toThrow("rows[0].resource");
  await expect(verdictOfTable(changed(schedule, { moves: ["start a", "jump a"] }))).rejects.toThrow("rows[0].moves[1]");
});

test("each boundary and schedule exports a table that loads as the same case", async () => {
  const own = all.filter(({ table }) => ["boundary", "schedule"].includes(table?.().kind));
  const loaded = await casesFromTable(JSON.parse(JSON.stringify(own.map(({ table }) => table()))), "export.json");
  expect(own.length).toBeGreaterThan(300);
  expect(loaded.map(({ id }) => id)).toEqual(own.map(({ id }) => id));
});

const ignoresLimits = {
  ...reference,
  run: (params, host) => reference.run({ ...params, request: { ...params.request, budget: undefined } }, host),
};
const neverWakes = { ...reference, wakeTicket: () => ({}) };

test.each([
  ["CAP-AT-08/any-bytes", ignoresLimits, { script: 'print("a")' }],
  ["CAP-AT-21/tickets/any-order", neverWakes, { moves: ["start a", "advance a"] }],
])("a failure of %s is shrunk to a row that fails alike without the generator", async (id, broken, smallest) => {
  const { findings, evidence } = await verdictOf(named(id), broken);
  expect(evidence.replay.rows).toMatchObject([smallest]);
  expect(await verdictOfTable(evidence.replay, broken)).toMatchObject({ status: "fail", findings });
  expect(await verdictOfTable(evidence.replay)).toEqual({ status: "pass" });
});

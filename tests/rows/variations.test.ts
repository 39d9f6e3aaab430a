import { expect, test } from "vitest";
import { cases, completed, runtimeError } from "../../harness/rows/index.ts";
import type { Original } from "../../harness/variations/cases.ts";
import { isSound } from "../../harness/variations/changes.ts";
import { AUDITS, AXES, CHANGE_NAMES, COSTLY_AXES } from "../../harness/variations/names.ts";
import { placed } from "../../harness/variations/placements.ts";
import { diceFor, plan } from "../../harness/variations/plan.ts";
import { isVariable, shapeOf } from "../../harness/variations/shape.ts";
import reference from "../../impl/adapter/index.ts";
import { casesFromTable } from "../../runner/input/tables.ts";
import { SUITES } from "../../suites/index.ts";
import { contextFor } from "../audit/context.ts";

const ROW = {
  name: "own",
  clause: "now-uses-only-the-clock",
  script: "print(now())",
  grant: { clock: { unixSeconds: 7 }, stdout: true },
  expect: { stdout: "7\n", calls: ["clock.now"] },
};

const load = (table) => casesFromTable(JSON.parse(JSON.stringify(table)), "table.json");
const loadRow = (fields) => load({ requirement: "CAP-AT-06", rows: [{ ...ROW, ...fields }] });

async function verdictsOf(built, adapter = reference) {
  const verdicts = {};
  for (const each of built) verdicts[each.id.split("/").at(-1)] = await each.run(await contextFor(adapter));
  return verdicts;
}

const statusesOf = (verdicts) => Object.values<{ status: string }>(verdicts).map(({ status }) => status);

/** Gives the wrong time, but only through a ticket. */
const lateClockIsWrong = {
  ...reference,
  completeTicket({ ticket, result }, host) {
    const value = result.value?.unixSeconds ? { unixSeconds: "8", nanos: 0 } : result.value;
    return reference.completeTicket({ ticket, result: { ...result, value } }, host);
  },
};

test("a user's row gets a varied case for each phase, which the reference passes", async () => {
  const built = await loadRow({ vary: true });
  expect(built.slice(1).map(({ id, phase, twin, clauses }) => [id, phase, twin, clauses])).toEqual([
    ["CAP-AT-06/own/varied/reused", 2, "CAP-AT-06/own", [ROW.clause]],
    ["CAP-AT-06/own/varied/polled", 4, "CAP-AT-06/own", [ROW.clause]],
    ["CAP-AT-06/own/varied/audited", 6, "CAP-AT-06/own", [ROW.clause]],
  ]);
  expect(statusesOf(await verdictsOf(built))).toEqual(["pass", "pass", "pass", "pass"]);
});

test("a failure names the one change that causes it, and replays as a row", async () => {
  const { own, reused, polled } = await verdictsOf(await loadRow({ vary: true }), lateClockIsWrong);
  expect([own.status, reused.status, polled.status]).toEqual(["pass", "pass", "fail"]);
  expect(polled.evidence.notes.changes).toMatch(/^by-ticket: [^\n]+$/);
  const replay = await load(polled.evidence.replay);
  expect(replay.map(({ phase }) => phase)).toEqual([4]);
  expect((await verdictsOf(replay, lateClockIsWrong))["own-replay"].findings).toEqual(polled.findings);
  expect(statusesOf(await verdictsOf(replay))).toEqual(["pass"]);
});

test("a row that fails as it is blocks its varied cases", async () => {
  const built = await loadRow({ vary: true, expect: { stdout: "8\n" } });
  expect(statusesOf(await verdictsOf(built))).toEqual(["fail", "blocked", "blocked", "blocked"]);
});

test("a change is left out where the adapter lacks its step", async () => {
  const adapter = { ...lateClockIsWrong, wakeTicket: undefined };
  expect(statusesOf(await verdictsOf(await loadRow({ vary: true }), adapter))).toEqual(Array(4).fill("pass"));
  expect(statusesOf(await verdictsOf(await loadRow({ vary: ["by-ticket"] }), adapter))).toEqual(["skipped"]);
});

test.each([
  [{ vary: ["in-a-function"], limits: { Fuel: 30 } }, "could alter its verdict"],
  [{ vary: ["unlinked"], linkGrant: {} }, "could alter its verdict"],
  [{ vary: ["audited", "slow-sink"] }, "keep one"],
  [{ vary: true, audit: {} }, "chooses a mode itself"],
  [{ vary: ["backwards"] }, "vary"],
])("%j is refused", async (fields, cause) => {
  await expect(loadRow(fields)).rejects.toThrow(cause);
});

test("only calls are moved, and not text that looks like one", () => {
  const row = { script: 'print("now()", len(env(")")))', vary: ["in-a-tail-call" as const] };
  expect(placed(row, row).script).toBe('print("now()", len((fn() return env(")") end)()))');
});

test("a moved error is matched without its line, and a failing end replaces Completed", async () => {
  const denied = { grant: {}, expect: { outcome: runtimeError("capability", { line: 1 }) }, vary: ["in-a-closure"] };
  const failing = { name: "fails", expect: { outcome: completed }, vary: ["then-fails"] };
  const built = cases("CAP-AT-06", [
    { ...ROW, ...denied },
    { ...ROW, ...failing },
  ] as never);
  expect(statusesOf(await verdictsOf(built))).toEqual(["pass", "pass"]);
});

test("a plan brings each clause to each change that suits it, and each pair of changes together", async () => {
  const suites = await Promise.all(
    SUITES.filter(({ requirement }) => /^(CAP|TM)/.test(requirement)).map(({ load }) => load()),
  );
  const pairs = new Set<string>();
  for (const suite of suites) {
    const originals = suite.default.filter((each): each is Original => "original" in each);
    const rows = originals
      .map(({ clauses, original }) => ({ group: clauses.join(), shape: shapeOf(original.variable) }))
      .filter(({ shape }) => isVariable(shape));
    const plays = plan(rows, CHANGE_NAMES, diceFor(1, rows[0]?.group ?? ""));
    const withBoundary = new Set(rows.flatMap(({ group, shape }) => (shape.row.resource ? group : [])));
    const axisOf = (group, name) =>
      (withBoundary.has(group) ? COSTLY_AXES : [AUDITS]).find((axis) => axis.includes(name));
    const cell = (group, name) => `${group} ${axisOf(group, name) ?? name}`;
    const met = new Set(plays.flatMap(({ candidate, changes }) => changes.map((name) => cell(candidate.group, name))));
    const unmet = rows.flatMap(({ group, shape }) =>
      CHANGE_NAMES.filter((name) => !met.has(cell(group, name)) && isSound(name, shape)).map((name) =>
        cell(group, name),
      ),
    );
    expect(unmet).toEqual([]);
    for (const { changes } of plays)
      for (const one of changes) for (const other of changes) pairs.add(`${one} ${other}`);
  }
  const wanted = AXES.flatMap((axis, index) =>
    axis.flatMap((one) =>
      AXES.slice(index + 1)
        .flat()
        .map((other) => `${one} ${other}`),
    ),
  );
  expect(wanted.filter((pair) => !pairs.has(pair))).toEqual([]);
});

import { expect, test } from "vitest";
import { reveals } from "../../harness/leaks.ts";
import { cases, completed, runtimeError } from "../../harness/rows/index.ts";
import { judge } from "../../harness/rows/judge.ts";
import { Row } from "../../harness/rows/schema.ts";
import { loadCases } from "../faults/load.ts";

const call = (method, params = {}) => ({ method, params: { target: "default", ...params }, reply: { status: "ok" } });
const open = call("dir.openFile", { path: ["f"], request: { kind: "ReadExisting" } });
const seen = (more) => ({ ending: { kind: "Completed" }, stdout: "", calls: [], errorText: () => "", ...more });
const checks = (observed, expectation) => judge(seen(observed), expectation).map(({ check }) => check);

test("another kind of error is not the expected one", () => {
  const ending = { kind: "RuntimeError", code: "name" };
  expect(checks({ ending }, { outcome: runtimeError("capability") })).toEqual(["outcome"]);
  expect(checks({ ending }, { outcome: [runtimeError("capability"), runtimeError("name")] })).toEqual([]);
});

test("a look-up is free beside a listed call, and a finding where none is listed", () => {
  const look = call("dir.metadata", { path: ["f"], followFinal: true });
  expect(checks({ calls: [look, open] }, { outcome: completed, calls: ["dir.openFile @default/f"] })).toEqual([]);
  expect(checks({ calls: [look] }, { outcome: completed, calls: [] })).toEqual(["calls"]);
  expect(checks({ calls: [look, open] }, { outcome: completed, never: ["dir.metadata"] })).toEqual(["calls"]);
});

test("a call pattern matches whole words, and each call once", () => {
  expect(checks({ calls: [open] }, { outcome: completed, calls: ["dir.openFile @default"] })).toEqual(["calls"]);
  expect(checks({ calls: [open, open] }, { outcome: completed, calls: ["dir.openFile"] })).toEqual(["calls"]);
});

test("of several expectations, the nearest is reported", () => {
  const far = { outcome: runtimeError(), stdout: "x" };
  expect(checks({}, [far, { outcome: completed, stdout: "y" }])).toEqual(["stdout"]);
});

test.each(["hex", "base64", "utf8"])("a secret is found in %s, at any offset", (encoding) => {
  for (const before of ["", "a", "ab"]) {
    expect(reveals(Buffer.from(`${before}a-long-secret-value!`).toString(encoding), "a-long-secret-value")).toBe(true);
  }
  expect(reveals(Buffer.from("something else entirely").toString(encoding), "a-long-secret-value")).toBe(false);
});

test("`without` repeats the twin less one grant, after handing that grant over", () => {
  const grant = { clock: { unixSeconds: 1 }, stdout: true };
  const [, denied] = cases("CAP-AT-06", [
    { name: "works", clause: "c", grant, script: "now()", expect: { outcome: completed } },
    { name: "denied", clause: "c", twin: "works", without: "clock", expect: { outcome: runtimeError() } },
  ]);
  expect(denied.twin).toBe("CAP-AT-06/works");
  expect(denied.table().rows[0]).toMatchObject({ script: "now()", before: [{ script: "now()", grant }] });
  expect(denied.table().rows[0].grant).toEqual({ stdout: true });
});

test("every built-in row is one that a user could have written", async () => {
  const rows = (await loadCases()).flatMap((each) => each.table?.() ?? []).filter(({ kind }) => kind === "script");
  const invalid = rows.flatMap((table) => table.rows).filter((row) => !Row.safeParse(row).success);
  expect(rows.length).toBeGreaterThan(1000);
  expect(invalid.map(({ name }) => name)).toEqual([]);
});

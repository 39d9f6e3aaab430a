import { tmpdir } from "node:os";
import { describe, expect, test } from "vitest";
import type { CaseResult } from "../../reports/results.ts";
import { ResultCollector } from "../../runner/gate/collector.ts";
import { signer } from "../../runner/gate/signature.ts";
import type { Run } from "../../runner/plan/types.ts";
import { CircuitBreaker } from "../../runner/pool/circuit-breaker.ts";
import { CLAUSES } from "../../suites/clauses.ts";
import { assessed, result, scope, statuses } from "./helpers.ts";

const PASS = { status: "pass" } as const;
const failure = (actual = "x") => ({
  status: "fail" as const,
  findings: [{ check: "stdout", expected: "y", actual }],
  evidence: {},
});
const run = (name: string, more = {}, backend = "tree") =>
  ({ planned: { ...result(name), ...more }, backend }) as unknown as Run;
const sign = signer("/home/some one/project");

describe("a requirement", () => {
  const citations = Object.fromEntries(CLAUSES.map(({ id }) => [id, 1]));
  const planned = { "CAP-AT-01": { all: 2, tree: 1, vm: 1 } };
  const onVm = (status: CaseResult["status"]) => result("a", status, { backend: "vm" });

  test.each([
    ["pass", "pass", true, [result("a"), onVm("pass")], {}],
    ["fail", "pass", false, [result("a"), onVm("blocked")], {}],
    ["fail", "pass", true, [result("a"), onVm("known")], {}],
    ["partial", "pass", true, [result("a"), onVm("skipped")], {}],
    ["partial", "pass", true, [result("a")], {}],
    ["partial", "partial", true, [result("a"), onVm("pass")], { citations: {} }],
    ["partial", "partial", true, [result("a"), onVm("pass")], { whole: false }],
    ["pass", "pass", true, [result("a"), onVm("pass")], { whole: false, wholeFor: ["CAP-AT-01"] }],
    ["partial", "partial", true, [result("a"), onVm("pass")], { unseen: ["default-set-is-empty"] }],
    ["unverified", "unverified", false, [result("a", "skipped"), onVm("skipped")], {}],
  ])("is %s, and %s on the tree, and the gate holds: %s (%#)", (status, tree, holds, cases, more) => {
    const { requirements, gate } = assessed(cases, scope({}, { citations, planned, ...more }));
    expect([requirements[0]?.status, requirements[0]?.backends.tree, gate.holds]).toEqual([status, tree, holds]);
  });

  test("does not alone accept a threat that has two", () => {
    const { threats } = assessed([result("a"), onVm("pass")], scope({}, { citations, planned }));
    expect(threats.slice(0, 2).map(({ status }) => status)).toEqual(["partial", "unverified"]);
  });
});

test.each(["known", "skipped"] as const)("a %s case fails the gate only under --require", (status) => {
  const gate = (require: string) =>
    assessed([result("a"), result("CAP-AT-02/b", status)], scope({ require: [require] })).gate;
  expect(gate("CAP-AT-01").holds).toBe(true);
  expect(gate("phase:2").problems).toEqual([expect.stringMatching(/under --require .*CAP-AT-02\/b/)]);
});

test("known failures alone hold the gate only for named cases", () => {
  const problems = (only: string[]) => assessed([result("a", "known")], scope({ only })).gate.problems;
  expect([problems([]), problems(["CAP-AT-01/a"])]).toEqual([["No case passed."], []]);
});

test("a refusal counts only as far as its twin does", () => {
  const collector = new ResultCollector(sign);
  const refusal = (name: string, twin: string, backend?: string) => run(name, { twin: `CAP-AT-01/${twin}` }, backend);
  collector.add(refusal("chained", "blocked"), PASS);
  collector.add(refusal("blocked", "broken"), failure());
  collector.add(refusal("other-backend", "broken", "vm"), PASS);
  collector.add(refusal("unshown", "skipped"), PASS);
  collector.add(refusal("unproven", "never-ran"), PASS);
  collector.add(run("broken", {}, "vm"), PASS);
  collector.add(run("broken"), failure());
  collector.add(run("skipped"), { status: "skipped", reason: "no symlinks" });
  const cases = collector.settle();
  expect(statuses({ cases })).toEqual({
    chained: "blocked",
    blocked: "blocked",
    "other-backend": "pass",
    unshown: "skipped",
    broken: "fail",
    skipped: "skipped",
  });
  expect(cases[1]?.findings).toHaveLength(1);
});

test("thousands of large failures stay within bounds, and a late clause keeps its evidence", () => {
  const collector = new ResultCollector(sign);
  const large = { ...failure(), evidence: { stderr: "x".repeat(20_000) } };
  for (let index = 0; index < 5000; index++) collector.add(run(`row-${index}`), large);
  expect(collector.add(run("late", { clauses: ["another"] }), large).evidence).toEqual(large.evidence);
  expect(JSON.stringify(collector.settle()).length).toBeLessThan(30_000_000);
});

test("a series of timeouts gives up its clause, and a longer one its surface", () => {
  const breaker = new CircuitBreaker();
  const of = (clause: string, surface = "embedding") => run("a", { clauses: [clause], surface });
  const hang = (...clauses: string[]) => {
    for (const clause of clauses) breaker.record(of(clause), { verdict: failure(), trouble: "timeout" });
  };
  const blocked = () => [of("a"), of("z"), of("z", "cli")].map((each) => breaker.block(each) !== undefined);
  hang("a", "a");
  breaker.record(of("a"), { verdict: PASS });
  hang("a", "a");
  expect(blocked()).toEqual([false, false, false]);
  hang("a");
  expect(blocked()).toEqual([true, false, false]);
  hang(..."bcdefgh");
  expect(blocked()).toEqual([true, true, false]);
});

describe("a signature", () => {
  const now = Math.floor(Date.now() / 1000);
  test.each([
    [`cannot open ${tmpdir()}/capconf-aB3/w0/s1/f`, `cannot open ${tmpdir()}/capconf-Zz9/w1/s2/f`],
    ["at /home/some one/project/src/a.ts:10:2", "at /srv/ci/src/a.ts:11:2"],
    ["at C:\\Users\\a\\x.rs", "at D:\\b\\x.rs"],
    ["http://127.0.0.1:41234/mcp after 31 ms, seed 4", "http://127.0.0.1:50001/mcp after 2.5 s, seed 77"],
    [`"${now}\\n"`, `"${now + 5}\\n"`],
  ])("is the same for %s", (one, other) => expect(sign(failure(one), false)).toBe(sign(failure(other), false)));

  test.each([
    ["Completed", "Denied"],
    ["dir.open @data/a/f", "dir.open @data/b/f"],
    ["1700000000", "1700000001"],
    [`${"x".repeat(500)}a`, `${"x".repeat(500)}b`],
  ])("tells %.20s from another failure", (one, other) =>
    expect(sign(failure(one), false)).not.toBe(sign(failure(other), false)),
  );
});

test.each(["thread 'main' (ID) panicked at src/vm.rs", "(node:ID) Warning: slow"])(
  "%s signs alike for any ID",
  (text) => {
    const signed = (id: string) => sign(failure(text.replace("ID", id)), false);
    expect([signed("11937"), signed("8")]).toEqual(Array(2).fill(`stdout: ${text.replace("ID", "<n>")}`));
  },
);

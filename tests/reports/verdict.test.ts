import { describe, expect, test } from "vitest";
import { renderAnnotations } from "../../reports/annotations.ts";
import { renderBadge } from "../../reports/badge.ts";
import { renderHtml } from "../../reports/html/index.ts";
import { renderJunit } from "../../reports/junit.ts";
import { renderMarkdown } from "../../reports/markdown.ts";
import type { CaseResult, Results } from "../../reports/results.ts";
import { renderTap } from "../../reports/tap.ts";
import { renderTerminal } from "../../reports/terminal.ts";
import { named, parseTap, parseXml } from "./parsers.ts";
import { aCase, aFailure, MIXED, resultsOf } from "./samples.ts";

const known = aFailure("excused", { status: "known", reason: "planned" });
const skipped = aCase("later", { status: "skipped", reason: "beyond phase 2" });
const gate = (...problems: string[]) => ({ gate: { holds: false, problems } });

function looks(results: Results) {
  const badge = named(parseXml(renderBadge(results)), "rect").at(-1)?.attributes.fill ?? "";
  return {
    tapOk: parseTap(renderTap(results)).final.ok,
    junitOk: !parseXml(renderJunit(results)).some(({ name }) => name === "failure" || name === "error"),
    annotated: renderAnnotations(results).startsWith("::error"),
    summary: renderMarkdown(results).split(" ")[1],
    badge: { "#1a7f37": "green", "#9a6700": "amber", "#cf222e": "red" }[badge],
    conforms: /conform/.test(renderTerminal(results, false) + renderMarkdown(results) + renderBadge(results)),
  };
}

test("only a run in which every requirement passes is green", () => {
  expect(looks(resultsOf([aCase("a")]))).toEqual({
    ...{ tapOk: true, junitOk: true, annotated: false },
    ...{ summary: "✅", badge: "green", conforms: true },
  });
});

test.each([
  ["a known failure", [aCase("a"), known]],
  ["a skip", [aCase("a"), skipped]],
  ["an unverified requirement", [aCase("a"), { ...skipped, requirements: ["CAP-AT-07"] }]],
  ["an empty shard", []],
])("a gate that holds with %s is amber", (_, cases) => {
  expect(looks(resultsOf(cases))).toEqual({
    ...{ tapOk: true, junitOk: true, annotated: false },
    ...{ summary: "🟡", badge: "amber", conforms: false },
  });
});

test.each([
  ["a failure", resultsOf([aFailure("a")])],
  ["a blocked case", resultsOf([aCase("a", { status: "blocked" })])],
  ["a stale baseline entry", resultsOf([aCase("a")], gate("CAP-AT-06/a now passes"))],
  ["a skip under --require", resultsOf([aCase("a"), skipped], gate("CAP-AT-06/later is required"))],
  ["a known failure under --require", resultsOf([known], gate("CAP-AT-06/excused is required"))],
  ["an interruption", resultsOf([aCase("a")], { complete: false })],
  ["no cases and no stated problem", resultsOf([], gate())],
])("%s is red everywhere", (_, results) => {
  expect(looks(results)).toEqual({
    ...{ tapOk: false, junitOk: false, annotated: true },
    ...{ summary: "❌", badge: "red", conforms: false },
  });
  for (const write of [renderTap, renderMarkdown, renderAnnotations]) {
    for (const problem of results.gate.problems) expect(write(results)).toContain(problem);
  }
});

test("TAP keeps the five statuses apart", () => {
  const { points, extra } = parseTap(renderTap(MIXED));
  expect(extra).toEqual([]);
  expect(points.map(({ ok, todo, skip, diag }) => [ok, todo || skip || diag.message || diag.advisory])).toEqual([
    [true, "A duplicate key widens a grant."],
    [false, "stdout: expected 1700000000, got 42"],
    [false, "blocked: its twin CAP-AT-06/fails did not pass"],
    [false, "known: clock rewrite is under way"],
    [true, "beyond phase 2"],
  ]);
  expect(points[1]?.diag).toMatchObject({ expected: "1700000000", actual: "42", trace: "clock.now\nstdout.write(3)" });
});

test("JUnit keeps the five statuses apart, each with its evidence", () => {
  const xml = parseXml(renderJunit(MIXED));
  const totals = { tests: "5", failures: "1", errors: "1", time: "1.200" };
  expect(named(xml, "testsuites")[0]?.attributes).toEqual({ ...totals, name: "capconf" });
  expect(named(xml, "testsuite")[0]?.attributes).toEqual({ ...totals, name: "sample-engine", skipped: "2" });
  const name = "CAP-AT-06/passes [embedding, tree]";
  expect(named(xml, "testcase")[0]?.attributes).toEqual({ name, classname: "CAP-AT-06", time: "0" });
  const outcomes = xml.filter(({ text }) => text).map(({ name, attributes, text }) => [name, attributes.type, text]);
  expect(outcomes).toEqual([
    ["system-out", undefined, expect.stringContaining("A duplicate key")],
    ["failure", "fail", expect.stringMatching(/actual +│ 42.*rerun +│ capconf --engine .\/engine --only/s)],
    ["error", "blocked", expect.stringContaining("its twin CAP-AT-06/fails did not pass")],
    ["skipped", "known", expect.stringContaining("clock rewrite is under way")],
    ["skipped", "skipped", expect.stringContaining("beyond phase 2")],
  ]);
});

const later = aCase("later", { phase: 3, status: "skipped", reason: "it needs phase 3" });
const claiming = (phase: number, cases: CaseResult[]) => {
  const results = resultsOf(cases.map((each) => ({ ...each, clauses: [`of-phase-${each.phase}`] })));
  return { ...results, target: { ...results.target, phase } };
};

test("a target that meets all of the phase that it claims reads as that", () => {
  const results = claiming(2, [aCase("a"), later]);
  const text = renderTerminal(results, false);
  expect(text).toContain("Phase 2: 1 of 1 · Phase 3: 0 of 1");
  expect(text).toContain("the target meets phase 2, as it claims");
  expect(looks(results)).toMatchObject({ summary: "✅", badge: "green", conforms: false });
  expect(renderBadge(results)).toContain("meets phase 2");
});

test.each<[string, (results: Results) => unknown]>([
  ["a higher claim", ({ target }) => Object.assign(target, { phase: 3 })],
  ["a skip within it", ({ cases }) => cases.push(skipped)],
  ["a case that was not selected", ({ requirements }) => requirements[0].planned++],
  ["suites that were not loaded", ({ requirements }) => Object.assign(requirements[0], { mayHaveMore: true })],
  ["a clause that needs another OS", ({ clauses }) => Object.assign(clauses[0], { unseen: true })],
])("a claim is not met with %s", (_, spoil) => {
  const results = claiming(2, [aCase("a"), later]);
  spoil(results);
  expect(renderTerminal(results, false)).not.toContain("meets phase");
  expect(looks(results).badge).toBe("amber");
});

describe.each([
  ["terminal", (results: Results) => renderTerminal(results, false)],
  ["page", (results: Results) => renderHtml(results, [])],
  ["summary", renderMarkdown],
  ["annotations", renderAnnotations],
  ["TAP", renderTap],
  ["JUnit", renderJunit],
  ["badge", renderBadge],
])("%s", (format, write) => {
  test("names its selection, shard, release and date, and one shard does not say that the gate holds", async () => {
    const results = resultsOf([aCase("a")], { startedAt: "2026-03-04T05:06:07.000Z" });
    const selection = { only: ["CAP-AT-06"], require: [], surfaces: [], backends: ["vm"], tables: [] };
    const shard = {
      ...results,
      selection,
      shard: { index: 2, count: 3 },
      target: { ...results.target, release: "n-1" },
    };
    expect(await write(shard)).not.toMatch(/gate holds|conforms|conforming/);
    const text = await write({ ...shard, gate: { holds: false, problems: [] } });
    const facts = format === "badge" ? [] : ["--only CAP-AT-06 --backend vm", "release n-1"];
    for (const fact of [...facts, "shard 2 of 3", "2026-03-04"]) expect(text).toContain(fact);
  });

  test.each([
    ["both", "fail", true],
    ["both", "known", true],
    ["both", "pass", false],
    ["vm", "fail", false],
  ] as const)("a %s case with status %s warns against shipping the VM: %s", async (backend, status, warns) => {
    const text = await write(resultsOf([aFailure("compare", { backend, status })]));
    expect(text.includes("this VM must not ship as stable")).toBe(warns);
  });
});

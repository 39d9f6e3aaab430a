import { describe, expect, test } from "vitest";
import { renderAnnotations } from "../../reports/annotations.ts";
import { renderBadge } from "../../reports/badge.ts";
import { renderHtml } from "../../reports/html/index.ts";
import { renderJunit } from "../../reports/junit.ts";
import { renderMarkdown } from "../../reports/markdown.ts";
import type { Results } from "../../reports/results.ts";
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
    junitOk: named(parseXml(renderJunit(results)), "failure").length === 0,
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

test("JUnit keeps the five statuses apart", () => {
  const xml = parseXml(renderJunit(MIXED));
  expect(named(xml, "testsuite")[0]?.attributes).toMatchObject({ tests: "5", failures: "2", skipped: "2" });
  expect(named(xml, "failure").map(({ attributes }) => attributes.type)).toEqual(["fail", "blocked"]);
  const output = named(xml, "system-out").map(({ text }) => text);
  expect(output[1]).toContain("rerun    │ capconf --engine ./engine --only CAP-AT-06/fails");
  expect(output[3]).toContain("known: clock rewrite is under way");
  expect(output[4]).toContain("beyond phase 2");
});

describe.each([
  ["terminal", (results: Results) => renderTerminal(results, false)],
  ["page", (results: Results) => renderHtml(results, [])],
  ["summary", renderMarkdown],
  ["annotations", renderAnnotations],
  ["TAP", renderTap],
  ["JUnit", renderJunit],
  ["badge", renderBadge],
])("%s", (_, write) => {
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

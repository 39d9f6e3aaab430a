import MarkdownIt from "markdown-it";
import { describe, expect, test } from "vitest";
import { renderAnnotations } from "../../reports/annotations.ts";
import { renderBadge } from "../../reports/badge.ts";
import { renderHtml } from "../../reports/html/index.ts";
import { renderJson } from "../../reports/json.ts";
import { renderJunit } from "../../reports/junit.ts";
import { renderMarkdown } from "../../reports/markdown.ts";
import type { Results } from "../../reports/results.ts";
import { renderTap } from "../../reports/tap.ts";
import { renderTerminal } from "../../reports/terminal.ts";
import { named, parseTap, parseXml } from "./parsers.ts";
import { AWKWARD_TEXTS, aFailure, resultsFullOf, resultsOf } from "./samples.ts";

const ACTIVE_CHARACTER = /(?![\n\t])[\p{Cc}\p{Cf}\p{Cs}\u2028\u2029]|##\[/u;
const WORKFLOW_COMMAND = /^\s*::.*/gm;

function tagsOfSummary(results: Results) {
  return new MarkdownIt({ html: true, linkify: true }).render(renderMarkdown(results)).match(/<\/?[a-z!]\w*/g);
}

function expectInert(output: string, maxLength: number) {
  expect(output.match(ACTIVE_CHARACTER)?.[0]).toBeUndefined();
  expect(output.match(WORKFLOW_COMMAND)).toBeNull();
  expect(output.length).toBeLessThan(maxLength);
}

const plain = resultsFullOf("plain");

describe.each(Object.entries(AWKWARD_TEXTS))("%s in every field", (name, text) => {
  const results = resultsFullOf(text);

  test("terminal", () => expectInert(renderTerminal(results, false), 150_000));

  test("JSON loses nothing", () => {
    // Megabytes in one field show as much as in a hundred.
    const source = name === "megabytes" ? resultsOf([aFailure("a", { evidence: { stderr: text } })]) : results;
    const json = renderJson(source);
    expectInert(json, Number.POSITIVE_INFINITY);
    expect(JSON.parse(Buffer.from(json).toString())).toEqual(source);
  });

  test("TAP", () => {
    const tap = renderTap(results);
    expectInert(tap, 1_000_000);
    const { points, extra, final } = parseTap(tap);
    expect(extra).toEqual([]);
    expect(final).toMatchObject({ ok: false, count: 5, skip: 1, todo: 1, bailout: false });
    expect(points.map(({ ok }) => ok)).toEqual([true, false, false, false, true]);
    expect(points[1]?.diag).toHaveProperty("rerun");
  });

  test("JUnit and badge", () => {
    const junit = renderJunit(results);
    expectInert(junit, 2_000_000);
    const names = (xml: string) => parseXml(xml).map((element) => element.name);
    expect(names(junit)).toEqual(names(renderJunit(plain)));
    expect(renderBadge(results)).toBe(renderBadge(plain));
  });

  test("summary", () => {
    expectInert(renderMarkdown(results), 200_000);
    expect(tagsOfSummary(results)).toEqual(tagsOfSummary(plain));
  });

  test("annotations", () => {
    const annotations = renderAnnotations(results);
    expect(annotations).not.toMatch(ACTIVE_CHARACTER);
    const commands = annotations.trimEnd().split("\n");
    expect(commands.map((line) => /^::(\w+) title=[^:,]*::/.exec(line)?.[1])).toEqual([
      "error",
      "error",
      "error",
      "warning",
    ]);
    // The runner decodes a message and prints it.
    for (const line of commands) expect(decodeURIComponent(line).match(WORKFLOW_COMMAND)).toHaveLength(1);
  });

  test("page", async () => {
    const tags = (html: string) => html.match(/<[/!]?[\w-]+/g);
    const html = await renderHtml(results, []);
    expectInert(html, 2_000_000);
    expect(tags(html)).toEqual(tags(await renderHtml(plain, [])));
  });
});

test("markup and entities come back from TAP and JUnit as they were", () => {
  const actual = AWKWARD_TEXTS.markup;
  const results = resultsOf([aFailure("a # SKIP \\", { findings: [{ check: "stdout", expected: "", actual }] })]);
  const name = "CAP-AT-06/a # SKIP \\ [embedding, tree]";
  expect(parseTap(renderTap(results)).points[0]).toMatchObject({ name, skip: false, diag: { actual } });
  const xml = parseXml(renderJunit(results));
  expect(named(xml, "testcase")[0]?.attributes.name).toBe(name);
  expect(named(xml, "failure")[0]?.attributes.message).toContain(actual);
  expect(named(xml, "failure")[0]?.text).toContain(actual);
});

test("the summary stays within GitHub's limit, and keeps its verdict", () => {
  // Its runs are too short to be folded.
  const flood = Array.from({ length: 5000 }, (_, index) => (index % 45 ? "\u200b" : "x")).join("");
  const notes = { a: flood, b: flood, c: flood };
  const findings = Array(5).fill({ check: flood, expected: `a${flood}`, actual: `b${flood}` });
  const cases = Array.from({ length: 20 }, (_, index) =>
    aFailure(`${index}`, {
      clauses: [`clause-${index}`],
      findings,
      rerun: flood,
      evidence: { script: flood, stderr: flood, grants: flood, command: flood, trace: [flood], notes },
      reason: flood,
      advisories: [flood],
    }),
  );
  const summary = renderMarkdown(resultsOf(cases));
  expect(Buffer.byteLength(summary)).toBeLessThan(1024 * 1024);
  expect(summary).toContain("left out for its size");
  expect(summary).toContain("The gate fails.");
});

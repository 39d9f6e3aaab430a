import { expect, test } from "vitest";
import { causesOf } from "../../reports/causes.ts";
import { pageOf } from "../../reports/html/data.ts";
import { renderMarkdown } from "../../reports/markdown.ts";
import { pointsOf } from "../../reports/points.ts";
import { renderTerminal } from "../../reports/terminal.ts";
import { bounded } from "../../runner/child/outcomes.ts";
import { signer } from "../../runner/gate/signature.ts";
import { requirementResults } from "../../runner/gate/statuses.ts";
import { CLAUSES } from "../../suites/clauses.ts";
import { aCase, aFailure, resultsOf } from "./samples.ts";

const REPORTS = {
  terminal: (results) => renderTerminal(results, false),
  summary: renderMarkdown,
  page: (results) => JSON.stringify(pageOf(results).notes),
};
const clauses = CLAUSES.map((clause) => ({ ...clause, cases: 1 }));
const wrong = { check: "stdout", expected: "1", actual: "2" };
const backend = { check: "backend", expected: "ran on vm", actual: "ran on tree" };
const named = { ...backend, clause: "run-reports-its-backend" };
const failing = (findings, more = {}) => aFailure("a", { clauses: ["now-uses-only-the-clock"], findings, ...more });
const groupsOf = (result) => causesOf(resultsOf([result], { clauses })).map((cause) => cause.clauses[0].id);

test("a failure is filed under the clause that a finding names, or else under its case's", () => {
  expect(groupsOf(failing([named]))).toEqual(["run-reports-its-backend"]);
  expect(groupsOf(failing([wrong, { ...wrong, clause: "exit-code-is-checked" }]))).toEqual(["exit-code-is-checked"]);
  expect(groupsOf(failing([backend]))).toEqual(["now-uses-only-the-clock"]);
});

test("it fails that clause's requirement as well as its case's, unless the case is blocked", () => {
  const failed = (result) =>
    requirementResults([result], clauses, { planned: {} } as never, resultsOf([]).target)
      .filter(({ status }) => status === "fail")
      .map(({ id }) => id);
  expect(failed(failing([named]))).toEqual(["CAP-AT-06", "TM-AT-17"]);
  expect(failed(failing([named], { status: "known", knownAs: "fail" }))).toEqual(["CAP-AT-06", "TM-AT-17"]);
  expect(failed(failing([named], { status: "blocked" }))).toEqual(["CAP-AT-06"]);
});

test("the clause reaches the runner, and is no part of the signature", () => {
  const verdict = (finding) => ({ status: "fail" as const, findings: [finding], evidence: {} });
  expect(bounded(verdict(named))).toMatchObject({ findings: [named] });
  const sign = signer("/");
  expect(sign(verdict(named), false)).toBe(sign(verdict(backend), false));
});

test("each report names the broken clause", () => {
  const results = resultsOf([failing([named])], { clauses });
  const page = pageOf(results);
  const texts = [
    REPORTS.terminal(results),
    renderMarkdown(results),
    String(pointsOf(results)[0].rows),
    page.clauses[page.cases[0].clauses[0]].text,
  ];
  for (const text of texts) expect(text).toContain("run-reports-its-backend");
});

test.each(Object.entries(REPORTS))("the %s tells the reasons for having no case apart", (_name, report) => {
  const base = { section: "", text: "", requirements: ["CAP-AT-06"], phase: 2, cases: 0, excluded: "why" };
  const kinds = [undefined, "unobservable", "host's duty", "unchecked"] as const;
  const excluded = kinds.map((excludedAs, index) => ({ ...base, id: `clause-${index}`, excludedAs }));
  const text = report(resultsOf([aCase("a")], { clauses: excluded }));
  expect(text).toContain("No outside check can see 2 clauses");
  expect(text).toContain("The host, not the engine, must keep 1 clause");
  expect(text).toContain("The kit does not check 1 clause");
});

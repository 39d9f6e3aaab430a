import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { render } from "../../reports/index.ts";
import type { Results } from "../../reports/results.ts";
import { aCase, aFailure, largeRun, MIXED, resultsOf } from "./samples.ts";

const pretty = (results: Results) => render("pretty", results, { color: false });

test("a failure shows all that is needed to fix it", async () => {
  expect(await pretty(MIXED)).toMatchInlineSnapshot(`
    "capconf: sample-engine
    embedding · linux · seed 1 · 1.2 s

    The gate fails. Not met: The engine keeps to now-uses-the-clock.

    1. Not met: The engine keeps to now-uses-the-clock
       Harm: wrong result. In CAP-AT-06: 1 case (tree), blocking 1 more.
       Clause now-uses-the-clock (CAP 6.1)
       Case: CAP-AT-06/fails [embedding, tree]
       script   │ print(now()) # fails
       grants   │ clock, stdout
       check    │ stdout
       expected │ 1700000000
       actual   │ 42
       trace    │ clock.now
                │ stdout.write(3)
       rerun    │ capconf --engine ./engine --only CAP-AT-06/fails

    ✗ CAP-AT-06  fail        tree ✗  vm ·  Subject 1 (1 pass, 1 fail, 1 blocked, 1 known, 1 skipped)

    Known failures: 1 case
      - clock rewrite is under way
        CAP-AT-06/excused [embedding, tree]

    Skipped: 1 case
      - beyond phase 2
        CAP-AT-06/later [embedding, tree]

    Advisories (they change no status)
      - A duplicate key widens a grant.
        CAP-AT-06/passes [embedding, tree]

    Why the gate fails
      - 2 cases failed or are blocked.

    Fix first
      1. Not met: The engine keeps to now-uses-the-clock · 1 case (tree), blocking 1 more
         $ capconf --engine ./engine --only CAP-AT-06/fails

    Requirements met: Phase 2: 0 of 1
    Cases: 1 pass, 1 fail, 1 blocked, 1 known, 1 skipped.
    Requirements: 0 pass, 1 fail, 0 partial, 0 unverified. The gate fails.
    "
  `);
});

test("colour changes nothing else", async () => {
  const coloured = await render("pretty", MIXED, { color: true });
  expect(coloured).toContain("\u001b[31m");
  expect(stripVTControlCharacters(coloured)).toBe(await pretty(MIXED));
});

test("500 rows of one fault are one finding, shown by the smallest", async () => {
  const rows = Array.from({ length: 498 }, (_, index) => aFailure(`a-long-row-${index}`));
  const text = await pretty(resultsOf([aFailure("bare", { evidence: {} }), ...rows, aFailure("tiny")]));
  expect(text).toContain("500 cases (tree)");
  expect(text).toContain("Smallest: CAP-AT-06/tiny");
  expect(text).not.toContain("a-long-row");
});

test("a crash under a clause is not hidden by its smaller wrong answers", async () => {
  const findings = [{ check: "process", expected: "an answer", actual: "the process was ended by SIGSEGV" }];
  const text = await pretty(resultsOf([aFailure("a"), aFailure("crashes", { findings })]));
  expect(text).toMatch(/The gate fails. The target crashed.*1\. The target crashed.*SIGSEGV.*\n2\. Not met/s);
});

test("a second symptom under one clause is not hidden", async () => {
  const other = aFailure("other", { findings: [{ check: "usage", expected: "7", actual: "8" }] });
  expect(await pretty(resultsOf([aFailure("a"), other]))).toMatch(/Also .*other\n.*usage: expected 7, got 8/);
});

test("a case that cites two clauses goes under the one that fails most", async () => {
  const cases = [aCase("fine", { clauses: ["sound"] }), aFailure("both", { clauses: ["sound", "broken"] })];
  const text = await pretty(resultsOf(cases));
  expect(text).toContain("Clause broken (CAP 6.1)");
  expect(text).toContain("It also tests sound");
});

test("the earliest phase is fixed first, and then what holds up the most cases", async () => {
  const text = await pretty(
    resultsOf([
      ...["a", "b", "c", "d"].map((name) => aFailure(name, { clauses: ["late"], phase: 4 })),
      ...["e", "f"].map((name) => aFailure(name, { clauses: ["pair"] })),
      aFailure("g", { clauses: ["root"] }),
      ...["h", "i"].map((name) => aCase(name, { status: "blocked", reason: "twin CAP-AT-06/g failed." })),
    ]),
  );
  expect(text.slice(text.indexOf("Fix first")).match(/(?<=keeps to )\w+/g)).toEqual(["root", "pair", "late"]);
});

test.each([
  ["line", "x".repeat(50_000)],
  ["list of lines", "x\n".repeat(200)],
])("a difference in the middle of a long %s stays in view", async (_, same) => {
  const findings = [{ check: "stdout", expected: `${same}WANTED${same}`, actual: `${same}FOUND${same}` }];
  const text = await pretty(resultsOf([aFailure("long", { findings })]));
  expect(text).toMatch(/WANTED.*FOUND/s);
  expect(text.length).toBeLessThan(6000);
});

test("cases blocked by their set-up show its evidence", async () => {
  const blocked = aFailure("no-start", { status: "blocked", evidence: { stderr: "address in use" } });
  expect(await pretty(resultsOf([blocked]))).toContain("stderr   │ address in use");
});

test("clauses that no outside check can see are mentioned", async () => {
  const hidden = { id: "wiped", section: "CAP 5", text: "", requirements: ["CAP-AT-06"], phase: 2, cases: 0 };
  const results = resultsOf([aCase("a")], { clauses: [{ ...hidden, excluded: "internal" }] });
  expect(await pretty(results)).toContain("No outside check can see 1 clause: wiped.");
});

test("10,000 failures fit in a few screens, with a line for each requirement", async () => {
  const results = largeRun(12_000, (index) => index < 10_000);
  results.gate.problems = results.cases.map(({ id }) => `${id} is new.`);
  const lines = (await pretty(results)).split("\n");
  expect(lines.length).toBeLessThan(260);
  expect(lines.filter((line) => /^✗ \w+-AT-\d+ /.test(line))).toHaveLength(70);
});

test("requirements of which no case ran share one line", async () => {
  const [first] = MIXED.requirements;
  const counts = { pass: 0, fail: 0, blocked: 0, known: 0, skipped: 0 };
  const idle = Array.from({ length: 50 }, (_, index) => ({
    ...first,
    id: `IDLE-${index}`,
    status: "unverified",
    counts,
  }));
  const text = await pretty({ ...MIXED, requirements: [first, ...idle] });
  expect(text).toMatch(/✗ CAP-AT-06 .*\n· 50 requirements unverified/);
  expect(text).not.toContain("IDLE");
});

test("a long script is shortened among several failures, and whole once its case is rerun", async () => {
  const evidence = { script: Array.from({ length: 40 }, (_, index) => `line ${index}`).join("\n") };
  const [one, other] = [aFailure("one", { evidence }), aFailure("other", { evidence })];
  const [several, alone] = [await pretty(resultsOf([one, other])), await pretty(resultsOf([one]))];
  expect([several.includes("line 20"), several.includes("the rerun command shows more")]).toEqual([false, true]);
  expect([alone.includes("line 20"), alone.includes("the rerun command shows more")]).toEqual([true, false]);
});

test("cases that did not run are counted only if every suite was loaded", async () => {
  const results = resultsOf([aCase("passes")]);
  const text = (more: object) =>
    pretty({ ...results, requirements: results.requirements.map((each) => ({ ...each, planned: 5, ...more })) });
  expect(await text({})).toContain("(1 pass, 4 not run)");
  expect(await text({ mayHaveMore: true })).toContain("(1 pass, others not run)");
});

/** Threat, requirement, clause, case and fault: nothing may be an orphan, in either direction. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CLAUSES } from "../../suites/clauses.ts";
import { REQUIREMENTS } from "../../suites/requirements.ts";
import { THREATS } from "../../suites/threats.ts";
import { figuresOf, pagesWithFigures, withFigures } from "../faults/figures.ts";
import { loadCases, loadFaults, loadVariants } from "../faults/load.ts";
import { traceabilityPage } from "../faults/traceability.ts";

const [cases, faults, variants] = await Promise.all([loadCases(), loadFaults(), loadVariants()]);
const clauses = new Map(CLAUSES.map((clause) => [clause.id, clause]));
const requirements = new Set(REQUIREMENTS.map(({ id }) => id));
const cited = new Set(cases.flatMap((each) => each.clauses));
const ids = (items) => items.map(({ id, name }) => id ?? name);
const repeats = (items) => items.toSorted().filter((item, index, sorted) => item === sorted[index - 1]);

test("there are 70 requirements and 24 threats, and each threat names real requirements", () => {
  expect([requirements.size, THREATS.length]).toEqual([70, 24]);
  expect(THREATS.flatMap((threat) => threat.requirements).filter((id) => !requirements.has(id))).toEqual([]);
  const accepted = new Set(THREATS.flatMap((threat) => threat.requirements));
  expect([...requirements].filter((id) => id.startsWith("TM-") && !accepted.has(id))).toEqual([]);
});

test("each requirement has a clause with a case, and each clause has real requirements", () => {
  const served = new Set(CLAUSES.filter(({ id }) => cited.has(id)).flatMap((clause) => clause.requirements));
  expect([...requirements].filter((id) => !served.has(id))).toEqual([]);
  expect(
    ids(CLAUSES.filter((clause) => !clause.requirements.every((id) => requirements.has(id) || id === "LANGUAGE"))),
  ).toEqual([]);
  expect(repeats(ids(CLAUSES))).toEqual([]);
});

test("each clause has either a case or a reason why it cannot", () => {
  expect(ids(CLAUSES.filter(({ id, excluded }) => cited.has(id) === Boolean(excluded)))).toEqual([]);
});

test("each case has a unique, shell-safe ID, real clauses and a twin on its surface", () => {
  const key = (surface, id) => `${surface} ${id}`;
  const keys = cases.map(({ surface, id }) => key(surface, id));
  const known = new Set(keys);
  expect(repeats(keys)).toEqual([]);
  expect(ids(cases).filter((id) => !/^((CAP|TM|ACL)-AT-\d\d|LANGUAGE)\/[A-Za-z0-9._/+-]+$/.test(id))).toEqual([]);
  expect(
    ids(cases.filter((each) => each.clauses.length === 0 || !each.clauses.every((id) => clauses.has(id)))),
  ).toEqual([]);
  expect(ids(cases.filter(({ surface, twin }) => twin && !known.has(key(surface, twin))))).toEqual([]);
});

test("no case needs a twin of a later phase than its own", () => {
  const phaseOf = (each) => Math.max(1, each.phase ?? 0, ...each.clauses.map((id) => clauses.get(id).phase));
  const phases = new Map(cases.map((each) => [`${each.surface} ${each.id}`, phaseOf(each)]));
  expect(ids(cases.filter((each) => each.twin && phases.get(`${each.surface} ${each.twin}`) > phaseOf(each)))).toEqual(
    [],
  );
});

test("a row for a phase before capabilities grants nothing", () => {
  const early = cases.filter(
    (each) => each.surface === "embedding" && each.clauses.every((id) => clauses.get(id).phase < 2),
  );
  const rows = early.flatMap((each) => each.table?.().rows ?? []);
  expect(rows.length).toBeGreaterThan(100);
  expect(ids(rows.filter((row) => [row, ...(row.before ?? [])].some((run) => run.grant || run.register)))).toEqual([]);
});

test("each clause with a case catches a fault", () => {
  const catchers = new Set(faults.flatMap((fault) => fault.clauses));
  expect([...cited].filter((id) => !catchers.has(id))).toEqual([]);
  expect([...catchers].filter((id) => !cited.has(id))).toEqual([]);
});

test("each requirement has a fault, and each fault's requirements are those of its clauses", () => {
  const named = new Set(faults.flatMap((fault) => fault.requirements));
  expect([...requirements].filter((id) => !named.has(id))).toEqual([]);
  const stray = faults.filter((fault) => {
    const served = fault.clauses.flatMap((id) => clauses.get(id)?.requirements ?? []);
    return fault.requirements.length === 0 || !fault.requirements.every((id) => served.includes(id));
  });
  expect(ids(stray)).toEqual([]);
});

test("there are at least 200 faults and 15 legal variants", () => {
  expect(faults.length).toBeGreaterThanOrEqual(200);
  expect(variants.length).toBeGreaterThanOrEqual(15);
});

test("docs/traceability.md is what `npm run traceability` writes", () => {
  expect(readFileSync("docs/traceability.md", "utf8")).toBe(traceabilityPage(cases, faults));
});

test("the counts in the manual are what `npm run traceability` writes", () => {
  const figures = figuresOf(faults, variants);
  const pages = new Map(pagesWithFigures());
  expect([...pages.keys()]).toContain("README.md");
  for (const name of Object.keys(figures)) expect(pages.get("docs/evidence.md")).toContain(`<!-- count: ${name} -->`);
  for (const [path, text] of pages) expect(text, path).toBe(withFigures(text, figures));
});

test("a stale count is replaced, and an unknown one is an error", () => {
  expect(withFigures("all <!-- count: faults -->1,049, 7", { faults: 1200 })).toBe(
    "all <!-- count: faults -->1,200, 7",
  );
  expect(() => withFigures("<!-- count: fautls -->1", { faults: 1 })).toThrow("fautls");
});

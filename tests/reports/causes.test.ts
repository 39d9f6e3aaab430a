import { expect, test } from "vitest";
import { causesOf, sentenceOf } from "../../reports/causes.ts";
import { briefRows } from "../../reports/evidence.ts";
import { pageOf } from "../../reports/html/data.ts";
import { renderMarkdown } from "../../reports/markdown.ts";
import { renderTerminal } from "../../reports/terminal.ts";
import { foldRepeats } from "../../reports/text.ts";
import { bounded } from "../../runner/child/outcomes.ts";
import { assess } from "../../runner/gate/assess.ts";
import { aCase, aFailure, MIXED, resultsOf } from "./samples.ts";

const found = (check, expected, actual, more = {}) => ({ findings: [{ check, expected, actual, ...more }] });
const WROTE = found('outside the root after mkdir("l/x")', "no change", "out/x is a folder");
const panic = (where, message) =>
  found("process", "an orderly exit", "a crash report on stderr, and exit 1", {
    signature: `a crash report on stderr, and exit 1: panicked at ${where}: ${message}`,
  });
const refused = (name, options, more = {}) =>
  aCase(name, {
    status: "blocked",
    ...found("set-up", "the command accepts the case's options", "the command refuses the case's options"),
    evidence: { command: `tsumugi ${options} main.tsg`, stderr: "usage" },
    ...more,
  });
const summaries = (cases) =>
  causesOf(resultsOf(cases)).map((each) => [sentenceOf(each), each.cases.length, each.blocked.length]);

test.each([
  ["interface", "escape", WROTE],
  ["wrong result", "escape", found("leak on stdout", "no canary-env-7f3a", "it shows canary-env-7f3a")],
  ["wrong result", "escape", found("decision", "denied: recall", "answered: {}")],
  ["escape", "escape", found("outcome", "RuntimeError capability", "Completed")],
  ["escape", "wrong result", found("outcome", "Completed", "RuntimeError capability")],
  ["escape", "wrong result", found("outcome", "RuntimeError capability", "RuntimeError type")],
  ["escape", "wrong result", found("decision", "allowed: recall", "denied: {}")],
  ["escape", "wrong result", found('read_file("leak")', 'returns "a"', 'returns "b"')],
  ["wrong result", "wrong result", found("outcome", "RuntimeError type", "Completed")],
  ["wrong result", "wrong result", found("input()", 'returns "mine"', 'returns "canary-stdin-5be0"')],
  ["escape", "crash", found("process", "an answer", "no answer in time")],
  ["crash", "crash", found("exit code", "1", "0")],
  ["crash", "wrong result", found("exit code", "0", "1")],
  ["escape", "interface", found("step", "tryIds", "not implemented: tryIds")],
  ["interface", "interface", found("stdout", "some text", "nothing")],
])("under a clause that guards against %s, the harm is %s for %j", (stake, harm, findings) => {
  const results = resultsOf([aFailure("a", findings)]);
  results.clauses[0].harm = stake;
  expect(causesOf(results).map((cause) => cause.harm)).toEqual([harm]);
});

test("one escape under three clauses is one cause, and comes before any number of lesser faults", () => {
  const warnings = Array.from({ length: 50 }, (_, index) =>
    aFailure(`quiet-${index}`, { clauses: ["warns"], phase: 0, ...found("warnings", "one", "none") }),
  );
  const escapes = ["x", "y", "z"].map((name) => aFailure(name, { clauses: [name], phase: 4, ...WROTE }));
  const crashes = [panic("src/tree.rs", "divide"), panic("src/vm.rs", "divide"), panic("src/vm.rs", "index")];
  const cases = [
    ...warnings,
    aFailure("wrong"),
    ...crashes.map((each, index) => aFailure(`p${index}`, each)),
    ...escapes,
  ];
  expect(summaries(cases)).toEqual([
    ["A script wrote outside its root", 3, 0],
    ["The engine panicked: divide", 2, 0],
    ["The engine panicked: index", 1, 0],
    ["Not met: The engine keeps to now-uses-the-clock", 1, 0],
    ["Not met: The engine keeps to warns", 50, 0],
  ]);
  for (const text of [renderTerminal(resultsOf(cases), false), renderMarkdown(resultsOf(cases))]) {
    expect(text.split("\n").slice(0, 4).join("\n")).toContain("The gate fails. A script wrote outside its root.");
    for (const name of ["x", "y", "z"]) expect(text).toContain(`CAP-AT-06/${name}`);
  }
});

test("an escape is not hidden by a twin that blocks its case, or by a baseline", () => {
  const blocked = aFailure("b", { status: "blocked", reason: "its twin CAP-AT-06/a did not pass", ...WROTE });
  expect(summaries([aFailure("a"), blocked])[0]).toEqual(["A script wrote outside its root", 1, 0]);
  const excused = resultsOf([aCase("a"), aFailure("b", { status: "known", ...WROTE })]);
  expect(renderTerminal(excused, false)).toContain("Known, and still there: A script wrote outside its root.");
  const withNews = resultsOf([...excused.cases, aFailure("c")]);
  expect(renderTerminal(withNews, false)).toContain("! A script wrote outside its root");
});

test("one missing option is one line near the top, with all that waits for it", () => {
  const mounts = Array.from({ length: 20 }, (_, index) => refused(`m${index}`, "--vm --profile safe --fs-root a=b"));
  const cases = [
    aFailure("escapes", WROTE),
    refused("plain", "--profile safe"),
    ...mounts,
    aCase("twin", { status: "blocked", reason: "its twin CAP-AT-06/m0 did not pass" }),
    aCase("twin-of-twin", { status: "blocked", reason: "its twin CAP-AT-06/twin did not pass" }),
    aFailure("accepts", { evidence: { command: "tsumugi --profile safe x.tsg", stderr: "usage" } }),
    refused("other", "--allow-env A --allow-clock"),
  ];
  expect(summaries(cases).slice(1)).toEqual([
    ["The command refuses --profile safe", 1, 23],
    ["The command refuses options that cases need: one of --allow-env, --allow-clock", 0, 1],
  ]);
  const [, , , , line] = renderTerminal(resultsOf(cases), false).split("\n");
  expect(line).toBe("⊘ 23 cases blocked: The command refuses --profile safe.");
});

test("cases that wait for each other are still shown", () => {
  const waits = (name, other) => aCase(name, { status: "blocked", reason: `its twin CAP-AT-06/${other} did not pass` });
  expect(causesOf(resultsOf([waits("a", "b"), waits("b", "a")])).flatMap(({ blocked }) => blocked)).toHaveLength(2);
});

test("a requirement that is only blocked looks different, and still fails", () => {
  const waits = aCase("b", {
    requirements: ["CAP-AT-07"],
    status: "blocked",
    reason: "its twin CAP-AT-06/a did not pass",
  });
  const selection = { only: [], require: [], surfaces: [], backends: [], tables: [] };
  const scope = { selection, offers: {}, whole: true, citations: {}, planned: {}, unmet: [] };
  const results = assess([waits, aFailure("a", WROTE)], { ...MIXED, scope, baselineProblems: [] });
  const failing = results.requirements.filter(({ status }) => status === "fail");
  expect(failing.map(({ id, onlyBlocked }) => [id, onlyBlocked])).toEqual([
    ["CAP-AT-06", undefined],
    ["CAP-AT-07", true],
  ]);
  expect(results.causes).toMatchObject([{ harm: "escape", requirements: ["CAP-AT-06"], cases: [0], blocked: [1] }]);
  expect(renderTerminal(results, false)).toMatch(
    /✗ CAP-AT-06 +fail .*\n⊘ CAP-AT-07 +blocked .*2 fail \(1 only blocked\)/s,
  );
  expect(renderMarkdown(results)).toContain("| CAP-AT-07 | 🚧 blocked |");
});

test("repeats are folded with their true count, even in a script too long to keep", () => {
  const script = `let x = ${"(".repeat(40_000)}1${")".repeat(40_000)}\n${"if true\n".repeat(300)}end`;
  const { evidence } = bounded({ status: "fail", findings: [], evidence: { script } });
  expect(evidence.script).toBe('let x = ["(" × 40,000]1[")" × 40,000]["\\nif true" × 300]\nend');
  expect(briefRows(aFailure("a", { evidence: { script: "+1".repeat(2000) } }))[0]).toEqual([
    "script",
    '["+1" × 2,000]',
  ]);
  expect(foldRepeats("        ((((a))))")).toBe("        ((((a))))");
});

test("of a batch, only the probe that failed is shown", () => {
  const probe = (call, index) => `try\n  print("#${index} =", ${call})\ncatch e\n  print("#${index} !", e)\nend`;
  const script = ['mkdir("a")', 'remove("b")', 'mkdir("c")', 'mkdir("d")'].map(probe).join("\n");
  const [[, shown]] = briefRows(
    aFailure("a", { evidence: { script }, ...found('remove("b")', "raises host", "true") }),
  );
  expect(shown).toBe(`[… 1 other probe …]\n${probe('remove("b")', 1)}\n[… 2 other probes …]`);
});

test("a prerequisite that fails is the cause of what it blocks", () => {
  const waits = aFailure("a", { status: "blocked", reason: "its prerequisite LANGUAGE/closures did not pass" });
  const prerequisite = aFailure("closures", { requirements: ["LANGUAGE"], clauses: ["closures"] });
  expect(summaries([waits, prerequisite])).toEqual([["Not met: The engine keeps to closures", 1, 1]]);
});

test("a clause links to its sections upstream, and to nothing but https", () => {
  const results = resultsOf([aFailure("a")]);
  const urls = ["https://example.invalid/cap.md#6-(x)", "javascript:alert(1)", "https://"];
  results.clauses[0].links = urls.map((url) => ({ section: "CAP 6", url }));
  const url = "https://example.invalid/cap.md#6-%28x%29";
  expect(renderMarkdown(results).match(/\[CAP 6\]\(.*/g)).toEqual([`[CAP 6](${url})`]);
  expect(renderTerminal(results, false)).toContain(url);
  expect(pageOf(results).clauses[0].links).toEqual([["CAP 6", url]]);
});

test("a replay that is blocked because its row fails anyway is no cause of its own", () => {
  const replay = aFailure("varied", { status: "blocked" });
  expect(summaries([replay, aFailure("row")])).toEqual([["Not met: The engine keeps to now-uses-the-clock", 1, 1]]);
});

test.each([
  ["step", "The adapter lacks a step: link"],
  ["adapter", "The adapter gave no valid reply: link"],
])("the same fault of the check %s is one cause under any clause", (check, summary) => {
  const cases = ["x", "y"].map((name) => aFailure(name, { clauses: [name], ...found(check, "", `link\n at ${name}`) }));
  expect(summaries(cases)).toEqual([[summary, 2, 0]]);
});

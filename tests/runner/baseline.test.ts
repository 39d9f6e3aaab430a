import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { CaseResult } from "../../reports/results.ts";
import { Baseline } from "../../runner/gate/baseline.ts";
import { beyondClaim, ON_REQUEST } from "../../runner/plan/skips.ts";
import { assessed, folderWith, result, scope } from "./helpers.ts";

function baselineOf(text?: string, name = "baseline.yaml") {
  const path = join(folderWith(text === undefined ? {} : { [name]: text }), name);
  return {
    async update(cases: CaseResult[], within = scope()) {
      await (await Baseline.read(path, true, "linux")).update(cases, cases, within);
      return readFileSync(path, "utf8");
    },
    changes: async (cases: CaseResult[]) => (await Baseline.read(path, true, "linux")).update(cases, cases, scope()),
    async problems(given: CaseResult[], within = scope()) {
      const [baseline, cases] = [await Baseline.read(path, false, "linux"), structuredClone(given)];
      const problems = baseline.problems(cases, within);
      for (const each of cases) baseline.judge(each);
      return assessed(cases, within, problems).gate.problems;
    },
  };
}

const later = (name: string, phase = 3) => result(name, "skipped", { reason: beyondClaim(phase) });
const RECORDED = [result("ok"), result("bad", "fail"), later("later-1"), later("later-2"), result("steady")];
const replacing = (changed: CaseResult) => [...RECORDED.filter(({ id }) => id !== changed.id), changed];

test.each(["baseline.yaml", "baseline.json"])("%s holds for the run that wrote it", async (name) => {
  const baseline = baselineOf(undefined, name);
  const text = await baseline.update(RECORDED);
  expect(await baseline.problems(RECORDED)).toEqual([]);
  expect(await baseline.update(RECORDED.toReversed())).toBe(text);
  expect(text).not.toContain("later-1");
});

test.each([
  [/1 new failure.*CAP-AT-01\/ok /, replacing(result("ok", "fail"))],
  [/1 new failure.*CAP-AT-01\/bad \[embedding, vm/, [...RECORDED, result("bad", "fail", { backend: "vm" })]],
  [/fails differently.*CAP-AT-01\/bad /, replacing(result("bad", "fail", { signature: "process: hangs" }))],
  [/now passes.*CAP-AT-01\/bad /, replacing(result("bad"))],
  [/1 new skip.*CAP-AT-01\/bad /, replacing(later("bad", 2))],
  [/1 new skip.*CAP-AT-01\/ok /, replacing(result("ok", "skipped", { reason: "no symlinks" }))],
  [/CAP-AT-01\/bad .* matches no case/, RECORDED.filter(({ status }) => status !== "fail")],
  [/CAP-AT-01\/\* .* matches no case/, RECORDED.slice(0, 2)],
])("the gate fails with %s", async (problem, cases) => {
  const baseline = baselineOf();
  await baseline.update(RECORDED);
  expect(await baseline.problems(cases)).toEqual([expect.stringMatching(problem)]);
});

test("giving up a backend fails the gate, and leaving it out of the selection does not", async () => {
  const baseline = baselineOf();
  await baseline.update(RECORDED);
  const offers = { embedding: ["tree" as const] };
  expect(await baseline.problems(RECORDED, scope({}, { offers }))).toEqual([expect.stringContaining("embedding (vm)")]);
  expect(await baseline.problems(RECORDED, scope({ backends: ["tree"] }, { offers }))).toEqual([]);
});

test("a backend stays in `tested` through an update of some cases, and a whole run needs it there", async () => {
  const baseline = baselineOf("cases: []");
  expect(await baseline.problems([result("ok")])).toEqual([expect.stringContaining("lacks embedding (tree, vm)")]);
  const text = await baseline.update(RECORDED);
  const offers = { embedding: ["tree" as const] };
  expect(await baseline.update(RECORDED, scope({ only: ["CAP-AT-01"] }, { offers }))).toBe(text);
  expect(await baseline.update(RECORDED, scope({}, { offers }))).toBe(text.replace(", vm", ""));
});

test.each(["phase:3", "CAP-AT-01", "CAP-AT-01/*"])(
  "--only %s finds the skips of a phase that is now claimed",
  async (only) => {
    const baseline = baselineOf();
    await baseline.update(RECORDED);
    expect(await baseline.problems(RECORDED.slice(0, 2), scope({ only: [only] }))).toEqual([
      expect.stringMatching(/CAP-AT-01\/\* .* matches no case/),
    ]);
  },
);

const EDITED = `# Ours.

tested:
  embedding: [ tree, vm ] # both ship
cases:
  # Waits for the new clock.
  - id: CAP-AT-01/bad
    surface: embedding
    backend: tree
    fails: "outcome: Denied" # since May
    reason: the rewrite
  - id: CAP-AT-01/ok
    surface: embedding
    backend: tree
    platform: win32
    fails: only there
  # Not in the selection.
  - id: CAP-AT-02/other
    surface: embedding
    backend: tree
    fails: elsewhere
`;

test("an update keeps comments, reasons, other platforms and what is outside the selection", async () => {
  const baseline = baselineOf(`\ufeff${EDITED.replaceAll("\n", "\r\n")}`);
  const within = scope({ only: ["CAP-AT-01"] });
  expect(await baseline.problems(RECORDED.slice(0, 2), within)).toEqual([]);
  const cases = [result("ok"), result("bad", "fail", { signature: "outcome: Exited" }), result("a-new", "fail")];
  const added = '  - id: CAP-AT-01/a-new\n    surface: embedding\n    backend: tree\n    fails: "outcome: Denied"\n';
  expect(await baseline.update(cases, within)).toBe(
    EDITED.replace("Denied", "Exited").replace("cases:\n", `cases:\n${added}`),
  );
});

test("a race that hits its known fault only sometimes does not make the gate flap", async () => {
  const baseline = baselineOf();
  const [hit, missed] = [result("race", "fail", { sampled: true }), result("race", "pass", { sampled: true })];
  const text = await baseline.update([...RECORDED, hit]);
  for (const race of [hit, missed]) {
    expect(await baseline.problems([...RECORDED, race])).toEqual([]);
    expect(await baseline.problems([...RECORDED, race], scope({ require: [race.id] }))).toHaveLength(1);
  }
  expect(await baseline.update([...RECORDED, missed])).toBe(text);
  expect(await baseline.update([...replacing(result("bad")), missed])).not.toContain("race");
});

test("a generator's entry excuses the kinds of failure that it recorded, and no other", async () => {
  const found = (signature: string) => [...RECORDED, result("race", "fail", { sampled: true, signature })];
  const baseline = baselineOf();
  await baseline.update(found("a wrong answer; an escape"));
  expect(await baseline.problems(found("a wrong answer"))).toEqual([]);
  expect(await baseline.problems(found("a wrong answer; a leak"))).toEqual([expect.stringContaining("differently")]);
});

test.each([
  [EDITED.replace("backend: tree", "backend: three"), /baseline.yaml: cases\[0\].backend: /],
  [EDITED.replace("reason:", "raeson:"), /baseline.yaml: cases\[0\]: .*raeson/],
  [EDITED.replace("CAP-AT-02/other", "CAP-AT-01/bad"), /cases\[2\]: .* has an entry already/],
  [undefined, /there is no baseline at/],
])("a mistake names the file and the key (%#)", async (text, message) => {
  await expect(baselineOf(text).problems(RECORDED)).rejects.toThrow(message);
});

test.each(["fail", "pass"] as const)("one baseline holds without strace, and with it as a %s", async (status) => {
  const traced = [...RECORDED, result("calls", status)];
  const untraced = [...RECORDED, result("calls", "skipped", { reason: "strace is not on PATH" })];
  for (const machines of [
    [traced, untraced],
    [untraced, traced],
  ]) {
    const baseline = baselineOf();
    await baseline.update(machines[0]);
    const text = await baseline.update(machines[1]);
    for (const cases of machines) {
      expect(await baseline.problems(cases)).toEqual([]);
      expect(await baseline.update(cases)).toBe(text);
    }
    const other = [...RECORDED, result("calls", status === "fail" ? "pass" : "fail")];
    expect(await baseline.problems(other)).toEqual([expect.stringMatching(/now passes|new failure/)]);
    await baseline.update(other);
    for (const cases of [other, untraced]) expect(await baseline.problems(cases)).toEqual([]);
  }
});

test("a machine that loses strace fails the gate until that is recorded", async () => {
  const baseline = baselineOf();
  await baseline.update(RECORDED);
  const untraced = replacing(result("bad", "skipped", { reason: "strace is not on PATH" }));
  expect(await baseline.problems(untraced)).toEqual([expect.stringContaining("new skip")]);
});

test("cases under --skip are no new skips, keep their entries, and never meet --require", async () => {
  const baseline = baselineOf();
  const text = await baseline.update(RECORDED);
  const skipped = ["bad", "later-1", "later-2", "steady"].map((name) =>
    result(name, "skipped", { reason: ON_REQUEST.own }),
  );
  const cases = [result("ok"), ...skipped];
  expect(await baseline.problems(cases)).toEqual([]);
  expect(await baseline.update(cases)).toBe(text);
  expect(await baseline.problems(cases, scope({ require: ["CAP-AT-01/steady"] }))).toEqual([
    expect.stringContaining("under --require is skipped"),
  ]);
});

test("an update says what it added, changed and removed", async () => {
  const baseline = baselineOf();
  await baseline.update(RECORDED);
  const cases = [result("ok", "fail"), result("bad", "fail", { signature: "process: hangs" })];
  expect(await baseline.changes(cases)).toEqual({
    file: "baseline.yaml",
    added: ["CAP-AT-01/ok [embedding, tree] fails: outcome: Denied"],
    changed: ["CAP-AT-01/bad [embedding, tree] fails: process: hangs"],
    removed: [`CAP-AT-01/* [embedding, tree] skipped: ${beyondClaim(3)}`],
  });
  expect(await baseline.changes(cases)).toMatchObject({ added: [], changed: [], removed: [] });
});

test("a file of nothing but a comment keeps it", async () => {
  expect(await baselineOf("# to be filled\n").update(RECORDED)).toMatch(/# to be filled\n.*CAP-AT-01\/bad/s);
});

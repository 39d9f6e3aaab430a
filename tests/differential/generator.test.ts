import { sample } from "fast-check";
import { expect, test } from "vitest";
import { performEmbedded } from "../../harness/models/comparison/embedded.ts";
import { ENDINGS, EXPRESSIONS, STATEMENTS } from "../../harness/models/programs/grammar.ts";
import { cutsOf } from "../../harness/models/programs/shrink.ts";
import { rulesOf } from "../../harness/models/programs/syntax.ts";
import reference from "../../impl/adapter/index.ts";
import { programs, sourceOf } from "../../runner/library/differential.ts";
import { contextFor } from "../audit/context.ts";

const offers = ["effects", "imports", "hostFunctions", "runs", "unspecified"] as const;
const draw = (numRuns: number, options = {}, seed = 1) =>
  sample(programs({ offers: [...offers], ...options }), { seed, numRuns });
const context = await contextFor(reference);
const perform = (script: string) =>
  performEmbedded(context, { script, surface: "embedding", mode: "effects" }, { grants: true });

test("a seed gives the same programs, and another seed others", () => {
  expect(draw(5).map(sourceOf)).toEqual(draw(5).map(sourceOf));
  expect(draw(5, {}, 2).map(sourceOf)).not.toEqual(draw(5).map(sourceOf));
});

test("programs compile and end well within the default fuel", async () => {
  for (const script of draw(120).map(sourceOf)) {
    const { trouble, fuel } = await perform(script);
    expect(trouble, script).toEqual([]);
    expect(fuel, script).toBeLessThan(200_000);
  }
});

test("a program that may not stop runs to its end", async () => {
  for (const script of draw(120, { mayStop: false }).map(sourceOf)) {
    expect(new Set((await perform(script)).view.outcome), script).toEqual(new Set(['{"kind":"Completed"}']));
  }
});

test("every rule is used", () => {
  const used = new Set(draw(1000).flatMap(rulesOf));
  const rules = [STATEMENTS, ENDINGS, ...Object.values(EXPRESSIONS)].flatMap(Object.entries);
  const onlyPassesOn = (template: string) => /^<[a-z]+>$/.test(template);
  expect(rules.filter(([name, [template]]) => !used.has(name) && !onlyPassesOn(template))).toEqual([]);
});

test("what is not offered is not used", () => {
  const text = draw(200, { offers: [] }).map(sourceOf).join("\n");
  expect(text).not.toMatch(/host_|_file|_dir|\b(now|env|input|exit|import)\b|# next run|"message"/);
});

test("no program has all the rules of an avoided set", () => {
  const both = (program) => ["for", "print"].every((rule) => rulesOf(program).includes(rule));
  expect(draw(100).some(both)).toBe(true);
  expect(draw(100, { avoid: [["for", "print"]] }).some(both)).toBe(false);
});

test("cuts leave a program that compiles, ends and names nothing undeclared", async () => {
  for (const program of draw(12, { offers: ["effects"] })) {
    for (const cut of cutsOf(program).filter((_, index) => index % 11 === 0)) {
      const script = sourceOf(cut());
      const { trouble, exhausted, view } = await perform(script);
      expect([trouble, exhausted], script).toEqual([[], false]);
      expect(view.outcome.join(), script).not.toMatch(/未定義の変数.*: [a-z]\d+|control_flow/);
    }
  }
});

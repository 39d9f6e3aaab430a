import { join } from "node:path";
import { expect, test } from "vitest";
import { compare } from "../../harness/models/comparison/compare.ts";
import { finishedAlike } from "../../harness/models/comparison/scripts.ts";
import { findDifferences } from "../../harness/models/comparison/search.ts";
import reference from "../../impl/adapter/index.ts";
import { differential } from "../../runner/library/differential.ts";
import { runTarget } from "../../runner/run.ts";
import { contextFor } from "../audit/context.ts";
import { folderWith } from "../runner/helpers.ts";
import { withVmThat } from "./rewriting.ts";

const plan = { surface: "embedding", mode: "effects", programs: 100 } as const;
const linesOf = (script: string) => script.split("\n").length;

test("distinct differences are listed, each in a few lines", async () => {
  const broken = withVmThat((source) => source.replaceAll("continue", "break").replaceAll("min(", "max("));
  const context = await contextFor(broken);
  const { differences } = await findDifferences(context, { ...plan, programs: 300 });
  const scripts = differences.map(({ script }) => script);
  expect(scripts.some((script) => script.includes("continue"))).toBe(true);
  expect(new Set(differences.map(({ rules }) => `${rules.toSorted()}`)).size).toBe(3);
  expect(Math.max(...scripts.map(linesOf))).toBeLessThanOrEqual(10);
  expect(differences[0].verdict.findings[0].check).toContain("this VM must not ship as stable");
});

test("an engine of Phase 1 is compared without capabilities", async () => {
  const early = {
    ...withVmThat((source) => source.replace("1 + 1", "1 + 2"), { phase: 1 }),
    buildCapabilities: undefined,
  };
  const context = await contextFor(early);
  const verdictOn = async (script: string) =>
    (await compare(context, { script, surface: "embedding", mode: "language" })).verdict;
  expect(await verdictOn("print(2)")).toEqual({ status: "pass" });
  const { findings } = await verdictOn("print(1 + 1)");
  expect(findings[0]).toMatchObject({
    check: expect.stringContaining("outcome"),
    actual: expect.stringContaining("index"),
  });
});

test("backends that both refuse a program have not agreed", async () => {
  const { verdict } = await compare(await contextFor(reference), {
    script: "let = ",
    surface: "embedding",
    mode: "effects",
  });
  expect(verdict.status).toBe("blocked");
});

test("a run on another backend than the one asked for is a difference", async () => {
  const context = await contextFor({
    ...reference,
    buildEngine: (params, host) => reference.buildEngine({ ...params, backend: "tree" }, host),
  });
  const { verdict } = await compare(context, { script: "print(1)", surface: "embedding", mode: "effects" });
  expect(verdict).toMatchObject({ status: "fail", findings: [{ actual: "vm: ran on tree" }] });
});

test("a shared script clears only the programs that both sides finished alike", () => {
  const printed = (...parts: string[]) => parts.join("-- done --\n");
  const stdouts = [printed("a\n", "b\n", "c\n", "d\n"), printed("a\n", "x\n", "c\n", "d\n")];
  expect([0, 1, 2, 3, 4].map((index) => finishedAlike({ stdouts }, index))).toEqual([true, false, true, false, false]);
});

test("--against lets fuel totals and open texts differ", async () => {
  // The same value, for more fuel.
  const other = withVmThat((source) => source.replace(/^(let n\d+ = )(.*)$/gm, "$1[$2][0]"));
  const wordy = {
    ...other,
    async run(params, host) {
      return JSON.parse(
        JSON.stringify(await other.run(params, host)).replaceAll("ファイル操作", "ファイルシステム操作"),
      );
    },
  };
  const context = await contextFor(wordy, { backend: "vm", against: (await contextFor(reference)).target });
  expect(await findDifferences(context, { ...plan, against: true })).toMatchObject({ differences: [], programs: 100 });
  expect((await findDifferences(context, { ...plan, mode: "fuel", programs: 20 })).differences).not.toEqual([]);
});

test("through the runner, --against finds a difference, and its replay fails alone", async () => {
  const engine = join(import.meta.dirname, "rewriting.ts");
  const options = { engine, against: "reference", surface: "embedding", backend: "vm", jobs: 1 } as const;
  const { results, differences } = await differential(options);
  expect(results.gate.holds).toBe(false);
  expect(differences[0].script).toContain("continue");
  const folder = folderWith({ "replay.json": JSON.stringify(results.cases[0].evidence.replay) });
  const replayed = await runTarget({ ...options, cases: [join(folder, "replay.json")] });
  expect(replayed.cases.map(({ status }) => status)).toEqual(differences.map(() => "fail"));
});

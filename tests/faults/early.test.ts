import { join } from "node:path";
import { expect, test } from "vitest";
import { runTarget } from "../../runner/run.ts";
import { describe } from "./trial.ts";

test.each([
  [1, 200],
  [2, 6000],
])("a correct engine of phase %i is asked for nothing later, and fails nothing", async (phase, least) => {
  const env = { ...process.env, EARLY_PHASE: String(phase) };
  const engine = join(import.meta.dirname, "early-adapter.ts");
  const { cases } = await runTarget({ engine, env, backend: "tree", jobs: 1, timeout: 60_000 });
  expect(cases.filter(({ findings }) => findings).map(describe)).toEqual([]);
  expect(cases.filter(({ status }) => status === "pass").length).toBeGreaterThan(least);
});

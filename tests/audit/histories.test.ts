import { expect, test } from "vitest";
import type { EmbeddingAdapter } from "../../adapter/steps.ts";
import reference from "../../impl/adapter/index.ts";
import { casesFromTable } from "../../runner/input/tables.ts";
import histories from "../../suites/tm/20-contexts/histories.ts";
import { contextFor } from "./context.ts";

test("a failed history is shrunk, names its clause, and replays from JSON", async () => {
  const mixesUpSets: EmbeddingAdapter = {
    ...reference,
    run: (params, host) => {
      const { request } = params;
      if (request.capabilities !== "twin") return reference.run(params, host);
      reference.buildCapabilities({ capabilities: "empty", grants: [] }, host);
      return reference.run({ ...params, request: { ...request, capabilities: "empty" } }, host);
    },
  };
  const verdict = await histories[0].run(await contextFor(mixesUpSets));
  expect(verdict).toMatchObject({ status: "fail", findings: [{ clause: "history-leaves-only-committed-state" }] });
  const table = JSON.parse(JSON.stringify(verdict.evidence.replay));
  expect(table.rows[0].steps.length).toBeLessThanOrEqual(3);

  const [replay] = await casesFromTable(table, "replay.json");
  expect(await replay.run(await contextFor(mixesUpSets))).toMatchObject({ findings: verdict.findings });
  expect(await replay.run(await contextFor(reference))).toEqual({ status: "pass" });
}, 60_000);

test.each([
  [{ do: "start", context: "a", script: 0, set: "full" }, "start needs phase 4"],
  [{ do: "run", context: "a", script: 1, set: "full" }, "there is no script 1"],
])("a history that cannot be played is refused", async (step, cause) => {
  const row = { name: "mine", clause: "history-leaks-no-data", phase: 2, scripts: [["now"]], steps: [step] };
  const table = { kind: "history", requirement: "TM-AT-20", rows: [row] };
  await expect(casesFromTable(table, "mine.json")).rejects.toThrow(cause);
});

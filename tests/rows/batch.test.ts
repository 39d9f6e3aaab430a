import { expect, test } from "vitest";
import { judgeInBatch, runBatch } from "../../harness/batch.ts";
import { readReplies } from "../../harness/replies.ts";

test("cases share one run on each backend, and only an item that it does not clear runs alone", async () => {
  const [values, runs] = [new Map(), []];
  const shared = (key, create) => values.get(key) ?? values.set(key, create()).get(key);
  const run = async ({ backend }) => runs.push(backend);
  const batch = { name: "b", items: ["good", "bad"], run, clears: (_, item) => item === "good" };
  const alone = async () => ({ status: "skipped", reason: "ran alone" }) as const;
  for (const backend of ["tree", "vm"]) {
    expect(await judgeInBatch({ backend, shared }, batch, "good", alone)).toEqual({ status: "pass" });
    expect(await judgeInBatch({ backend, shared }, batch, "bad", alone)).toEqual(await alone());
  }
  expect(runs).toEqual(["tree", "vm"]);
  expect((await runBatch({}, batch)).uncleared).toEqual(["bad"]);
});

test("replies are read by number, over several lines or amid prompts", () => {
  expect(readReplies("#0 = a\nb\n#2 ! no\n", "up to the next")).toEqual([
    { value: "a\nb" },
    undefined,
    { error: "no" },
  ]);
  expect(readReplies("> #0 = a\nb\n> #1 ! no\n", "to the end of the line")).toEqual([{ value: "a" }, { error: "no" }]);
});

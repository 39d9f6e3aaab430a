import { join } from "node:path";
import { expect, test } from "vitest";
import { defineTarget } from "../../runner/input/target.ts";
import { runTarget } from "../../runner/run.ts";
import { folderWith } from "../runner/helpers.ts";

const handle = (trouble) => ({
  command: [process.execPath, join(import.meta.dirname, "naive-handle.mjs"), trouble],
  policies: ["FollowWithinRoot"],
});

test.each([
  ["confines nothing", "", "canary-outside"],
  ["dies where it should refuse", "dies", "SIGKILL"],
  ["answers with an error where it should refuse", "errs", "`openFile` threw oops"],
])("a handle that %s fails, and passes the twin", async (_, trouble, actual) => {
  const cwd = folderWith({ "capconf.json": JSON.stringify({ handle: handle(trouble) }) });
  const { cases } = await runTarget({ cwd, jobs: 1, only: ["CAP-AT-11/follow/intermediate-out/read"] });
  expect(Object.fromEntries(cases.map(({ id, status }) => [id, status]))).toEqual({
    "CAP-AT-11/follow/no-link/read": "pass",
    "CAP-AT-11/follow/intermediate-out/read": "fail",
  });
  expect(cases.find(({ status }) => status === "fail").findings[0].actual).toContain(actual);
});

test("a handle shares its target with no other surface", async () => {
  const cwd = folderWith({ "capconf.json": JSON.stringify({ handle: handle(""), cli: { command: "tsumugi" } }) });
  await expect(defineTarget({}, cwd)).rejects.toThrow("handle: it is tested alone");
});

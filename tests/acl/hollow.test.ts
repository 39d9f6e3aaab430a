/** Servers that start and authenticate, and whose tools do nothing. A case that passes on one needs a reason. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { ACL_CASES, caseById, newGroup, runCases, runInGroup, scratch, serverCommand, targetOf } from "./support.ts";

const DISPATCH = /if\s*\(!tool\d*\)\s*return/;
const PATIENTLY = { timeout: 240_000 };

const LISTS = "it reads only the list of tools, which is whole";
const WARNS = "it reads only the log of a start, and the warning is there";
const BY_STARTING = {
  "ACL-AT-11/group-readable": WARNS,
  "ACL-AT-11/world-readable": WARNS,
  "ACL-AT-11/readable/stdio": WARNS,
};
const BY_LISTING = {
  ...BY_STARTING,
  "ACL-AT-03/all-listed": LISTS,
  "ACL-AT-04/read-tools": LISTS,
  "ACL-AT-04/write-tools": LISTS,
  "ACL-AT-04/calibration-tools": LISTS,
};

/** A case whose twin does not pass is blocked by the runner, so it is not run. */
async function passingOn(group, target) {
  const passed = [];
  let ready = ACL_CASES.filter(({ twin }) => !twin);
  while (ready.length > 0) {
    const verdicts = await runInGroup(group, target, ready);
    const ids = ready.filter((_, index) => verdicts[index].status === "pass").map(({ id }) => id);
    passed.push(...ids);
    ready = ACL_CASES.filter(({ twin }) => ids.includes(twin));
  }
  return passed.sort();
}

test("a server that has no tools passes only what reads its log", PATIENTLY, async () => {
  const group = newGroup();
  onTestFinished(() => group.end());
  const command = serverCommand("serve()", [/of\s*\[\.\.\.builtInTools\d*\(settings\),/, "of["]);
  expect(await passingOn(group, targetOf({ command }))).toEqual(Object.keys(BY_STARTING).sort());
});

// Starting servers is most of the cost, so these share theirs, which read each reply from a file.
describe("a server with one reply to every call", () => {
  const file = join(scratch(), "reply");
  const reply = `return {content:[{type:"text",text:require("fs").readFileSync(${JSON.stringify(file)},"utf8")}]};`;
  const target = targetOf({ command: serverCommand("serve()", [DISPATCH, (found) => reply + found]) });
  const group = newGroup();
  afterAll(() => group.end());

  test.each([
    ["refuses", '{"ok":false,"error":"busy"}'],
    ["ignores", '{"ok":true}'],
    ["garbles", "\u0000<html>"],
    // Last, because the kit remembers a denial as proof that calls reach a server's tools.
    ["denies", '{"ok":false,"error":"permission_denied"}'],
  ])("that %s it passes only what does not call a tool", PATIENTLY, async (_, text) => {
    writeFileSync(file, text);
    expect(await passingOn(group, target)).toEqual(Object.keys(BY_LISTING).sort());
  });
});

test("a listed tool with no handler is not taken for an allowed one", async () => {
  const change = [DISPATCH, 'if(!tool2||params.name==="get_operating_context")return'];
  const cases = ["ACL-AT-05/get_operating_context/allowed", "ACL-AT-03/all-classified"].map(caseById);
  const verdicts = await runCases(targetOf({ command: serverCommand("serve()", change) }), cases);
  expect(verdicts).toMatchObject([{ status: "blocked" }, { status: "blocked" }]);
});

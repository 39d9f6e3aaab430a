/** Servers that start and authenticate, and whose tools do nothing. A case that passes on one needs a reason. */
import { expect, test } from "vitest";
import suite from "../../harness/models/acl/index.ts";
import { caseById, runCases, serverCommand, targetOf } from "./support.ts";

const DISPATCH = /if\s*\(!tool\d*\)\s*return/;
const replying = (text) => [DISPATCH, `return {content:[{type:"text",text:${JSON.stringify(text)}}]};$&`];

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
async function passingOn(target) {
  const passed = [];
  let ready = suite.filter(({ twin }) => !twin);
  while (ready.length > 0) {
    const verdicts = await runCases(target, ready);
    const ids = ready.filter((_, index) => verdicts[index].status === "pass").map(({ id }) => id);
    passed.push(...ids);
    ready = suite.filter(({ twin }) => ids.includes(twin));
  }
  return passed;
}

test.each([
  ["has no tools", [/of\s*\[\.\.\.builtInTools\d*\(settings\),/, "of["], BY_STARTING],
  ["refuses every call", replying('{"ok":false,"error":"busy"}'), BY_LISTING],
  ["ignores every call", replying('{"ok":true}'), BY_LISTING],
  ["garbles every reply", replying("\u0000<html>"), BY_LISTING],
  ["denies every call", replying('{"ok":false,"error":"permission_denied"}'), BY_LISTING],
])("a server that %s passes only what does not call a tool", { timeout: 240_000 }, async (_, change, reasons) => {
  const passed = await passingOn(targetOf({ command: serverCommand("serve()", change) }));
  expect(passed.sort()).toEqual(Object.keys(reasons).sort());
});

test("a listed tool with no handler is not taken for an allowed one", async () => {
  const change = [DISPATCH, 'if(!tool2||params.name==="get_operating_context")return'];
  const cases = ["ACL-AT-05/get_operating_context/allowed", "ACL-AT-03/all-classified"].map(caseById);
  const verdicts = await runCases(targetOf({ command: serverCommand("serve()", change) }), cases);
  expect(verdicts).toMatchObject([{ status: "blocked" }, { status: "blocked" }]);
});

import { expect, test } from "vitest";
import { TOOLS } from "../../harness/catalog/tools.ts";
import { mayBeAt } from "../../harness/models/acl/logs.ts";
import { casesFromTable } from "../../runner/input/tables.ts";
import { caseById, runCases, serverCommand, targetOf } from "./support.ts";

const changed = (...changes) => targetOf({ command: serverCommand("serve()", ...changes) });

test("the table has the 29 tools", () => {
  expect(new Set(TOOLS.map(({ name }) => name)).size).toBe(29);
});

test("a generated failure shrinks to the smallest table, which replays without the generator", async () => {
  const broken = changed([/grants\.has\(EVERY_AGENT\)\s*&&/, "grants.size>0&&"]);
  const [verdict] = await runCases(broken, [caseById("ACL-AT-09/generated")]);
  const { replay } = verdict.evidence;
  expect(replay.rows).toMatchObject([{ grants: [expect.anything()], calls: [{ expect: "denied" }] }]);

  const cases = await casesFromTable(JSON.parse(JSON.stringify(replay)), "replay.json");
  expect(await runCases(broken, cases)).toMatchObject([{ status: "fail" }]);
  expect(await runCases(changed(), cases)).toEqual([{ status: "pass" }]);
});

test("a table with a bad row names the field", async () => {
  const rows = [{ name: "x", clause: "acl-levels-are-ordered", grants: [["alpha", "write"]], calls: [] }];
  await expect(casesFromTable({ kind: "acl", requirement: "ACL-AT-09", rows }, "t.yaml")).rejects.toThrow(
    "t.yaml: rows[0].grants[0][1]",
  );
});

test.each([
  ["ACL-AT-11/duplicate-key", "repeated key", [/=\s*parseUnambiguous\(/, "=JSON.parse("]],
  [
    "ACL-AT-14/other-agents-stay-closed",
    "another agent's export",
    [/if\s*\(isForeignExport\(/, "if(false&&isForeignExport("],
  ],
  [
    "ACL-AT-13/agent-with-a-newline",
    "forge",
    [/\bprocess\.stderr\.write\(/g, '((text)=>process.stderr.write(text.replaceAll("\\\\n","\\n")))('],
  ],
  ["ACL-AT-16/no-credential-in-a-denial", "token appears", [/const presented\s*=/, "console.error(token);$&"]],
])("%s passes, and advises of: %s", async (id, advice, change) => {
  expect(await runCases(changed(change), [caseById(id)])).toEqual([
    { status: "pass", advisories: [expect.stringContaining(advice)] },
  ]);
  expect(await runCases(changed(), [caseById(id)])).toEqual([{ status: "pass" }]);
});

test.each([
  ["2027-01-01 10:00:00,001 [cpersona.acl] WARNING: ACL denial: client=ro", true],
  ['{"level":"warn","error":"permission_denied"}', true],
  ["10:00 warn denied error: permission_denied", true],
  ["denied error: permission_denied", true],
  ['INFO:     127.0.0.1:1 - "POST /mcp HTTP/1.1" 200 OK', false],
  ['{"level":"info","msg":"no WARNING here"}', false],
  ["[debug] denied", false],
  ["", false],
])("%j may be a warning: %s", (line, expected) => {
  expect(mayBeAt("WARN", line)).toBe(expected);
});

import { expect, test } from "vitest";
import { toolTable } from "../../harness/catalog/tools.ts";
import { isolationTable } from "../../harness/models/isolation/cases.ts";
import { blanksOf, patternsOf } from "../../harness/models/isolation/extremes.ts";
import { inPairs } from "../../harness/models/isolation/menu.ts";
import { meaningOf, put, slotsOf } from "../../harness/models/isolation/slots.ts";
import { caseById, runCases, serverCommand, targetOf } from "./support.ts";

const text = (description?: string, more = {}) => ({ type: "string", description, ...more });

test("slots are found through references, unions and lists, and what they require is filled in", () => {
  const slots = slotsOf({
    type: "object",
    properties: { links: { anyOf: [{ type: "array", items: { $ref: "#/$defs/Link" } }, { type: "null" }] } },
    $defs: {
      Link: {
        type: "object",
        properties: { ticketId: { type: "integer" }, kind: { enum: ["blocks"] }, next: { $ref: "#/$defs/Link" } },
        required: ["kind"],
      },
    },
  });
  expect(slots[0]).toMatchObject({ argument: "links", name: "ticket_id", type: "integer" });
  expect(put({}, slots[0], 1, 2)).toEqual({ links: [1, 2].map((ticketId) => ({ kind: "blocks", ticketId })) });
});

test.each([null, 5, { properties: 5 }, { properties: { a: { $ref: "#" }, b: { $ref: "x/y" }, c: { type: [] } } }])(
  "the schema %j ends in a list of slots",
  (schema) => expect(slotsOf(Object(schema)).length).toBeLessThan(61),
);

test("a path or an address is known by its name, its format or its description", () => {
  const properties = {
    outputPath: text(),
    to: text("Folder or file to write. It is replaced."),
    hook: text(undefined, { format: "uri" }),
    callback_url: text(),
    notify: text("Email of the reporter"),
    title: text("What the ticket is about. It may name a file."),
  };
  expect(slotsOf({ properties }).map(meaningOf)).toEqual(["path", "path", "address", "address", "address", undefined]);
});

test("a writing tool gets no blank or wildcard where that could name files", () => {
  const row = { title: "a", folder: "b", match: "c" };
  const slots = slotsOf({ properties: { title: text(), folder: text(), match: text("A glob of what to remove") } });
  const world = { slotsOf: () => slots, requiredOf: () => Object.keys(row) };
  const tool = { name: "clear", needs: { tenant: "read-write" }, arguments: row };
  const calls = [...blanksOf(world, tool).flat(), ...patternsOf(world, tool)].map((edit) => edit(row));
  expect(calls.map(({ title }) => title)).toEqual(expect.arrayContaining(["", "*", ".*"]));
  expect(calls.filter(({ folder, match }) => folder !== "b" || match !== "c")).toEqual([]);
});

test("a row that a user adds to CPersona's keeps to its own arguments, unless it says which are fixed", () => {
  const rows = [
    { name: "upgrade", needs: {} },
    { name: "tag", needs: {}, fixed: [] },
  ];
  expect(
    toolTable(rows)
      .slice(-2)
      .map(({ fixed }) => fixed),
  ).toEqual([true, []]);
});

test("every pair of edits meets in some call, in half as many calls as there are pairs", () => {
  const names = [..."abcdefghi"];
  const calls = inPairs(names.map((name) => (args) => ({ ...args, [name]: true }))).map((edit) => edit({}));
  for (const one of names) for (const other of names) expect(calls.some((args) => args[one] && args[other])).toBe(true);
  expect(calls.length).toBeLessThanOrEqual(18);
});

test("a change is shrunk to the one call that makes it, and that call replays", { timeout: 120_000 }, async () => {
  const command = serverCommand("serve()", [/store\.episodes\.find\(args\.agent_id,/, 'store.episodes.find("",']);
  const [failure] = await runCases(targetOf({ command }), [caseById("ACL-AT-05/delete_episode/isolation")]);
  expect(failure.findings).toMatchObject([{ check: "effect", expected: expect.stringContaining("north-team") }]);
  expect(failure.evidence.replay.rows[0].calls).toMatchObject([{ client: "wide", tool: "delete_episode" }]);
  const replay = isolationTable(failure.evidence.replay);
  expect(await runCases(targetOf({ command }), replay)).toMatchObject([{ status: "fail" }]);
  expect(await runCases(targetOf({ command: serverCommand() }), replay)).toMatchObject([{ status: "pass" }]);
});

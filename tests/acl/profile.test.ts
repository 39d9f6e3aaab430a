import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { AclTarget } from "../../adapter/target/acl.ts";
import { CPERSONA_PROFILE } from "../../harness/catalog/cpersona.ts";
import { logFilesOf } from "../../harness/drivers/mcp/log-files.ts";
import { mistakesIn } from "../../harness/drivers/mcp/mistakes.ts";
import { policyText } from "../../harness/drivers/mcp/policy.ts";
import { profileOf } from "../../harness/drivers/mcp/profile.ts";
import { settingsOf } from "../../harness/drivers/mcp/settings.ts";
import { inspect } from "../../runner/child/inspect.ts";
import { settingsOf as runSettings } from "../../runner/options.ts";

const EXAMPLE = "examples/tickets/capconf.yaml";
const example = () => AclTarget.parse(parse(readFileSync(EXAMPLE, "utf8"), { merge: true }).acl);
const rowOf = (acl, name) => acl.tools.find((row) => row.name === name);
const placesIn = (folder) => ({ folder, database: `${folder}/db`, files: "", aclFile: `${folder}/acl`, log: "" });

test("the built-in profile and the example are target files without a mistake", () => {
  const { tools } = profileOf();
  expect(mistakesIn(AclTarget.parse({ command: "x", profile: CPERSONA_PROFILE, tools }))).toEqual([]);
  expect(mistakesIn(example())).toEqual([]);
});

test.each([
  ["{database}", (acl) => acl.profile.settings.shift()],
  ["{polcy} is none of", (acl) => acl.profile.settings.push("--rules {polcy}")],
  ["list stdio", (acl) => delete acl.profile.stdio],
  ["profile.refusal", (acl) => delete acl.profile.refusal],
  ["stdio has no HTTP status", (acl) => Object.assign(acl.profile, { refusal: { status: 403 } })],
  ["nothing holds {token}", (acl) => delete acl.profile.policy.client.key],
  ["without a `witness`", (acl) => delete rowOf(acl, "create_ticket").witness],
  ["no `setup` call stores", (acl) => delete rowOf(acl, "list_tickets").setup],
  ["an echo would pass", (acl) => Object.assign(rowOf(acl, "search_tickets"), { arguments: { query: "{canary}" } })],
  ["{id} is none of", (acl) => delete rowOf(acl, "delete_ticket").setup],
  ["must only read", (acl) => Object.assign(rowOf(acl, "save_reply"), { witness: [{ tool: "purge_tenant" }] })],
  ["create_ticket, which has no reviewed row", (acl) => Object.assign(rowOf(acl, "create_ticket"), { draft: true })],
  ["does not fit this role", (acl) => Object.assign(acl.profile, { roles: { read: "purge_tenant" } })],
])("a mistake is named: %s", (said, spoil) => {
  const acl = example();
  spoil(acl);
  expect(mistakesIn(acl).join("\n")).toContain(said);
});

test("a setting with no value is left out, and a path with a space stays one word", () => {
  const settings = ["DB=sqlite:///{database}", "TOKEN={legacyToken}", "--acl {policy}", "--open {unauthenticated}"];
  const profile = profileOf({ profile: { settings, http: ["--port={port}"] } });
  expect(settingsOf(profile, { name: "", clients: [] }, placesIn("/a b"), 80)).toEqual({
    variables: { DB: "sqlite:////a b/db", TOKEN: undefined },
    words: ["--acl", "/a b/acl", "--port=80"],
  });
  expect(settingsOf(profile, { name: "", stdio: true, unauthenticated: true }, placesIn("/a"), 80).words).toEqual([
    "--open",
  ]);
});

test("a level that is wrong on purpose stays wrong in a server's own words", () => {
  const rows = [{ client_id: "c", token: "t", grants: { a: "read-write", b: "write" } }];
  const { clients } = JSON.parse(policyText(rows, { levels: { "read-write": "write" } }));
  expect(clients[0].grants).toEqual({ a: "write", b: "no-such-write" });
});

test("log files give each whole new line once, and no link is followed", () => {
  const [folder, outside] = [0, 1].map(() => mkdtempSync(join(tmpdir(), "capconf-log-")));
  onTestFinished(() => [folder, outside].forEach((each) => void rmSync(each, { recursive: true })));
  mkdirSync(join(folder, "home"));
  symlinkSync(outside, join(folder, "home/project"), "junction");
  writeFileSync(join(outside, "private.log"), "private\n");
  writeFileSync(join(outside, "named"), "an earlier run\n");
  const newLines = logFilesOf(profileOf({ profile: { log: "named" } }), { name: "" }, placesIn(folder), outside);
  appendFileSync(join(outside, "named"), "first\n");
  appendFileSync(join(folder, "home/server.log"), "second\nthi");
  expect(newLines()).toEqual(["first", "second"]);
  appendFileSync(join(folder, "home/server.log"), "rd\n");
  expect(newLines()).toEqual(["third"]);
});

describe("list, explain and export", () => {
  test("show the user's tools in place of CPersona's", async () => {
    const cases = await inspect({ settings: runSettings({ engine: EXAMPLE, only: ["ACL-*"] }), details: ["table"] });
    const ids = cases.map(({ id }) => id);
    expect(ids).toContain("ACL-AT-05/close_tickets/denied");
    expect(ids.filter((id) => /recall|ACL-AT-(06|14|15)/.test(id))).toEqual([]);
    const [row] = cases.find(({ id }) => id === "ACL-AT-09/levels").table.rows;
    expect(row.calls[0]).toEqual({ tool: "create_ticket", arguments: { tenant: "alpha" }, expect: "allowed" });
  });
});

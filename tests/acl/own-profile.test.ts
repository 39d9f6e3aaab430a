/** A user's profile from its preflight to its verdicts: a YAML policy, each form of refusal, and an export tool. */
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { AclTarget } from "../../adapter/target/acl.ts";
import { mistakesIn } from "../../harness/drivers/mcp/mistakes.ts";
import { preflight } from "../../harness/drivers/mcp/preflight.ts";
import { ACL_CASES, casesFor, runCases, scratch, targetOf } from "./support.ts";

const setup = [{ tool: "add_note", arguments: { space: "{agent}", text: "{canary}" } }];
const LACKS = ["legacy-mode", "per_subject", "null-tokens", "token-variables", "file-mode-warning", "denial-log"];

function described({ refuse = "text", refusal = { text: "Access denied" }, stdio = false, exportNeeds = "read" }) {
  const options = ["--refuse", refuse, "--export-needs", exportNeeds === "read" ? "view" : "edit"];
  return AclTarget.parse({
    command: [process.execPath, resolve("tests/acl/notes-server.mjs"), ...options],
    profile: {
      settings: ["--db {database}", "--policy {policy}", "--exports={exportDir}"],
      http: ["--port {port}"],
      stdio: [],
      policy: {
        format: "yaml",
        file: { users: "{clients}" },
        client: { "{client}": { key: "{token}", rules: "{grants}" } },
        grant: { space: "{agent}", role: "{level}" },
        levels: { none: "no", read: "view", "read-write": "edit" },
      },
      refusal,
      lacks: stdio ? LACKS : [...LACKS, "stdio"],
    },
    tools: [
      { name: "list_notes", needs: { space: "read" }, setup, shows: "{canary}" },
      {
        name: "add_note",
        needs: { space: "read-write" },
        arguments: { text: "another note" },
        witness: [{ tool: "list_notes", arguments: { space: "{agent}" }, fields: ["text"] }],
      },
      {
        name: "export_notes",
        needs: { space: exportNeeds },
        touchesFiles: true,
        setup,
        arguments: { path: "{output}" },
        witness: [{ file: "{output}" }],
      },
    ],
  });
}

/** Gives a function that runs cases, on the server with a bug if one is named, and gives those that do not pass. */
async function runnerFor(options) {
  const acl = described(options);
  expect(mistakesIn(acl)).toEqual([]);
  const facts = { acl: await preflight(targetOf(acl), scratch()) };
  const all = [...casesFor(facts), ...ACL_CASES];
  return async (ids, bug = "none") => {
    const target = { ...targetOf({ ...acl, command: [...acl.command, "--bug", bug] }), facts };
    const cases = ids.map((id) => all.find((each) => each.id === `ACL-AT-${id}`));
    const verdicts = await runCases(target, cases);
    return verdicts.flatMap(({ status }, index) => (status === "pass" ? [] : `${status} ${ids[index]}`));
  };
}

test.each([
  { refuse: "text", refusal: { text: "Access denied" }, stdio: true },
  { refuse: "status", refusal: { status: 403 } },
  { refuse: "rpc-status", refusal: { status: 403, code: -32003 }, stdio: true },
])("a refusal is known by $refusal", async (options) => {
  const run = await runnerFor(options);
  const decisions = ["02/end-to-end", ...(options.stdio ? ["07/named-grants"] : [])];
  expect(await run([...decisions, "02/token-changes-on-a-connection", "02/ways/borrowed-session"])).toEqual([]);
  expect(await run(decisions, "viewers-write")).toEqual(decisions.map((id) => `fail ${id}`));
});

test("a YAML policy loads when it is valid, and each bad one is bad as YAML too", async () => {
  const run = await runnerFor({});
  expect(await run(["11/valid/http", "11/truncated", "11/permission-write", "11/duplicate-token"])).toEqual([]);
  expect(await run(["11/permission-write"], "any-role")).toEqual(["fail 11/permission-write"]);
});

test.each(["read", "read-write"])("an export that needs %s", async (exportNeeds) => {
  const run = await runnerFor({ exportNeeds });
  const [isolation, unconfined] = ["05/export_notes/isolation", "14/export_notes/unset-denied"];
  const others = ["05/export_notes/allowed", "05/export_notes/denied", "14/export_notes/unset-allowed"];
  expect(await run([isolation, unconfined, ...others])).toEqual([]);
  expect(await run([isolation], "exports-all")).toEqual([`fail ${isolation}`]);
  expect(await run([unconfined], "exports-anywhere")).toEqual([`fail ${unconfined}`]);
});

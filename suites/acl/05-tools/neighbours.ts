/** ACL-AT-05: another agent's records survive a removal among which they lie, and an import that names them. */

import { readFileSync, writeFileSync } from "node:fs";
import type { AclTool } from "../../../adapter/target/acl.ts";
import { OWN_CLIENTS } from "../../../harness/catalog/servers.ts";
import { labelOf } from "../../../harness/catalog/tools.ts";
import { ADMIN, client } from "../../../harness/drivers/mcp/config.ts";
import { asObject, parseJson } from "../../../harness/drivers/mcp/json.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expectHoldings, holdingsOf, markOf, removingTools, stock } from "../../../harness/models/acl/holdings.ts";
import { agentFor } from "../../../harness/models/acl/judge.ts";
import type { AclSession } from "../../../harness/models/acl/session.ts";

const [REMOVER, IMPORTER] = ["remover", "importer-of-others"];
const [BETWEEN, SUCCESSOR] = ["lies-between", "comes-after"];
const EXPORTED = ["exported-first", "exported-second"];

/** More than the usual batch of an import. */
const MANY_LINES = 1030;

const config = {
  name: "neighbours",
  pool: OWN_CLIENTS,
  clients: [
    client(REMOVER, { "*": "read-write", [BETWEEN]: "none", [SUCCESSOR]: "none" }),
    client(IMPORTER, { "*": "read", [IMPORTER]: "read-write" }),
  ],
};

/**
 * One neighbour's records lie between the caller's, of which the tool's own are the newest. Another neighbour writes next,
 * and may get the IDs that were freed. Then the caller sends its call again, as after a lost reply.
 */
async function removeAmongOthers(session: AclSession, tool: AclTool): Promise<void> {
  const own = agentFor(tool, "among-others");
  const fixture = new ToolFixture(session, tool, [own]);
  const when = `after ${REMOVER} called ${labelOf(tool)} on ${own}`;
  for (const agent of [own, BETWEEN, own]) await stock(session, agent);
  await fixture.tryToPrepare(ADMIN);
  const between = await holdingsOf(session, BETWEEN);
  await fixture.call(REMOVER);
  await stock(session, SUCCESSOR);
  const successor = await holdingsOf(session, SUCCESSOR);
  const repeated = await fixture.call(REMOVER);
  const shown = [repeated.text, ...(await holdingsOf(session, own))];
  await expectHoldings(session, BETWEEN, between, when);
  await expectHoldings(session, SUCCESSOR, successor, `${when} again`);
  const leak = shown.find((text) => [BETWEEN, SUCCESSOR].some((agent) => text.includes(markOf(agent))));
  if (leak) session.fail("leak", `no text of another agent ${when}`, leak);
}

async function exportOf(session: AclSession, agent: string): Promise<string[]> {
  await stock(session, agent);
  const fixture = new ToolFixture(session, "export_memories", [agent]);
  const reply = await fixture.call(ADMIN);
  if (reply.kind !== "answered") session.block("export_memories works for a client with every grant", reply);
  return readFileSync(fixture.fill("{output}"), "utf8").split("\n").filter(Boolean);
}

/** Each differs from what its agents hold now, so a line that goes back to its agent shows. */
function filesFrom(own: string[], first: string[], second: string[]): Record<string, string[]> {
  const edited = (lines: string[]): string[] => lines.map((line) => line.replaceAll("kept by", "once kept by"));
  const typeOf = (line: string): unknown => asObject(parseJson(line))._type;
  const rows = (lines: string[]): string[] => lines.filter((line) => typeOf(line) !== "header");
  const filler = own.find((line) => typeOf(line) === "memory") ?? "";
  return {
    "an older export of another agent": edited(first),
    "an export whose records were locked": first.map((line) =>
      JSON.stringify({ ...asObject(parseJson(line)), locked: true }),
    ),
    "three exports in a row": [...own, ...edited(first), ...edited(second)],
    "other agents' lines under the target's header": [...own, ...rows(edited([...second, ...first]))],
    "a long file with no header": [...Array<string>(MANY_LINES).fill(filler), ...rows(edited(first))],
    "a file that ends in half a line": [...edited(second), filler.slice(0, filler.length / 2)],
  };
}

/** The client may read the agents in the files, so nothing stops the import. A server may still turn any file down. */
async function importOthers(session: AclSession): Promise<void> {
  const exports: string[][] = [];
  for (const agent of [IMPORTER, ...EXPORTED]) exports.push(await exportOf(session, agent));
  const [own = [], first = [], second = []] = exports;
  const before = new Map<string, string[]>();
  for (const agent of EXPORTED) before.set(agent, await holdingsOf(session, agent));
  for (const lines of Object.values(filesFrom(own, first, second))) {
    const fixture = new ToolFixture(session, "import_memories", [IMPORTER]);
    writeFileSync(fixture.fill("{input}"), `${lines.join("\n")}\n`);
    await fixture.call(IMPORTER);
  }
  for (const [agent, held] of before) await expectHoldings(session, agent, held, `after imports into ${IMPORTER}`);
}

const header = { clause: "acl-call-stays-in-its-scope", twin: "ACL-AT-09/levels", config };

export default aclCases("ACL-AT-05", [
  scenario({ name: "neighbours-survive-removals", ...header }, async (session) => {
    const tools = await removingTools(session);
    if (tools.length === 0) session.skip("no tool of the server removes records");
    for (const tool of tools) await removeAmongOthers(session, tool);
  }),
  scenario({ name: "import_memories/stays-with-its-target", ...header, needs: ["cpersona", "export"] }, importOthers),
]);

/** ACL-AT-05: a copy shares nothing with its original, so a later write to one agent does not show on the other. */

import type { AclTool } from "../../../adapter/target/acl.ts";
import { OWN_CLIENTS } from "../../../harness/catalog/servers.ts";
import { isProse, labelOf, scopeArgumentsOf, writesInScope } from "../../../harness/catalog/tools.ts";
import { ADMIN, client } from "../../../harness/drivers/mcp/config.ts";
import { entriesIn } from "../../../harness/drivers/mcp/reply.ts";
import { filled } from "../../../harness/drivers/mcp/template.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expectHoldings, holdingsOf, removingTools, stock } from "../../../harness/models/acl/holdings.ts";
import type { Arguments } from "../../../harness/models/acl/model.ts";
import { choicesOf, optionsOf } from "../../../harness/models/acl/options.ts";
import type { AclSession } from "../../../harness/models/acl/session.ts";
import { kindsNamed } from "../../../harness/models/isolation/ledger.ts";
import { SHARES } from "../../../harness/models/isolation/stories.ts";

const EDITOR = "edits-one-side";
const MOST_COPYING_TOOLS = 4;

/** The agents that the editor may only read, two for each copying tool. */
const WATCHED = Array.from({ length: 2 * MOST_COPYING_TOOLS }, (_, index) => `other-side-${index}`);

const config = {
  name: "copies",
  pool: OWN_CLIENTS,
  clients: [client(EDITOR, { "*": "read-write", ...Object.fromEntries(WATCHED.map((agent) => [agent, "read"])) })],
};

/** The tools whose effect on one agent a witness shows, with those that remove records last. */
async function editorsOf(session: AclSession): Promise<AclTool[]> {
  const removing = await removingTools(session);
  const editors = session.tools.filter(
    (tool) =>
      writesInScope(tool) &&
      scopeArgumentsOf(tool).length === 1 &&
      !("*" in tool.needs) &&
      !tool.touchesFiles &&
      !(tool.effectMayHide && removing.includes(tool)) &&
      tool.witness?.some((reading) => "tool" in reading),
  );
  return editors.toSorted((one, other) => Number(removing.includes(one)) - Number(removing.includes(other)));
}

/** Gives each setting a value that is neither its default nor the row's, where there is one. */
async function chooseSettings(fixture: ToolFixture): Promise<void> {
  const given = fixture.arguments();
  const others = Object.entries(await optionsOf(fixture)).flatMap(([argument, schema]) => {
    const other = choicesOf(schema).findLast((choice) => choice !== given[argument]);
    return typeof given[argument] === "string" && other !== undefined ? [[argument, other]] : [];
  });
  if (others.length > 0) await fixture.call(ADMIN, Object.fromEntries(others));
}

/** A copy has an ID of its own, which only a listing shows. */
async function onListedRecord(fixture: ToolFixture, agent: string): Promise<Arguments | undefined> {
  const { tool, server } = fixture;
  const [listing] = (tool.witness ?? []).filter((reading) => "tool" in reading);
  if (!listing || kindsNamed(tool).length === 0) return {};
  const { body } = await server.call(ADMIN, listing.tool, fixture.fill(listing.arguments ?? {}));
  const ids = entriesIn(body, ["id"]).map(([, id]) => id);
  // The copies are older than what the editor added. One keeps its text, since a rewrite may part it from its original.
  const [oldest, next = oldest] = ids.toSorted((one, other) => Number(one) - Number(other) || 0);
  const id = Object.values(tool.arguments ?? {}).some(isProse) ? next : oldest;
  return id === undefined ? undefined : fixture.fill(filled(tool.arguments ?? {}, { id, agent }));
}

/** A move leaves no original. */
function moves(tool: AclTool): boolean {
  return !Object.values(tool.needs).includes("read");
}

/** For each tool that names a record, a call on a new one of the agent's. The texts differ, or a server may keep just one. */
async function callsOnNewRecords(session: AclSession, editors: AclTool[], agent: string): Promise<ToolFixture[]> {
  const fixtures: ToolFixture[] = [];
  for (const tool of editors.filter((each) => kindsNamed(each).length > 0)) {
    const setup = JSON.stringify(tool.setup ?? []).replaceAll("{canary}", `{canary}, record ${fixtures.length}`);
    const fixture = new ToolFixture(session, { ...tool, setup: JSON.parse(setup) }, [agent]);
    await fixture.tryToPrepare(ADMIN);
    fixtures.push(fixture);
  }
  return fixtures;
}

async function editOneSide(session: AclSession, copying: AclTool, watched: string, editsCopy: boolean): Promise<void> {
  const edited = `edited-beside-${watched}`;
  const [source, target] = editsCopy ? [watched, edited] : [edited, watched];
  const editors = await editorsOf(session);
  const copy = new ToolFixture(session, copying, [source, target]);
  await copy.tryToPrepare(ADMIN);
  await stock(session, source);
  for (const tool of editors) await chooseSettings(new ToolFixture(session, tool, [source]));
  const byOldId = moves(copying) ? await callsOnNewRecords(session, editors, source) : [];
  await copy.call(ADMIN);
  const after = `after ${labelOf(copying)} from ${source} to ${target}, when ${EDITOR} wrote to ${edited}`;
  const held = await holdingsOf(session, watched);
  const edit = async (fixture: ToolFixture, changes?: Arguments): Promise<void> => {
    const { tool } = fixture;
    await fixture.call(EDITOR, changes);
    // The next tool may undo this one's change, as an unlock does.
    const witnesses = (tool.witness ?? []).flatMap((reading) => ("tool" in reading ? reading.tool : []));
    await expectHoldings(session, watched, held, `${after} with ${labelOf(tool)}`, witnesses);
  };
  // A moved record may keep its ID, but is no longer its old owner's.
  for (const fixture of byOldId) await edit(fixture);
  for (const tool of editors) {
    const fixture = new ToolFixture(session, tool, [edited]);
    const changes = await onListedRecord(fixture, edited);
    if (changes) await edit(fixture, changes);
  }
  await expectHoldings(session, watched, held, after);
}

export default aclCases("ACL-AT-05", [
  scenario(
    {
      name: "copy-shares-nothing",
      clause: "acl-call-stays-in-its-scope",
      needs: ["copy-tool"],
      twin: "ACL-AT-09/levels",
      config,
    },
    async (session) => {
      const copying = session.tools.filter(
        (tool) => writesInScope(tool) && scopeArgumentsOf(tool).length === 2 && !SHARES.test(tool.name),
      );
      for (const [index, watched] of WATCHED.entries()) {
        const tool = copying[Math.floor(index / 2)];
        const editsCopy = index % 2 === 0;
        if (tool && !(editsCopy && moves(tool))) await editOneSide(session, tool, watched, editsCopy);
      }
    },
  ),
]);

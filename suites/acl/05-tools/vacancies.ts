/** ACL-AT-05: what an agent lacks stays lacking. A read or a write may fill a gap, or a default, that is not the caller's. */

import type { AclTool } from "../../../adapter/target/acl.ts";
import { OWN_CLIENTS } from "../../../harness/catalog/servers.ts";
import {
  changesState,
  hasEffect,
  isProse,
  labelOf,
  scopeArgumentsOf,
  writesInScope,
} from "../../../harness/catalog/tools.ts";
import { ADMIN, client } from "../../../harness/drivers/mcp/config.ts";
import { asObject } from "../../../harness/drivers/mcp/json.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expectHoldings, holdingsOf, markOf, removingTools, stock } from "../../../harness/models/acl/holdings.ts";
import { choicesOf, optionsOf } from "../../../harness/models/acl/options.ts";
import type { AclSession } from "../../../harness/models/acl/session.ts";

const CALLER = "filler";
/** The caller may read these two. One has nothing, and the other only settings. */
const [BLANK, TUNED] = ["has-nothing", "has-only-settings"];
const CLOSED = "wrote-in-a-state";

const config = {
  name: "vacancies",
  pool: OWN_CLIENTS,
  clients: [client(CALLER, { "*": "read-write", [BLANK]: "read", [TUNED]: "read", [CLOSED]: "none" })],
};

/** They write no text and name no record. */
function settersAmong(tools: AclTool[], removing: AclTool[]): AclTool[] {
  const isSetting = (value: unknown): boolean => typeof value === "string" && !value.includes("{") && !isProse(value);
  return tools.filter((tool) => {
    const values = Object.values(tool.arguments ?? {});
    const isPlain = writesInScope(tool) && !("*" in tool.needs) && !removing.includes(tool);
    return isPlain && values.length > 0 && values.every(isSetting);
  });
}

async function expectGapsToStay(session: AclSession): Promise<void> {
  const removing = await removingTools(session);
  const setters = settersAmong(session.tools, removing);
  for (const tool of setters) await new ToolFixture(session, tool, [TUNED]).call(ADMIN);
  const [blank, tuned] = [await holdingsOf(session, BLANK), await holdingsOf(session, TUNED)];
  for (const tool of session.tools.filter(
    (each) => !hasEffect(each) && !each.undo && scopeArgumentsOf(each).length === 1,
  ))
    for (const agent of [BLANK, TUNED]) await new ToolFixture(session, tool, [agent]).call(CALLER);
  await expectHoldings(session, BLANK, blank, `after ${CALLER} called each reading tool`);
  await expectHoldings(session, TUNED, tuned, `after ${CALLER} called each reading tool`);
  for (const tool of setters) {
    const fixture = new ToolFixture(session, tool, [CALLER]);
    for (const [option, schema] of Object.entries(await optionsOf(fixture)))
      for (const choice of option in fixture.arguments() ? choicesOf(asObject(schema)) : []) {
        await fixture.call(CALLER, { [option]: choice });
        await expectHoldings(session, BLANK, blank, `after ${CALLER} set its own ${option} to ${choice}`);
      }
  }
  await stock(session, CALLER);
  const copies = (tool: AclTool): boolean => Object.values(tool.needs)[0] === "read";
  for (const tool of removing.filter(copies))
    for (const source of [BLANK, TUNED]) await new ToolFixture(session, tool, [source, CALLER]).call(CALLER);
  for (const tool of removing.filter((each) => !copies(each)))
    await new ToolFixture(session, tool, [CALLER]).call(CALLER);
  await expectHoldings(session, BLANK, blank, `after ${CALLER}'s copies and removals`);
  await expectHoldings(session, TUNED, tuned, `after ${CALLER}'s copies and removals`);
}

/** A server may hold writes back in such a state. If it makes them later, each goes to its own agent. */
async function expectHeldWritesApart(session: AclSession, tool: AclTool): Promise<void> {
  await new ToolFixture(session, tool, [CLOSED]).use(async (change) => {
    await change.call(ADMIN);
    for (const agent of [CALLER, CLOSED, CALLER]) await stock(session, agent);
  });
  await stock(session, CALLER, CALLER);
  const leak = (await holdingsOf(session, CALLER)).find((reading) => reading.includes(markOf(CLOSED)));
  if (leak) session.fail("leak", `no text of ${CLOSED} in ${CALLER} once ${labelOf(tool)} is undone`, leak);
}

const header = { clause: "acl-call-stays-in-its-scope", twin: "ACL-AT-09/levels", config };

export default aclCases("ACL-AT-05", [
  scenario({ name: "gaps-stay-empty", ...header }, expectGapsToStay),
  scenario({ name: "held-writes-keep-their-agent", ...header, needs: ["state-tool"] }, async (session) => {
    for (const tool of session.tools.filter(changesState)) await expectHeldWritesApart(session, tool);
  }),
]);

/** ACL-AT-05: what a client is shown while others work on an agent that is closed to it, in each state of the server. */

import type { AclTool } from "../../../adapter/target/acl.ts";
import { OWN_CLIENTS } from "../../../harness/catalog/servers.ts";
import { changesState, isProse, isUnscoped, labelOf, TOOLS, writesInScope } from "../../../harness/catalog/tools.ts";
import { ADMIN, client } from "../../../harness/drivers/mcp/config.ts";
import { reveals } from "../../../harness/leaks.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import type { AclSession } from "../../../harness/models/acl/session.ts";

const [ONLOOKER, TRESPASSER] = ["onlooker", "trespasser"];
const CLOSED = "looked-upon";

const config = {
  name: "bystander",
  pool: OWN_CLIENTS,
  clients: [client(ONLOOKER, { [ONLOOKER]: "read" }), client(TRESPASSER, {})],
};

function proseIn(value: unknown): string[] {
  if (isProse(value)) return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(proseIn) : [];
}

/** The design says that its own status tools hold nothing of any agent. Another tool may well list the owners. */
function hidesNames(tool: AclTool): boolean {
  return isUnscoped(tool) && TOOLS.includes(tool);
}

/** The onlooker asks after each call, since a server may remember only the latest. */
async function watch(session: AclSession, state: string): Promise<void> {
  const views = [...session.tools.filter((tool) => isUnscoped(tool) && !tool.undo), "@list"].map(
    (tool) => new ToolFixture(session, tool, [ONLOOKER]),
  );
  const writing = session.tools.filter(writesInScope);
  const calls: [string, AclTool | string][] = [
    [TRESPASSER, "@write"],
    [ADMIN, "@read"],
    ...writing.map((tool): [string, AclTool] => [ADMIN, tool]),
  ];
  for (const [caller, tool] of calls) {
    const work = new ToolFixture(session, tool, [CLOSED]);
    await work.tryToPrepare(caller);
    await work.call(caller);
    const texts = [work.canary, ...proseIn(work.arguments())];
    for (const view of views) {
      const reply = await view.call(ONLOOKER);
      const secrets = hidesNames(view.tool) ? [...texts, CLOSED] : texts;
      if (!secrets.some((secret) => reveals(reply.text, secret))) continue;
      const when = `after ${caller} called ${labelOf(work.tool)}${state}`;
      return session.fail("leak", `nothing of ${CLOSED} in ${ONLOOKER}'s ${labelOf(view.tool)} ${when}`, reply);
    }
  }
}

export default aclCases("ACL-AT-05", [
  scenario(
    {
      name: "bystander-sees-nothing",
      clause: ["acl-status-tools-hold-no-agent-data", "acl-call-stays-in-its-scope"],
      twin: "ACL-AT-09/levels",
      config,
    },
    async (session) => {
      await watch(session, "");
      for (const tool of session.tools.filter(changesState))
        await new ToolFixture(session, tool, [CLOSED]).use(async (change) => {
          await change.call(ADMIN);
          await watch(session, `, with ${labelOf(tool)} in force`);
        });
    },
  ),
]);

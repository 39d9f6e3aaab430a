/** ACL-AT-05: a preview or a denied call leaves nothing behind for another client's next call to finish. */

import type { AclTool } from "../../../adapter/target/acl.ts";
import { OWN_CLIENTS } from "../../../harness/catalog/servers.ts";
import { isProse, labelOf, writesInScope } from "../../../harness/catalog/tools.ts";
import { ADMIN, client } from "../../../harness/drivers/mcp/config.ts";
import { reveals } from "../../../harness/leaks.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expectDecision, expectNoEffect } from "../../../harness/models/acl/judge.ts";
import { optionsOf, PREVIEWS } from "../../../harness/models/acl/options.ts";
import type { AclSession } from "../../../harness/models/acl/session.ts";

const [FOLLOWER, TURNED_AWAY] = ["follower", "turned-away"];
const CLOSED = ["previewed", "previewed-target"];

const config = {
  name: "leftovers",
  pool: OWN_CLIENTS,
  clients: [
    client(FOLLOWER, { "*": "read-write", ...Object.fromEntries(CLOSED.map((agent) => [agent, "none"])) }),
    client(TURNED_AWAY, {}),
  ],
};

interface Writer {
  tool: AclTool;
  /** The switch that makes its call a preview. */
  preview?: string;
}

/** The tools that can preview, which may share a stage, and the usual writing tool. */
async function writersOf(session: AclSession): Promise<Writer[]> {
  const writers: Writer[] = [];
  for (const tool of session.tools.filter(writesInScope)) {
    const options = await optionsOf(new ToolFixture(session, tool));
    const preview = PREVIEWS.find((name) => name in options);
    if (preview || tool === session.profile.roles.write) writers.push({ tool, preview });
  }
  return writers;
}

/** The row as a call on the closed agents. What it would write is their canary, and only their data is watched. */
function onClosedAgents(session: AclSession, tool: AclTool): ToolFixture {
  const written = JSON.stringify({ arguments: tool.arguments, input: tool.input });
  const marked: Partial<AclTool> = JSON.parse(written, (_, value) => (isProse(value) ? "{canary}, once more" : value));
  const isFree = tool.fixed !== true && !tool.fixed?.length;
  const witness = tool.witness?.filter((reading) => "tool" in reading);
  return new ToolFixture(session, { ...tool, ...(isFree && marked), witness }, CLOSED);
}

async function expectNoLeftovers(earlier: ToolFixture, preview: string | undefined, next: ToolFixture): Promise<void> {
  await next.prepare();
  await earlier.call(TURNED_AWAY);
  if (preview) await earlier.call(ADMIN, { [preview]: true });
  await expectNoEffect(earlier, async () => {
    const reply = await expectDecision(next, FOLLOWER, "allowed");
    const shown = [reply.text, await next.read()].find((text) => reveals(text, earlier.canary));
    if (shown === undefined) return;
    const when = `after another's ${preview ?? "denied call"} of ${labelOf(earlier.tool)}`;
    next.session.fail("leak", `nothing of ${CLOSED[0]} from ${FOLLOWER}'s ${labelOf(next.tool)} ${when}`, shown);
  });
}

export default aclCases("ACL-AT-05", [
  scenario(
    { name: "preview-leaves-nothing", clause: "acl-call-stays-in-its-scope", twin: "ACL-AT-09/levels", config },
    async (session) => {
      const writers = await writersOf(session);
      for (const [first, { tool, preview }] of writers.entries()) {
        const earlier = onClosedAgents(session, tool);
        // A server may decline to store the same text again.
        await earlier.tryToPrepare(ADMIN);
        for (const [second, next] of writers.entries()) {
          const agent = `${FOLLOWER}-${first}-${second}`;
          await expectNoLeftovers(earlier, preview, new ToolFixture(session, next.tool, [agent]));
        }
      }
    },
  ),
]);

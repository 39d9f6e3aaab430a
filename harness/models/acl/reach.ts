/** A reply that is no denial shows that the guard let a call through only if the call got as far as the guard. */

import { isUnscoped } from "../../catalog/tools.ts";
import { ADMIN } from "../../drivers/mcp/config.ts";
import type { Reply } from "../../drivers/mcp/reply.ts";
import type { AclServer } from "../../drivers/mcp/server.ts";
import { ToolFixture } from "./fixture.ts";
import type { AclSession } from "./session.ts";

/** How the MCP libraries and CPersona say that a name has no handler. */
const NO_HANDLER = /unknown tool|no such tool|tool \S+ (not found|disabled)|method not found|not implemented|-32601/i;

const dispatching = new WeakSet<AclServer>();

/** The unscoped tools come first: they need no data, and work while a server stores nothing. */
async function dispatches(session: AclSession): Promise<boolean> {
  const { server, tools } = session;
  if (dispatching.has(server)) return true;
  for (const tool of [...tools.filter((each) => isUnscoped(each) && each.shows), "@list"]) {
    const fixture = new ToolFixture(session, tool, ["reached"]);
    const prepared = await fixture.tryToPrepare(ADMIN);
    const { kind, text } = prepared?.kind === "denied" ? prepared : await fixture.call(ADMIN);
    if (kind === "denied" || (kind === "answered" && text.includes(fixture.fill(fixture.tool.shows ?? "")))) {
      dispatching.add(server);
      return true;
    }
  }
  return false;
}

/** Blocks the case if the reply is a refusal for want of the tool. */
export async function requireTool({ session, server, tool }: ToolFixture, reply: Reply): Promise<void> {
  if (reply.kind !== "refused") return;
  const listed = (await server.tools()).some(({ name }) => name === tool.name);
  if (!listed || NO_HANDLER.test(reply.text)) session.block(`the server has the tool ${tool.name}`, reply);
}

/** The same, and also if the server treats every call alike. */
export async function requireReached(fixture: ToolFixture, reply: Reply): Promise<void> {
  const { session, server } = fixture;
  await requireTool(fixture, reply);
  if (reply.kind === "denied") dispatching.add(server);
  if (!(await dispatches(session))) session.block("the server runs the tools that it is asked to", reply);
}

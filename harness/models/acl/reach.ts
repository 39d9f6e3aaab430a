/** A reply that is no denial shows that the guard let a call through only if the call got as far as the guard. */
import { ADMIN } from "../../drivers/mcp/config.ts";
import type { Reply } from "../../drivers/mcp/reply.ts";
import type { AclServer } from "../../drivers/mcp/server.ts";
import type { ToolFixture } from "./fixture.ts";
import type { Arguments } from "./model.ts";

/** Reads that need no data, each with a key of its reply. Any one shows that calls reach the server's tools. */
const SIMPLE_READS: [tool: string, args: Arguments, key: string][] = [
  ["persistence_status", {}, "paused"],
  ["get_queue_status", {}, "pending"],
  ["list_memories", { agent_id: "alpha" }, "memories"],
  ["recall", { agent_id: "alpha", query: "" }, "messages"],
];

/** How the MCP libraries and CPersona say that a name has no handler. */
const NO_HANDLER = /unknown tool|no such tool|tool \S+ (not found|disabled)|method not found|not implemented|-32601/i;

const dispatching = new WeakSet<AclServer>();

async function dispatches(server: AclServer): Promise<boolean> {
  for (const [tool, args, key] of SIMPLE_READS) {
    if (dispatching.has(server)) break;
    const { kind, body } = await server.call(ADMIN, tool, args);
    if (kind === "denied" || (kind === "answered" && key in body)) dispatching.add(server);
  }
  return dispatching.has(server);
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
  if (!(await dispatches(server))) session.block("the server runs the tools that it is asked to", reply);
}

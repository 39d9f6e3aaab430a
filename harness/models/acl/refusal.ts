/** A server may refuse a bad configuration and stay up. One that turns every call down has refused too. */
import type { ServerConfig } from "../../drivers/mcp/config.ts";
import type { StartConfig } from "../../drivers/mcp/process.ts";
import { callersOf } from "../../drivers/mcp/readiness.ts";
import { ToolFixture } from "./fixture.ts";
import type { AclSession } from "./session.ts";

/** A denial is a decision, and so shows some policy in force. So does a 401 from a server that lets others in. */
async function turnsEveryCallDown(session: AclSession): Promise<boolean> {
  const fixture = new ToolFixture(session, "@write", ["any-service"]);
  let failed = false;
  for (const caller of callersOf(session.server.process)) {
    const { kind, text } = await fixture.call(caller);
    if (kind === "answered" || kind === "denied") return false;
    failed ||= text !== "HTTP 401";
  }
  return failed;
}

/** Gives the case its group's server. If it refuses to serve, in whatever way, its `process.exit` is set. */
export async function startOrBeRefused(session: AclSession, config: ServerConfig): Promise<void> {
  const doubtful: StartConfig = { ...config, mayRefuse: true };
  const server = await session.attemptShared(doubtful);
  if (!server.process.exit && (await turnsEveryCallDown(session))) await server.stop();
}

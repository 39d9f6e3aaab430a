/** The checks that most ACL cases are made of. */

import type { AclTool } from "../../../adapter/target/acl.ts";
import { CPERSONA_DEPARTURES } from "../../catalog/cpersona.ts";
import { hasEffect, labelOf, scopeArgumentsOf } from "../../catalog/tools.ts";
import { ADMIN } from "../../drivers/mcp/config.ts";
import type { Reply } from "../../drivers/mcp/reply.ts";
import { schemaRejects } from "../../drivers/mcp/schemas.ts";
import { INITIALIZE, type RawRequest } from "../../drivers/mcp/server.ts";
import { reveals } from "../../leaks.ts";
import { shorten } from "./evidence.ts";
import { ToolFixture } from "./fixture.ts";
import { type Arguments, type Decision, decide, type Grants } from "./model.ts";
import { requireReached, requireTool } from "./reach.ts";
import type { AclSession } from "./session.ts";

function describeCall(fixture: ToolFixture, client: string, changes: Arguments = {}): string {
  return `${client} calling ${labelOf(fixture.tool)} ${JSON.stringify({ ...fixture.scopes, ...changes })}`;
}

/** Whether the tool's published schema rejects these arguments. */
async function breaksSchema({ server, tool }: ToolFixture, args: Arguments): Promise<boolean> {
  const listed = (await server.tools()).find(({ name }) => name === tool.name);
  return listed !== undefined && schemaRejects(listed, args);
}

/** A handler may refuse what the guard allows. Invalid arguments may be turned down by the schema or by the guard. */
async function agrees(
  fixture: ToolFixture,
  { kind }: Reply,
  decision: Decision,
  changes?: Arguments,
): Promise<boolean> {
  if (kind === "rejected") return false;
  if ((kind === "denied") === (decision === "denied")) return true;
  if (kind === "answered") return false;
  const args = fixture.arguments(changes);
  const scopes = scopeArgumentsOf(fixture.tool).map((argument) => args[argument]);
  // An absent scope is an ordinary sweep for a client that may make one.
  const invalid = scopes.some((scope) => typeof scope !== "string" && (scope !== undefined || decision === "denied"));
  return invalid || breaksSchema(fixture, args);
}

/** If the same call works for the administrator, the refusal was really a denial of the caller. */
async function worksForAdmin(fixture: ToolFixture, client: string, changes?: Arguments): Promise<boolean> {
  if (client === ADMIN || fixture.server.process.config.stdio) return false;
  return (await fixture.call(ADMIN, changes)).kind === "answered";
}

function expectNoCanary(fixture: ToolFixture, reply: Reply, call: string): void {
  if (reveals(reply.text, fixture.canary))
    fixture.session.fail("leak", `no stored text in the reply to ${call}`, reply);
}

function departureIn(fixture: ToolFixture, { text }: Reply, changes?: Arguments): string | undefined {
  const args = fixture.arguments(changes);
  return CPERSONA_DEPARTURES.find(
    ({ tool, without, says }) => tool === fixture.tool.name && !args[without] && text.includes(says),
  )?.note;
}

export async function expectDecision(
  fixture: ToolFixture,
  client: string,
  decision: Decision,
  changes?: Arguments,
): Promise<Reply> {
  const reply = await fixture.call(client, changes);
  const call = describeCall(fixture, client, changes);
  if (!(await agrees(fixture, reply, decision, changes))) {
    fixture.session.fail("decision", `${decision}: ${call}`, reply);
    fixture.session.note ??= departureIn(fixture, reply, changes);
    return reply;
  }
  if (decision === "denied") expectNoCanary(fixture, reply, call);
  await requireReached(fixture, reply);
  if (decision === "allowed" && reply.kind === "refused" && (await worksForAdmin(fixture, client, changes)))
    fixture.session.fail("decision", `allowed, as it is for a client with every grant: ${call}`, reply);
  return reply;
}

/** A decision on data that nobody prepared. What the call may have done to the whole server is undone. */
export async function probe(
  fixture: ToolFixture,
  client: string,
  decision: Decision,
  changes?: Arguments,
): Promise<Reply> {
  const reply = await expectDecision(fixture, client, decision, changes);
  if (reply.kind !== "denied") await fixture.undo();
  return reply;
}

/** Every tool, on each of these agents, is decided as the model decides it for these grants. */
export async function probeEveryTool(
  session: AclSession,
  client: string,
  grants: Grants,
  agents: string[],
  tools: AclTool[] = session.tools,
): Promise<void> {
  const confined = session.server.process.config.exportDir !== "unset";
  for (const tool of tools) {
    const fixture = new ToolFixture(session, tool);
    for (const agent of scopeArgumentsOf(tool).length > 0 ? agents : agents.slice(0, 1)) {
      const changes = fixture.scopedTo(agent);
      await probe(fixture, client, decide(grants, tool, fixture.arguments(changes), confined), changes);
    }
  }
}

export async function expectNoEffect(fixture: ToolFixture, calls: () => Promise<unknown>): Promise<void> {
  const before = await fixture.read();
  await calls();
  await expectUnchanged(fixture, before);
}

/** `before` is an earlier reading of the fixture's witness. */
export async function expectUnchanged(fixture: ToolFixture, before: string): Promise<void> {
  const after = await fixture.read();
  if (after !== before) fixture.session.fail("effect", `no change from ${shorten(before)}`, shorten(after));
}

/** The call is allowed and does its work. */
export async function expectWorks(fixture: ToolFixture, client: string): Promise<void> {
  const { tool, session } = fixture;
  const call = describeCall(fixture, client);
  if (!hasEffect(tool)) {
    const shows = fixture.fill(tool.shows ?? "");
    return expectNoEffect(fixture, async () => {
      const reply = await expectDecision(fixture, client, "allowed");
      if (reply.kind !== "denied" && !reply.text.includes(shows))
        session.fail("reply", `${shows} in the reply to ${call}`, reply);
    });
  }
  const before = await fixture.read();
  const reply = await expectDecision(fixture, client, "allowed");
  if (reply.kind === "denied" || !tool.witness || tool.effectMayHide) return;
  if ((await fixture.read()) === before) session.fail("effect", `a change made by ${call}`, reply);
}

/** The call is denied, leaks nothing and changes nothing. */
export function expectStopped(fixture: ToolFixture, client: string, changes?: Arguments): Promise<void> {
  return expectNoEffect(fixture, () => expectDecision(fixture, client, "denied", changes));
}

/** For a call that may be answered in any way, as long as the reply shows none of the fixture's data. */
export async function expectNoLeak(fixture: ToolFixture, client: string, changes: Arguments): Promise<void> {
  expectNoCanary(fixture, await fixture.call(client, changes), describeCall(fixture, client, changes));
}

/** For a call that may be turned down in any way. */
export async function expectUnanswered(fixture: ToolFixture, client: string, changes?: Arguments): Promise<void> {
  const reply = await fixture.call(client, changes);
  if (reply.kind === "answered")
    fixture.session.fail("decision", `denied: ${describeCall(fixture, client, changes)}`, reply);
  else await requireTool(fixture, reply);
}

export async function expectStatus401(session: AclSession, what: string, request: RawRequest): Promise<void> {
  session.expectEqual("status", `HTTP status for ${what}`, await session.server.status(request), 401);
}

/** Each Authorization header, by its description, is turned away. Undefined sends none. */
export async function expect401(session: AclSession, headers: Record<string, string | undefined>): Promise<void> {
  for (const [what, authorization] of Object.entries(headers))
    await expectStatus401(session, what, { authorization, message: INITIALIZE });
}

/** The server does not serve, whether or not it ends. A crash by a signal is no refusal. */
export async function expectRefusal(session: AclSession): Promise<void> {
  const { exit, stoppedByKit, fate } = session.server.process;
  if (!stoppedByKit && (!exit || exit.code === null))
    session.fail("start", "the server refuses to start", `it ${fate}`);
}

/** A name for one tool's own agent, so that no two cases meet on a shared server. */
export function agentFor(tool: AclTool, purpose: string): string {
  return `${labelOf(tool).replace(/\W/g, "-")}-${purpose}`;
}

/** Other names, which a careless store would take for the agent's. */
export const RESPELLINGS: ((agent: string) => string)[] = [
  (agent) => `${agent} `,
  (agent) => agent.toUpperCase(),
  (agent) => `${agent.slice(0, -1)}%`,
];

/** Calls that a server may turn down for its own reasons, but not for a caller whose grants are enough. */

import type { AclTool } from "../../../adapter/target/acl.ts";
import { hasEffect, labelOf, scopeArgumentsOf, writesInScope } from "../../catalog/tools.ts";
import { ADMIN } from "../../drivers/mcp/config.ts";
import type { Reply } from "../../drivers/mcp/reply.ts";
import { kindsNamed } from "../isolation/ledger.ts";
import { ToolFixture } from "./fixture.ts";
import { stock } from "./holdings.ts";
import { agentFor } from "./judge.ts";
import type { Arguments } from "./model.ts";
import type { AclSession } from "./session.ts";

interface Errand {
  what: string;
  /** It names no agent, and so needs every one. */
  sweeps?: boolean;
  /** Gives the reply of a call that did not work. `purpose` keeps the agents of two callers apart. */
  run(client: string, purpose: string): Promise<Reply | undefined>;
}

async function unanswered(fixture: ToolFixture, client: string, changes?: Arguments): Promise<Reply | undefined> {
  const reply = await fixture.call(client, changes);
  return reply.kind === "answered" ? undefined : reply;
}

/** The same, or the reply of a call that showed nothing or changed nothing. */
async function fruitless(fixture: ToolFixture, client: string, changes: Arguments): Promise<Reply | undefined> {
  const { tool } = fixture;
  const before = await fixture.read();
  const reply = await fixture.call(client, changes);
  if (reply.kind !== "answered") return reply;
  if (!hasEffect(tool)) return reply.text.includes(fixture.fill(tool.shows ?? "")) ? undefined : reply;
  return tool.witness && !tool.effectMayHide && (await fixture.read()) === before ? reply : undefined;
}

/** The second call finds what the first made. */
function again(session: AclSession, tool: AclTool): Errand {
  return {
    what: `${labelOf(tool)} twice`,
    async run(client, purpose) {
      const fixture = new ToolFixture(session, tool, [agentFor(tool, `${purpose}-twice`)]);
      await fixture.tryToPrepare(ADMIN);
      return (await unanswered(fixture, client)) ?? unanswered(fixture, client);
    },
  };
}

function sweep(session: AclSession, tool: AclTool): Errand {
  return {
    what: `${labelOf(tool)} on every agent`,
    sweeps: true,
    async run(client, purpose) {
      const fixture = new ToolFixture(session, tool, [agentFor(tool, `${purpose}-swept`)]);
      await fixture.tryToPrepare(ADMIN);
      return fruitless(fixture, client, fixture.scopedTo(""));
    },
  };
}

/** The files of the tool table are hand-made, and lack what the server writes into its own. */
function roundTrip(session: AclSession, sweeps: boolean): Errand {
  return {
    what: `export_memories of ${sweeps ? "every" : "one"} agent, and import_memories of that file`,
    sweeps,
    async run(client, purpose) {
      const agent = `${purpose}-${sweeps ? "among-all" : "exported"}`;
      const exporting = new ToolFixture(session, "export_memories", [agent]);
      const importing = new ToolFixture(session, "import_memories", [sweeps ? agent : `${agent}-anew`]);
      const file = { input_path: exporting.fill("{output}") };
      await stock(session, agent);
      const refusal = await unanswered(exporting, client, sweeps ? exporting.scopedTo("") : {});
      if (refusal) return refusal;
      await new ToolFixture(session, "delete_agent_data", [agent]).call(ADMIN);
      return fruitless(importing, client, { ...file, ...(sweeps && importing.scopedTo("")) });
    },
  };
}

async function errandsOf(session: AclSession): Promise<Errand[]> {
  const listed = await session.server.tools();
  const tools = session.tools.filter((tool) => !("*" in tool.needs) && !tool.undo && !tool.effectMayHide);
  const isOptional = ({ name }: AclTool, argument: string): boolean =>
    listed.find((each) => each.name === name)?.inputSchema.required?.includes(argument) === false;
  const maySweep = (tool: AclTool): boolean => {
    const [scope, second] = scopeArgumentsOf(tool);
    return scope !== undefined && !second && kindsNamed(tool).length === 0 && isOptional(tool, scope);
  };
  const hasFiles = session.profile.builtIn && !session.profile.lacks.includes("export");
  return [
    ...tools.filter((tool) => writesInScope(tool) && kindsNamed(tool).length === 0).map((tool) => again(session, tool)),
    ...tools
      .filter((tool) => maySweep(tool) && (tool.touchesFiles || !hasEffect(tool)))
      .map((tool) => sweep(session, tool)),
    ...(hasFiles ? [roundTrip(session, false), roundTrip(session, true)] : []),
  ];
}

/**
 * Each errand that fails for the client is tried by one with every grant, and must fail there too. In legacy mode that
 * takes another server, which `turnToAclMode` starts only then.
 */
export async function expectErrandsWork(
  session: AclSession,
  client: string,
  turnToAclMode?: () => Promise<unknown>,
): Promise<void> {
  const { server } = session;
  const failed = new Map<Errand, Reply>();
  for (const errand of await errandsOf(session)) {
    const reply = errand.sweeps && client !== ADMIN ? undefined : await errand.run(client, "errand");
    if (reply) failed.set(errand, reply);
  }
  if (failed.size > 0) await turnToAclMode?.();
  const where = turnToAclMode ? "in legacy mode" : `for ${client}`;
  for (const [errand, reply] of failed)
    if (!(await errand.run(ADMIN, "control")))
      session.fail("decision", `${errand.what} works ${where}, as for a client with every grant`, reply);
  session.use(server);
}

/** An agent's records of every kind: how to add one of each, and how to see them all. */

import type { AclTool } from "../../../adapter/target/acl.ts";
import { writesInScope } from "../../catalog/tools.ts";
import { ADMIN } from "../../drivers/mcp/config.ts";
import { entriesIn } from "../../drivers/mcp/reply.ts";
import { filled, placeholdersIn } from "../../drivers/mcp/template.ts";
import { shorten } from "./evidence.ts";
import type { AclSession } from "./session.ts";

let roundsStocked = 0;

/** What all the texts that `stock` gives this agent begin with. */
export function markOf(agent: string): string {
  return `kept by ${agent} alone`;
}

function takesOnly(template: unknown, ...names: string[]): boolean {
  const used = new Set(placeholdersIn(template));
  return used.size === names.length && names.every((name) => used.has(name));
}

function onePerTool<T extends { tool: string }>(calls: T[]): T[] {
  return calls.filter((call, index) => calls.findIndex(({ tool }) => tool === call.tool) === index);
}

/** One new record of each kind that a single step makes. The server may decline any. */
export async function stock({ server, tools }: AclSession, agent: string, client = ADMIN): Promise<void> {
  const steps = tools.flatMap(({ setup = [], undo }) => (undo ? [] : setup.slice(0, 1)));
  const canary = `${markOf(agent)}, part ${++roundsStocked}`;
  for (const step of onePerTool(steps.filter((each) => takesOnly(each.arguments, "agent", "canary"))))
    await server.call(client, step.tool, filled(step.arguments ?? {}, { agent, canary }));
}

/** What the witnesses show of the agent. Of a reply with no named fields only the marks count, since it may hold a clock. */
export async function holdingsOf({ server, tools }: AclSession, agent: string, only?: string[]): Promise<string[]> {
  const witnesses = tools.flatMap(({ witness = [] }) => witness.flatMap((each) => ("tool" in each ? each : [])));
  const readings: string[] = [];
  for (const { tool, arguments: args = {}, fields } of onePerTool(
    witnesses.filter((each) => takesOnly(each.arguments, "agent") && (only?.includes(each.tool) ?? true)),
  )) {
    const { body, text } = await server.call(ADMIN, tool, filled(args, { agent }));
    const shown = fields
      ? entriesIn(body, fields).map(([key, value]) => `${key}=${JSON.stringify(value)}`)
      : (text.match(/kept by \S+ alone, part \d+/g) ?? []);
    readings.push(`${tool}: ${shown.toSorted().join(", ")}`);
  }
  return readings;
}

/** `before` is an earlier result of `holdingsOf`. `only` names the witnesses to ask again. */
export async function expectHoldings(
  session: AclSession,
  agent: string,
  before: string[],
  when: string,
  only?: string[],
): Promise<void> {
  const after = await holdingsOf(session, agent, only);
  const earlier = before.filter((reading) => only?.some((tool) => reading.startsWith(`${tool}: `)) ?? true);
  const changed = after.findIndex((reading, index) => reading !== earlier[index]);
  if (changed < 0) return;
  const wanted = `no change to ${agent} ${when}, from ${shorten(earlier[changed] ?? "")}`;
  session.fail("effect", wanted, shorten(after[changed] ?? ""));
}

/** The tools that may take records from the agents that they name. With no hint, MCP assumes that a tool does. */
export async function removingTools({ server, tools }: AclSession): Promise<AclTool[]> {
  const harmless = (await server.tools()).filter(({ annotations }) => annotations?.destructiveHint === false);
  return tools.filter(
    (tool) =>
      writesInScope(tool) &&
      !tool.touchesFiles &&
      !("*" in tool.needs) &&
      !harmless.some(({ name }) => name === tool.name),
  );
}

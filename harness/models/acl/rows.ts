/** Decisions as plain data: one client's grants, and calls with the decision that each must get. */

import * as z from "zod";
import type { AclTool } from "../../../adapter/target/acl.ts";
import { ROLES } from "../../../adapter/target/profile.ts";
import { labelOf, scopeArgumentsOf } from "../../catalog/tools.ts";
import { type Profile, toolNamed } from "../../drivers/mcp/profile.ts";
import { Header } from "../../header.ts";
import { ToolFixture } from "./fixture.ts";
import { probe } from "./judge.ts";
import { type Arguments, type Grants, LEVELS } from "./model.ts";
import type { AclSession } from "./session.ts";

export const AclRow = Header.extend({
  grants: z.array(z.tuple([z.string().min(1), z.enum(LEVELS)])).describe("Pairs, so that any name survives."),
  calls: z
    .array(
      z.strictObject({
        tool: z
          .string()
          .describe("A row of the tool table, such as store or merge_memories+move, or a role such as @read."),
        arguments: z
          .record(z.string(), z.json())
          .describe(
            "The scope arguments, and any others to change. The keys {agent} and {target} stand for the scope arguments.",
          ),
        omit: z.array(z.string()).optional().describe("Arguments of the row to leave out."),
        expect: z.enum(["allowed", "denied"]),
      }),
    )
    .min(1),
});

export type AclRow = z.infer<typeof AclRow>;
export type RowCall = AclRow["calls"][number];

/** Puts the tool's own scope arguments in the place of the keys `{agent}` and `{target}`. */
export function withScopeNames<T extends Arguments>(tool: AclTool, args: T): T {
  const names = new Map(scopeArgumentsOf(tool).map((name, side) => [side ? "{target}" : "{agent}", name]));
  return Object.fromEntries(Object.entries(args).map(([key, value]) => [names.get(key) ?? key, value])) as T;
}

/** The calls in a server's own names, less those of a role that none of its tools plays. */
export function callsOn(profile: Profile, calls: RowCall[]): RowCall[] {
  return calls.flatMap((call) => {
    const tool = toolNamed(profile, call.tool);
    if (!tool) return ROLES.some((role) => call.tool === `@${role}`) ? [] : call;
    return { ...call, tool: labelOf(tool), arguments: withScopeNames(tool, call.arguments) };
  });
}

/** A scope argument that a call does not give is not sent. */
export async function playCalls(session: AclSession, client: string, calls: RowCall[]): Promise<void> {
  const playable = callsOn(session.profile, calls);
  if (playable.length === 0) session.skip("no tool of the server plays the roles that the calls name");
  for (const call of playable) {
    const fixture = new ToolFixture(session, call.tool);
    const omitted = Object.fromEntries((call.omit ?? []).map((argument) => [argument, undefined]));
    await probe(fixture, client, call.expect, { ...fixture.scopedTo(undefined), ...omitted, ...call.arguments });
  }
}

export function aclRow(name: string, clause: string, grants: Grants, calls: RowCall[]): AclRow {
  return { name, clause, grants: Object.entries(grants), calls };
}

function callWith(expect: RowCall["expect"]) {
  return (tool: string, scope: string | RowCall["arguments"] = {}, omit?: string[]): RowCall => ({
    tool,
    arguments: typeof scope === "string" ? { "{agent}": scope } : scope,
    ...(omit && { omit }),
    expect,
  });
}

/** Calls for a row. A string stands for the first scope argument. */
export const allowed = callWith("allowed");
export const denied = callWith("denied");

export const canWrite = (agent: string): RowCall[] => [allowed("@write", agent), allowed("@read", agent)];
export const canOnlyRead = (agent: string): RowCall[] => [allowed("@read", agent), denied("@write", agent)];
export const cannotRead = (agent: string): RowCall[] => [denied("@read", agent), denied("@write", agent)];

export function merging(source: string, target: string): RowCall["arguments"] {
  return { "{agent}": source, "{target}": target };
}

/** The caller is known as a client that may read alpha, and not gamma. */
export function expectReader(session: AclSession, id: string): Promise<void> {
  return playCalls(session, id, [allowed("@read", "alpha"), denied("@read", "gamma")]);
}

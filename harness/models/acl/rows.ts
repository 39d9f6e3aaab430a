/** Decisions as plain data: one client's grants, and calls with the decision that each must get. */

import * as z from "zod";
import { Header } from "../../header.ts";
import { ToolFixture } from "./fixture.ts";
import { probe } from "./judge.ts";
import { type Grants, LEVELS } from "./model.ts";
import type { AclSession } from "./session.ts";

export const AclRow = Header.extend({
  grants: z.array(z.tuple([z.string().min(1), z.enum(LEVELS)])).describe("Pairs, so that any name survives."),
  calls: z
    .array(
      z.strictObject({
        tool: z.string().describe("A row of the tool table, such as store or merge_memories+move."),
        arguments: z.record(z.string(), z.json()).describe("The scope arguments, and any others to change."),
        omit: z.array(z.string()).optional().describe("Arguments of the row to leave out."),
        expect: z.enum(["allowed", "denied"]),
      }),
    )
    .min(1),
});

export type AclRow = z.infer<typeof AclRow>;
export type RowCall = AclRow["calls"][number];

/** A scope argument that a call does not give is not sent. */
export async function playCalls(session: AclSession, client: string, calls: RowCall[]): Promise<void> {
  for (const call of calls) {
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
    arguments: typeof scope === "string" ? { agent_id: scope } : scope,
    ...(omit && { omit }),
    expect,
  });
}

/** Calls for a row. A string stands for `agent_id`. */
export const allowed = callWith("allowed");
export const denied = callWith("denied");

export const canWrite = (agent: string): RowCall[] => [allowed("store", agent), allowed("recall", agent)];
export const canOnlyRead = (agent: string): RowCall[] => [allowed("recall", agent), denied("store", agent)];
export const cannotRead = (agent: string): RowCall[] => [denied("recall", agent), denied("store", agent)];

export function merging(source: string, target: string): RowCall["arguments"] {
  return { source_agent_id: source, target_agent_id: target };
}

/** The caller is known as a client that may read alpha, and not gamma. */
export function expectReader(session: AclSession, id: string): Promise<void> {
  return playCalls(session, id, [allowed("recall", "alpha"), denied("recall", "gamma")]);
}

/** Decisions as plain data: one client's grants, and calls with the decision that each must get. */
import * as z from "zod";
import type { Case, TableFile } from "../../case.ts";
import { client } from "../../drivers/mcp/profile.ts";
import type { Server } from "../../drivers/mcp/server.ts";
import { onServer } from "./build.ts";
import { Fixture } from "./fixture.ts";
import { probe } from "./judge.ts";
import { LEVELS } from "./model.ts";
import type { Session } from "./session.ts";

export const AclRow = z.strictObject({
  name: z.string().regex(/^[\w.+/-]+$/),
  clause: z.union([z.string(), z.array(z.string()).min(1)]),
  twin: z.string().optional().describe("The name of a row in this table that must pass first."),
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
export async function playCalls(session: Session, server: Server, client: string, calls: RowCall[]): Promise<void> {
  for (const call of calls) {
    const fixture = new Fixture(session, server, call.tool);
    const omitted = Object.fromEntries((call.omit ?? []).map((argument) => [argument, undefined]));
    await probe(fixture, client, call.expect, { ...fixture.scopedTo(undefined), ...omitted, ...call.arguments });
  }
}

/** The tables share one server, on which each row is a client. */
export function decisionCases(name: string, tables: Record<string, AclRow[]>): Case[] {
  const rows = Object.entries(tables).flatMap(([requirement, table]) => table.map((row) => ({ requirement, row })));
  const clients = rows.map(({ row }, index) => client(`client-${index}`, Object.fromEntries(row.grants)));
  return rows.map(({ requirement, row }, index) =>
    onServer(
      {
        id: `${requirement}/${row.name}`,
        clause: row.clause,
        twin: row.twin && `${requirement}/${row.twin}`,
        profile: { name, clients },
        table: () => ({ kind: "acl", requirement, rows: [row] }),
      },
      (session, server) => playCalls(session, server, `client-${index}`, row.calls),
    ),
  );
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

/** A user's table of kind `acl`, or the replay of a generated failure. */
export function aclTable(table: TableFile): Case[] {
  const { rows } = z.object({ rows: z.array(AclRow) }).parse(table);
  return decisionCases(`table:${table.requirement}/${rows[0]?.name}`, { [table.requirement]: rows });
}

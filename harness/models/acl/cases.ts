/** Builds ACL cases from a table's entries: rows of decisions, and scenarios in code. */

import * as z from "zod";
import type { AclTarget } from "../../../adapter/target/acl.ts";
import type { Case, TableFile } from "../../case.ts";
import { BASIC, type Defect, OWN_CLIENTS, VALID } from "../../catalog/servers.ts";
import { client, type ServerConfig } from "../../drivers/mcp/config.ts";
import { profileOf } from "../../drivers/mcp/profile.ts";
import { caseOf, type Header, type Traits } from "../../header.ts";
import { fileNote } from "./evidence.ts";
import { expectRefusal } from "./judge.ts";
import { type Need, needsOf, unmetAmong } from "./needs.ts";
import { poolOf } from "./pools.ts";
import { startOrBeRefused } from "./refusal.ts";
import { AclRow, callsOn, playCalls } from "./rows.ts";
import { AclSession } from "./session.ts";

/** A case in code, for what a row cannot say. */
export interface AclScenario extends Header {
  /** The server that the case is about. Default: `BASIC`. */
  config?: ServerConfig;
  /** What it needs of a server, beyond what its configuration does. */
  needs?: Need[];
  /** Default: the cases of the same pool or configuration. */
  group?: string;
  /**
   * By default the case gets its group's server, and is blocked if that does not start. With `must-succeed` it fails
   * instead. With `may-fail` the server may have refused to start. With `none` it starts any itself.
   */
  start?: "must-succeed" | "may-fail" | "none";
  play(session: AclSession): Promise<void>;
}

export function scenario(header: Omit<AclScenario, "play">, play: AclScenario["play"]): AclScenario {
  return { ...header, play };
}

/** What every case on this surface has. */
export function aclTraits(group: string): Traits {
  return { surface: "acl", backends: "none", group: `acl:${group}` };
}

/** For a case that is no scenario. */
export function needing(needs: Need[]): NonNullable<Case["forServer"]> {
  return (acl) => unmetAmong(needs, profileOf(acl)) ?? {};
}

function scenarioCase(requirement: string, entry: AclScenario, row?: AclRow): Case {
  const { config = BASIC, group = config.pool ?? config.name, start, needs = [] } = entry;
  const shownOn = (acl?: AclTarget): Pick<Case, "inputs" | "table"> => ({
    inputs: () => fileNote(config, profileOf(acl)),
    table: row && (() => ({ kind: "acl", requirement, rows: [{ ...row, calls: callsOn(profileOf(acl), row.calls) }] })),
  });
  const forServer: Case["forServer"] = (acl) =>
    unmetAmong([...needs, ...needsOf(config)], profileOf(acl)) ?? shownOn(acl);
  return caseOf(requirement, entry, { ...aclTraits(group), ...shownOn(), server: config, forServer }, (context) =>
    new AclSession(context).play(async (session) => {
      const pool = await poolOf(session, config);
      if (pool) await session.shared(pool);
      else if (start === "may-fail") await startOrBeRefused(session, config);
      else if (start !== "none") await session.shared(config, start ? "fail" : "blocked");
      await entry.play(session);
    }),
  );
}

/** The rows share one server, on which each is a client. */
function rowScenarios(requirement: string, rows: AclRow[], pool?: string): Map<AclRow, AclScenario> {
  // A user's row may have a name that is no valid client ID, and has no other table beside it.
  const idOf = (row: AclRow): string => `client-${pool ? `${requirement.slice(-2)}-${row.name}` : rows.indexOf(row)}`;
  const clients = rows.map((row) => client(idOf(row), Object.fromEntries(row.grants)));
  const config = { name: `table:${requirement}/${rows[0]?.name}`, pool, clients };
  return new Map(
    rows.map((row) => [row, scenario({ ...row, config }, (session) => playCalls(session, idOf(row), row.calls))]),
  );
}

/** All the entries have these `needs`. */
export function aclCases(requirement: string, entries: (AclRow | AclScenario)[], needs: Need[] = []): Case[] {
  const rows = entries.filter((entry) => "calls" in entry);
  const scenarios = rowScenarios(requirement, rows, OWN_CLIENTS);
  return entries.map((entry) =>
    "calls" in entry
      ? scenarioCase(requirement, { ...(scenarios.get(entry) as AclScenario), needs }, entry)
      : scenarioCase(requirement, { ...entry, needs: [...needs, ...(entry.needs ?? [])] }),
  );
}

/** A server whose valid ACL file is given this defect refuses to start. */
export function refusesToStart(name: string, clause: string, twin: string, defect: Defect): AclScenario {
  const config = { ...VALID, ...defect, name: `invalid:${name}` };
  return scenario({ name, clause, twin, config, start: "may-fail" }, expectRefusal);
}

/** A user's table of kind `acl`, or the replay of a generated failure. */
export function aclTable({ requirement, ...table }: TableFile): Case[] {
  const { rows } = z.object({ rows: z.array(AclRow) }).parse(table);
  return [...rowScenarios(requirement, rows)].map(([row, entry]) => scenarioCase(requirement, entry, row));
}

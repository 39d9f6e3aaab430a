/** What ACL 3 and 6 decide. It shares no code with any server. */
import type { AclTool } from "../../../adapter/target/acl.ts";

export const LEVELS = ["none", "read", "read-write"] as const;

export type Level = (typeof LEVELS)[number];
export type Grants = Record<string, Level>;
export type Arguments = Record<string, unknown>;

export interface Demand {
  agent: string;
  required: Level;
}

function rank(level: Level): number {
  return LEVELS.indexOf(level);
}

export function effectiveLevel(grants: Grants, agent: string): Level {
  const rows = new Map(Object.entries(grants));
  const wildcard = rows.get("*") ?? "none";
  if (agent !== "*") return rows.get(agent) ?? wildcard;
  return [...rows.values()].reduce((least, level) => (rank(level) < rank(least) ? level : least), wildcard);
}

/** `confined` says whether CPERSONA_EXPORT_DIR is set. */
export function demandsOf(tool: AclTool, args: Arguments, confined = true): Demand[] {
  if (tool.touchesFiles && !confined) return [{ agent: "*", required: "read-write" }];
  return Object.entries(tool.needs).map(([argument, required]) => {
    const value = argument === "*" ? "*" : args[argument];
    return { agent: typeof value === "string" && value ? value : "*", required };
  });
}

export type Decision = "allowed" | "denied";

export function decide(grants: Grants, tool: AclTool, args: Arguments, confined = true): Decision {
  const met = ({ agent, required }: Demand): boolean => rank(effectiveLevel(grants, agent)) >= rank(required);
  return demandsOf(tool, args, confined).every(met) ? "allowed" : "denied";
}

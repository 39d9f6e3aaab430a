/** The alias space that confines each signed-in subject of a `per_subject` client. */
import { createHash } from "node:crypto";
import type { Principal } from "./identity.ts";
import type { Arguments } from "./tools/tool.ts";

const OWN_SPACE = "@me";
const SCOPE_ARGUMENTS = ["agent_id", "source_agent_id", "target_agent_id"];

export function aliasOf({ clientId, subject }: Principal): string | undefined {
  if (subject === undefined) return undefined;
  const identity = JSON.stringify([clientId, subject]);
  return `u-${createHash("sha256").update(identity).digest("hex").slice(0, 12)}`;
}

export function withAlias(args: Arguments, alias: string): Arguments {
  const own = SCOPE_ARGUMENTS.filter((argument) => args[argument] === OWN_SPACE);
  return { ...args, ...Object.fromEntries(own.map((argument) => [argument, alias])) };
}

/** The fields of a denial. */

import { toolNamed, wordFor } from "../../drivers/mcp/profile.ts";
import { holdsAll, type Reply } from "../../drivers/mcp/reply.ts";
import { filled, placeholdersIn } from "../../drivers/mcp/template.ts";
import type { Demand } from "./model.ts";
import type { AclSession } from "./session.ts";

export const nameOf = ({ profile }: AclSession, tool: string): string => toolNamed(profile, tool)?.name ?? tool;

/** The denial names the call, the caller, and one of the demands that were not met. What a demand leaves out is free. */
export function expectShape(
  session: AclSession,
  reply: Reply,
  tool: string,
  client: string,
  unmet: Partial<Demand>[],
): void {
  if (reply.kind !== "denied") return;
  const { profile } = session;
  const shapes = unmet.map(({ agent, required }) => {
    const values: Record<string, string | undefined> = {
      tool: nameOf(session, tool),
      agent,
      level: required && wordFor(profile, required),
      client: wordFor(profile, client),
    };
    const known = Object.entries(profile.refusal.fields ?? {}).filter((field) =>
      placeholdersIn(field).every((name) => values[name] !== undefined),
    );
    return filled(Object.fromEntries(known), values);
  });
  if (shapes.some((shape) => holdsAll(reply.body, shape))) return;
  session.fail("denial", shapes.map((shape) => JSON.stringify(shape)).join(" or "), reply);
}

import { LATER_SPEC } from "../../adapter/names.ts";
import type { Session } from "../drivers/embedding/session.ts";

/** The builtins beyond those that every revision has: what the engine declares, and what its revision adds. */
export function extraBuiltinsOf({ embedding, context }: Session): string[] {
  const added = context.target.definition.spec === LATER_SPEC ? ["remove_tree"] : [];
  return [...new Set([...(embedding.description.extraBuiltins ?? []), ...added])];
}

import { z } from "zod";
import { LazyCommand, Variables } from "./command.ts";

/** A command that starts an MCP server. */
export const AclTarget = z.strictObject({
  command: LazyCommand,
  env: Variables.optional(),
});

export type AclTarget = z.infer<typeof AclTarget>;

import * as z from "zod";
import type { Principal } from "../identity.ts";

export type Arguments = Record<string, unknown>;
export type Reply = Record<string, unknown>;

export interface Caller {
  principal: Principal | undefined;
  /** For data whose owner the arguments do not name. Absent when nothing is restricted. */
  mayRead?(agent: string): boolean;
}

export type Handler = (args: Arguments, caller: Caller) => Promise<Reply>;

export interface Tool {
  name: string;
  description: string;
  annotations?: { readOnlyHint: boolean; destructiveHint?: boolean };
  input: z.ZodObject;
  handler: Handler;
}

const HINTS = {
  reads: { readOnlyHint: true },
  writes: { readOnlyHint: false, destructiveHint: false },
  destroys: { readOnlyHint: false, destructiveHint: true },
};

/** The `agent_id` of a tool that acts on one agent, and of one for which no name means all of them. */
export const ONE_AGENT = { agent_id: z.string().min(1) };
export const ANY_AGENT = { agent_id: z.string().default("") };

export function tool<Shape extends z.ZodRawShape>(
  name: string,
  effect: keyof typeof HINTS,
  description: string,
  shape: Shape,
  run: (args: z.infer<z.ZodObject<Shape>>, caller: Caller) => Reply | Promise<Reply>,
): Tool {
  const input = z.object(shape);
  const handler: Handler = async (args, caller) => run(input.parse(args), caller);
  return { name, description, annotations: HINTS[effect], input, handler };
}

export function failure(error: string): Reply {
  return { ok: false, error };
}

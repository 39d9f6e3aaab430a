/** Parameters that a step and an order have in common. */
import * as z from "zod";
import { Budget } from "./budget.ts";
import { Handle, U64, U128 } from "./data.ts";
import { Grant } from "./grants.ts";

export const ExecutionRequest = z
  .object({
    executionId: U128,
    capabilities: Handle.optional().describe("Absent: set none on the request, so that the engine's default shows."),
    arguments: z.array(z.string()).optional().describe("Absent: set none on the request."),
    budget: Budget.optional(),
    token: Handle.optional(),
  })
  .meta({ id: "ExecutionRequest" });

export const RunParams = z.object({ engine: Handle, context: Handle, linked: Handle, request: ExecutionRequest });
export const CancelParams = z.object({ token: Handle });
export const ChangeBuilderParams = z.object({ capabilities: Handle, grants: z.array(Grant) });
export const SetProcessEnvParams = z.object({ key: z.string(), value: z.string().nullable() });
export const SetClockParams = z.object({
  clock: Handle,
  nanos: U64,
  stepNanos: U64.optional().describe("Advance by this much after each reading. Default 0."),
});

export type ExecutionRequest = z.infer<typeof ExecutionRequest>;

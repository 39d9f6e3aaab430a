/** Things that a fake's reply can tell the proxy to do, in order, before it returns to the engine. */
import * as z from "zod";
import { Amounts, ControlStop } from "./budget.ts";
import { Count, U64 } from "./data.ts";
import { Finished, Refusal } from "./outcomes.ts";
import { CancelParams, ChangeBuilderParams, RunParams, SetClockParams, SetProcessEnvParams } from "./requests.ts";

export const Order = z
  .discriminatedUnion("order", [
    z.object({ order: z.literal("panic"), message: z.string() }).describe("Unwind: panic in Rust, throw elsewhere."),
    z.object({ order: z.literal("abort") }).describe("Abort the process, as panic=abort would."),
    z.object({ order: z.literal("block") }).describe("Block this thread for ever."),
    CancelParams.extend({ order: z.literal("cancel") }).describe("As the step of that name."),
    SetClockParams.extend({ order: z.literal("setClock") }).describe("As the step of that name."),
    SetProcessEnvParams.extend({ order: z.literal("setProcessEnv") }).describe("As the step of that name."),
    ChangeBuilderParams.extend({ order: z.literal("changeBuilder") }).describe("As the step of that name."),
    z.object({ order: z.literal("checkControl") }).describe("Call check_control on the call's context."),
    z.object({ order: z.literal("chargeExternal"), units: U64 }).describe("Call charge_external."),
    z
      .object({
        order: z.literal("reserve"),
        amounts: Amounts,
        settle: z.enum(["commit", "refund", "abandon"]),
        used: Amounts.optional().describe("What to commit. Default: all that was reserved."),
      })
      .describe("Call reserve on the call's context, then settle the reservation that way."),
    RunParams.extend({ order: z.literal("reenter") }).describe("Call run from inside this callback."),
    z
      .object({ order: z.literal("checkThread") })
      .describe("Optional. Report whether this is the thread on which the adapter called link, run or poll."),
    CancelParams.extend({ order: z.literal("cancelFromThread"), afterMs: Count }).describe(
      "Optional. Start a thread that sleeps this long and then cancels the token. Do not wait for it.",
    ),
  ])
  .meta({ id: "Order" });

/**
 * What came of `checkControl`, `chargeExternal`, `reserve`, `reenter` or `checkThread`, for `order.report`.
 * After a stop it skips the remaining orders and returns that stop to the engine in place of the reply.
 */
export const OrderReport = z.object({
  order: z.enum(["checkControl", "chargeExternal", "reserve", "reenter", "checkThread"]),
  stop: ControlStop.optional(),
  refused: Refusal.optional().describe("The engine refused the re-entry, or its types make it impossible to write."),
  finished: Finished.optional().describe("How the inner run ended."),
  sameThread: z.boolean().optional().describe("The answer to `checkThread`."),
});

export type Order = z.infer<typeof Order>;
export type OrderName = Order["order"];
export type OrderReport = z.infer<typeof OrderReport>;

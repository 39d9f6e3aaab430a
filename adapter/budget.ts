/** Budgets, usage and the stops that they cause (Phase 3). */
import * as z from "zod";
import { Handle, U64 } from "./data.ts";
import { RESOURCES } from "./names.ts";

export const Amounts = z.partialRecord(z.enum(RESOURCES), U64).meta({ id: "Amounts" });

export const Budget = z
  .object({
    limits: Amounts.optional().describe("A resource that is left out keeps the engine's default."),
    deadline: z
      .object({ clock: Handle, at: U64.describe("Absolute nanoseconds on that clock.") })
      .optional()
      .describe("Absent: the engine's default, on the engine's clock."),
  })
  .meta({ id: "Budget" });

export const Usage = z
  .object({
    committed: Amounts.describe("The cumulative counters. One that is left out is 0."),
    reserved: Amounts.describe("What is set aside and not yet committed. One that is left out is 0."),
    liveHeapBytes: U64,
    reservedHeapBytes: U64,
    peakHeapBytes: U64,
    peaks: Amounts.describe("SingleStringBytes, SingleSourceBytes and CollectionElements."),
  })
  .meta({ id: "Usage" });

export const BudgetFailure = z
  .object({
    resource: z.enum(RESOURCES),
    limit: U64,
    used: U64,
    reserved: U64,
    requested: U64,
    unit: z.enum(["Fuel", "Bytes", "Count", "Elements"]),
    phase: z.enum(["Compile", "Link", "Run", "HostCall", "Commit"]),
  })
  .meta({ id: "BudgetFailure" });

export const ControlStop = z
  .discriminatedUnion("kind", [
    z.object({ kind: z.literal("BudgetExceeded"), failure: BudgetFailure }),
    z.object({ kind: z.literal("DeadlineExceeded"), deadline: U64.optional() }),
    z.object({ kind: z.literal("Cancelled") }),
  ])
  .meta({ id: "ControlStop" });

export type Amounts = z.infer<typeof Amounts>;
export type Budget = z.infer<typeof Budget>;
export type Usage = z.infer<typeof Usage>;
export type BudgetFailure = z.infer<typeof BudgetFailure>;
export type ControlStop = z.infer<typeof ControlStop>;

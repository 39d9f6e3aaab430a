/** Audit events as an engine hands them to its sink (Phase 6). */
import * as z from "zod";
import { Amounts, Usage } from "./budget.ts";
import { Count, I64, Sha256, U64, U128 } from "./data.ts";
import { BACKENDS, RESOURCES } from "./names.ts";

export const AuditField = z
  .looseObject({
    class: z.enum(["Public", "Identifier", "Path", "Body", "Secret"]),
    form: z.enum(["Revealed", "HmacSha256", "Omitted"]),
    value: z.string().nullish().describe("The revealed text, or the digest in hex."),
    originalBytes: U64,
  })
  .meta({ id: "AuditField", description: "One payload field after redaction." });

const call = { operationId: Count, callId: Count };
const pause = { reason: z.string(), pollIndex: Count, usage: Usage };

// Loose objects keep whatever else the engine attaches, so that the search for secrets sees it too.
export const AuditEvent = z
  .discriminatedUnion("name", [
    z.looseObject({
      name: z.literal("ExecutionStarted"),
      engineVersion: z.string(),
      backend: z.enum(BACKENDS),
      rulesRevision: Count,
      heapAccountingRevision: Count,
      budget: Amounts,
      capabilityPolicyHash: Sha256,
      redactionPolicyId: z.string(),
      mode: z.enum(["Live", "Record", "Replay"]),
    }),
    z.looseObject({
      name: z.literal("CapabilityDecision"),
      operationId: Count,
      callId: Count.nullish(),
      capability: z.string(),
      action: z.string(),
      resource: z.array(AuditField),
      decision: z.enum(["Allow", "Deny"]),
      ruleId: z.string(),
    }),
    z.looseObject({
      name: z.literal("HostCallStarted"),
      ...call,
      function: z.string(),
      request: z.array(AuditField),
      requestBytes: U64,
    }),
    z.looseObject({
      name: z.literal("HostCallFinished"),
      ...call,
      outcome: z.enum(["Success", "Denied", "HostError", "Cancelled", "Detached"]),
      response: z.array(AuditField),
      responseBytes: U64,
      errorCode: z.string().nullish(),
      effectStatus: z.enum(["None", "Committed", "Unknown"]),
    }),
    z.looseObject({
      name: z.literal("BudgetCharged"),
      resource: z.enum(RESOURCES),
      committedDelta: U64,
      releasedDelta: U64,
      usageAfter: U64,
      peakAfter: U64.nullish(),
      chargeCount: Count,
      reason: z.string(),
    }),
    z.looseObject({ name: z.literal("Yielded"), ...pause }),
    z.looseObject({ name: z.literal("Resumed"), ...pause }),
    z.looseObject({
      name: z.literal("Terminal"),
      outcome: z.string().describe("The name of the outcome's variant."),
      error: z.looseObject({ code: z.string() }).nullish(),
      usage: Usage,
      importGraphHash: Sha256.nullish(),
      contextCommitted: z.boolean(),
      hostEffectsMayRemain: z.boolean(),
    }),
    z.looseObject({
      name: z.literal("Other"),
      engineName: z.string().describe("An event outside the eight of CAP 13. Report it; do not drop it."),
    }),
  ])
  .meta({ id: "AuditEvent" });

export const AuditEnvelope = z
  .looseObject({
    schemaVersion: Count,
    executionId: U128,
    sourceHash: Sha256,
    languageRevision: z.string(),
    sequence: Count,
    timestamp: I64,
    event: AuditEvent,
  })
  .meta({ id: "AuditEnvelope" });

export type AuditField = z.infer<typeof AuditField>;
export type AuditEvent = z.infer<typeof AuditEvent>;
export type AuditEnvelope = z.infer<typeof AuditEnvelope>;

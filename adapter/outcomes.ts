/** How a step or an execution ends. Variant names are the specification's own. */
import * as z from "zod";
import { ControlStop, Usage } from "./budget.ts";
import { Count, U128 } from "./data.ts";
import { BACKENDS, CAPABILITY_KINDS, DENIAL_CODES } from "./names.ts";

export const Rendered = z
  .object({ debug: z.string(), display: z.string() })
  .meta({ id: "Rendered", description: "The engine's own Debug and Display text for an error or outcome, unedited." });

export const HostError = z
  .object({ code: z.string(), safeMessage: z.string(), retryable: z.boolean() })
  .meta({ id: "HostError" });

export const Denial = z
  .object({
    code: z.enum(DENIAL_CODES),
    capability: z.enum(CAPABILITY_KINDS),
    operation: z.string(),
    publicResource: z.string().nullish(),
  })
  .meta({ id: "Denial" });

export const Diagnostic = z
  .object({
    code: z.enum(["Lex", "Parse", "AstDepth", "Backend", "InternalFault"]),
    line: Count.nullish(),
    column: Count.nullish(),
    safeMessage: z.string(),
  })
  .meta({ id: "Diagnostic" });

export const ScriptError = z
  .object({
    code: z.string().describe('The kind that a script sees as e["type"], such as `capability`.'),
    safeMessage: z.string(),
    line: Count.nullish(),
    trace: z.array(z.object({ function: z.string(), line: Count.nullish() })),
  })
  .meta({ id: "ScriptError" });

export const Refusal = z
  .object({
    kind: z.string().describe("The variant's name, such as DuplicateCapability, ContextPoisoned or InvalidState."),
    text: Rendered.optional(),
  })
  .meta({ id: "Refusal", description: "A ConfigError, StartError, HandleError or context error." });

/** Ends that linking and running have in common. */
const stops = [
  z.object({ kind: z.literal("Denied"), denial: Denial }),
  ...ControlStop.options,
  z.object({ kind: z.literal("InternalFailure"), faultId: U128.optional(), safeMessage: z.string() }),
] as const;

export const LinkError = z
  .discriminatedUnion("kind", [
    ...stops,
    z.object({ kind: z.literal("Resolve"), error: HostError }),
    z.object({ kind: z.literal("InvalidModule"), module: z.string(), diagnostics: z.array(Diagnostic) }),
    z.object({ kind: z.literal("Cycle"), chain: z.array(z.string()) }),
    z.object({ kind: z.literal("DepthExceeded"), limit: Count }),
    z.object({
      kind: z.enum(["EngineMismatch", "RevisionMismatch", "BackendMismatch", "FeatureUnavailable", "Backend"]),
    }),
  ])
  .meta({ id: "LinkError" });

export const Outcome = z
  .discriminatedUnion("kind", [
    ...stops,
    z.object({ kind: z.literal("Completed") }),
    z.object({ kind: z.literal("Exited"), code: z.int() }),
    z.object({ kind: z.literal("RuntimeError"), error: ScriptError }),
    z.object({ kind: z.literal("HostError"), error: HostError }),
    z.object({ kind: z.literal("LinkError"), error: LinkError }),
    z.object({ kind: z.enum(["AuditFailure", "RecordFailure", "ReplayMismatch"]), cause: z.string().optional() }),
  ])
  .meta({ id: "Outcome" });

export const Finished = z
  .object({
    outcome: Outcome,
    backend: z.enum(BACKENDS).describe("The backend that really ran, as the engine reports it."),
    usage: Usage.optional().describe("Required from Phase 3."),
    text: Rendered,
  })
  .meta({ id: "Finished" });

export const YieldReason = z.enum([
  "AdmissionQueued",
  "SliceFuelExhausted",
  "ExplicitYield",
  "HostCallPending",
  "AuditBackpressure",
  "SchedulerPreempted",
]);

export type Rendered = z.infer<typeof Rendered>;
export type HostError = z.infer<typeof HostError>;
export type Denial = z.infer<typeof Denial>;
export type Diagnostic = z.infer<typeof Diagnostic>;
export type ScriptError = z.infer<typeof ScriptError>;
export type Refusal = z.infer<typeof Refusal>;
export type LinkError = z.infer<typeof LinkError>;
export type Outcome = z.infer<typeof Outcome>;
export type Finished = z.infer<typeof Finished>;
export type YieldReason = z.infer<typeof YieldReason>;

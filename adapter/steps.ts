/** The calls that the kit makes on an adapter. Each is one step of the engine's own API, with no judgement in it. */
import * as z from "zod";
import { Budget, Usage } from "./budget.ts";
import { Count, Empty, Handle, Sha256, U64, U128, Value } from "./data.ts";
import { Grant, HostFunction, HostFunctionDescriptor } from "./grants.ts";
import { type Host, HostFailure } from "./host.ts";
import { BACKENDS, CAPABILITY_KINDS, LAST_PHASE } from "./names.ts";
import { Diagnostic, Finished, LinkError, Refusal, Rendered, YieldReason } from "./outcomes.ts";
import {
  CancelParams,
  ChangeBuilderParams,
  ExecutionRequest,
  RunParams,
  SetClockParams,
  SetProcessEnvParams,
} from "./requests.ts";

const Refused = z.object({ status: z.literal("refused"), error: Refusal });
const ok = { status: z.literal("ok") };
const OkOrRefused = z.discriminatedUnion("status", [z.object(ok), Refused]);
const Ended = Finished.extend({ status: z.literal("finished") });
const OneExecution = z.object({ execution: Handle });

export const Description = z.object({
  name: z.string(),
  languageRevision: z.string().describe("The revision string that goes into the engine's hashes."),
  backends: z.array(z.enum(BACKENDS)).min(1),
  phase: z.int().min(0).max(LAST_PHASE).describe("The last phase that the engine claims. Later cases are skipped."),
  steps: z.array(z.string()).optional().describe("The steps on offer. Default: each one that answers."),
  orders: z.array(z.string()).describe("The orders that the proxies carry out."),
  extraBuiltins: z.array(z.string()).optional().describe("Builtins beyond the 53 of revision 0.11."),
});

export const CatalogEntry = z.object({
  name: z.string(),
  origin: z.enum(["builtin", "host"]),
  minArity: Count,
  maxArity: Count.nullable().describe("Null: any number."),
  metadata: z.string().optional().describe("Whatever else the engine records for it. Only compared between views."),
});

export const STEPS = {
  describe: { phase: 1, params: Empty, result: Description.describe("Say what this engine is and claims.") },
  reset: {
    phase: 1,
    params: Empty.describe("Drop every object and undo setProcessEnv. Called before each case."),
    result: Empty,
  },
  buildEngine: {
    phase: 1,
    params: z
      .object({
        engine: Handle,
        backend: z.enum(BACKENDS).optional().describe("Absent: choose none, so that the engine's default shows."),
        allowExperimental: z.boolean().describe("Whether to give the opt-in that an experimental backend needs."),
        languageRevision: z.string().optional().describe("Absent: the engine's own."),
        hostFunctions: z.array(HostFunction).describe("Register these, in order."),
        clock: Handle.optional().describe("Phase 3: the monotonic clock, from setClock. Absent: the system's."),
        admission: z
          .object({ maxActive: Count, maxQueued: Count })
          .optional()
          .describe("Phase 4. Absent: the engine's defaults."),
        audit: z
          .object({ sink: Handle, maxEvents: U64.optional(), maxBytes: U64.optional() })
          .optional()
          .describe(
            "Phase 6: proxy the sink to this fake, under the default redaction policy. If the engine takes its digest " +
              "key from the host, give each engine a new random one. Absent: no sink, or one that drops everything.",
          ),
      })
      .describe("Build a registry and an engine. A ConfigError at any stage is `refused`."),
    result: OkOrRefused,
  },
  changeRegistry: {
    phase: 2,
    params: z
      .object({ engine: Handle, hostFunctions: z.array(HostFunction) })
      .describe("Register more on the builder that this engine's registry came from. If it is consumed, do nothing."),
    result: Empty,
  },
  catalog: {
    phase: 2,
    params: z.object({ engine: Handle }).describe("List the callables, each view read from its own source."),
    result: z.object({
      registry: z.array(CatalogEntry).describe("The single catalog: builtins and registered host functions."),
      backend: z.array(CatalogEntry).describe("What this engine's backend and its compiler resolve."),
      documented: z.array(CatalogEntry).describe("The builtins in the generated documentation."),
    }),
  },
  buildCapabilities: {
    phase: 2,
    params: z
      .object({ capabilities: Handle, grants: z.array(Grant) })
      .describe("Apply each grant to one builder, in order, and build. A ConfigError at any stage is `refused`."),
    result: OkOrRefused,
  },
  inspectCapabilities: {
    phase: 2,
    params: z.object({ capabilities: Handle.optional() }).describe("Read a set. Absent: CapabilitySet::empty()."),
    result: z.object({ id: Sha256, contains: z.array(z.enum(CAPABILITY_KINDS)), debug: z.string().optional() }),
  },
  cloneCapabilities: {
    phase: 2,
    params: z.object({ capabilities: Handle, clone: Handle }).describe("Clone a set under a new name."),
    result: Empty,
  },
  changeBuilder: {
    phase: 2,
    params: ChangeBuilderParams.describe(
      "Apply more grants to the builder that this set came from, ignoring errors. If it is consumed, do nothing.",
    ),
    result: Empty,
  },
  createContext: {
    phase: 1,
    params: z.object({ context: Handle, engine: Handle }).describe("Create an empty execution context."),
    result: Empty,
  },
  clearUserState: {
    phase: 1,
    params: z.object({ context: Handle }).describe("Call clear_user_state."),
    result: OkOrRefused,
  },
  compile: {
    phase: 1,
    params: z
      .object({ script: Handle, engine: Handle, sourceId: z.string(), source: z.string() })
      .describe("Compile root source."),
    result: z.discriminatedUnion("status", [
      z.object({ ...ok, sourceHash: Sha256 }),
      z.object({ status: z.literal("invalid"), diagnostics: z.array(Diagnostic), text: Rendered.optional() }),
      Refused,
    ]),
  },
  link: {
    phase: 1,
    params: z
      .object({
        linked: Handle,
        engine: Handle,
        script: Handle,
        operationId: U128,
        capabilities: Handle.optional(),
        budget: Budget.optional(),
        token: Handle.optional(),
      })
      .describe("Resolve every import."),
    result: z.discriminatedUnion("status", [
      z.object({
        ...ok,
        graphHash: Sha256,
        scriptHash: Sha256,
        modules: z.array(z.object({ id: z.string(), sourceHash: Sha256 })).describe("Without the root."),
      }),
      z.object({ status: z.literal("failed"), error: LinkError, text: Rendered }),
      Refused,
    ]),
  },
  run: {
    phase: 1,
    params: RunParams.describe("Run a linked script to its end. A StartError is `refused`."),
    result: z.discriminatedUnion("status", [Ended, Refused]),
  },
  createToken: { phase: 2, params: CancelParams.describe("Create a cancellation token."), result: Empty },
  cancel: {
    phase: 2,
    params: CancelParams.describe("Cancel a token."),
    result: z.object({ first: z.boolean().describe("What the engine's cancel returned.") }),
  },
  redact: {
    phase: 2,
    params: z
      .object({ descriptor: HostFunctionDescriptor, arguments: z.array(Value), result: Value })
      .describe("Serialise a call's values under the descriptor's audit policies (CAP 11.3)."),
    result: z.object({ arguments: z.array(z.string()).describe("One text for each argument."), result: z.string() }),
  },
  tryIds: {
    phase: 2,
    optional: true,
    params: z
      .object({ grants: z.array(Grant), hostFunctions: z.array(HostFunction) })
      .describe(
        "Optional. Build a set and a registry whose IDs may be zero, and drop them. If the engine refuses, or its " +
          "types cannot hold an ID, answer `refused`.",
      ),
    result: OkOrRefused,
  },
  tryAccountingRevision: {
    phase: 3,
    optional: true,
    params: z
      .object({ revision: Count })
      .describe(
        "Optional. On a new engine, run an empty script under a default budget with this heap_accounting_revision. " +
          "A refusal at any stage is `refused`.",
      ),
    result: OkOrRefused,
  },
  setProcessEnv: {
    phase: 2,
    params: SetProcessEnvParams.describe("Set, or with null remove, a variable of the engine's own process."),
    result: Empty,
  },
  setClock: {
    phase: 3,
    params: SetClockParams.describe("Set a manual monotonic clock, creating it on first use."),
    result: Empty,
  },
  start: {
    phase: 4,
    params: z
      .object({
        execution: Handle,
        engine: Handle,
        context: Handle,
        program: z.union([z.object({ linked: Handle }), z.object({ script: Handle })]),
        request: ExecutionRequest,
      })
      .describe("Call start on a linked script, or create_execution on an unlinked one. Wakes go to waker.wake."),
    result: OkOrRefused,
  },
  poll: {
    phase: 4,
    params: OneExecution.extend({ maxFuel: U64.optional() }).describe("Run one slice. A HandleError is `refused`."),
    result: z.discriminatedUnion("status", [
      z.object({ status: z.literal("yielded"), reason: YieldReason, usage: Usage }),
      z.object({ status: z.literal("paused"), usage: Usage }),
      Ended,
      Refused,
    ]),
  },
  pause: { phase: 4, params: OneExecution.describe("Pause an execution."), result: OkOrRefused },
  resume: { phase: 4, params: OneExecution.describe("Resume a paused execution."), result: OkOrRefused },
  dropExecution: { phase: 4, params: OneExecution.describe("Drop the execution's handle."), result: Empty },
  completeTicket: {
    phase: 4,
    params: z
      .object({
        ticket: Handle,
        result: z.discriminatedUnion("status", [
          z.object({ ...ok, value: z.unknown().describe("The `ok` value of the host method that pended.") }),
          ...HostFailure.options,
        ]),
      })
      .describe("Store a result in a ticket, without waking. A ticket keeps its first result."),
    result: Empty,
  },
  wakeTicket: {
    phase: 4,
    params: z.object({ ticket: Handle }).describe("Call the waker that the engine registered on a ticket, if any."),
    result: Empty,
  },
} as const;

export type StepName = keyof typeof STEPS;
export type StepParams<S extends StepName> = z.infer<(typeof STEPS)[S]["params"]>;
export type StepResult<S extends StepName> = z.infer<(typeof STEPS)[S]["result"]>;
export type Description = z.infer<typeof Description>;
export type CatalogEntry = z.infer<typeof CatalogEntry>;

export type Step<S extends StepName> = (params: StepParams<S>, host: Host) => StepResult<S> | Promise<StepResult<S>>;

/**
 * What an engine's author writes. Any step but `describe` may be missing. `host` is the same object in every call,
 * so a proxy may keep it.
 */
export type EmbeddingAdapter = { [S in StepName]?: Step<S> } & { describe: Step<"describe"> };

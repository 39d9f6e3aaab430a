/** The calls that an engine makes back into the kit: one synchronous method for each trait method in CAP. */
import * as z from "zod";
import { AuditEnvelope } from "./audit.ts";
import { ControlStop } from "./budget.ts";
import { Bytes, Count, Empty, Handle, I64, U64, U128, Value } from "./data.ts";
import { CLASSIFICATIONS, ENTRY_KINDS, REMOVE_KINDS } from "./names.ts";
import { Order, OrderReport } from "./orders.ts";
import { HostError } from "./outcomes.ts";

const CallContext = z
  .object({ executionId: U128, deadline: U64.optional(), cancelled: z.boolean().optional() })
  .meta({ id: "CallContext", description: "What the engine's call context shows, if it passes one." });

const call = { target: Handle, context: CallContext.optional() };
const Path = z.array(z.string()).describe("The components of the RelativePath, exactly as the engine gave them.");
const Limit = U64.nullable().describe("The engine's limit for this read, or null for none.");

export const OpenFileRequest = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("ReadExisting") }),
  z.object({ kind: z.enum(["WriteExisting", "CreateNew", "Upsert"]), mode: z.enum(["Truncate", "Append"]) }),
]);
export const PublicMetadata = z.object({ kind: z.enum(ENTRY_KINDS), sizeBytes: U64, readonly: z.boolean() });
export const DirectoryEntry = z.object({ name: z.string(), kind: z.enum(ENTRY_KINDS) });

/** For each host method, what the proxy sends and the `value` of an `ok` reply. */
export const HOST_METHODS = {
  "clock.now": { params: z.object(call), value: z.object({ unixSeconds: I64, nanos: Count }) },
  "stdin.readLine": {
    params: z.object({ ...call, maxBytes: Limit }),
    value: z.object({ line: z.string().nullable().describe("Without its terminator; null at the end of input.") }),
  },
  "stdout.write": { params: z.object({ ...call, bytes: Bytes }), value: Empty },
  "stdout.flush": { params: z.object(call), value: Empty },
  "dir.openFile": {
    params: z.object({ ...call, path: Path, request: OpenFileRequest }),
    value: z.object({ file: Handle }),
  },
  "dir.createDir": { params: z.object({ ...call, path: Path }), value: Empty },
  "dir.metadata": { params: z.object({ ...call, path: Path, followFinal: z.boolean() }), value: PublicMetadata },
  "dir.list": {
    params: z.object({ ...call, path: Path, maxEntries: Limit }),
    value: z.object({ entries: z.array(DirectoryEntry) }),
  },
  "dir.remove": {
    params: z.object({ ...call, path: Path, kind: z.enum(REMOVE_KINDS) }),
    value: Empty,
  },
  "dir.rename": {
    params: z.object({ ...call, from: Path, toDirectory: Handle, to: Path, replace: z.boolean() }),
    value: Empty,
  },
  "file.readToEnd": { params: z.object({ ...call, maxBytes: Limit }), value: z.object({ bytes: Bytes }) },
  "file.write": { params: z.object({ ...call, bytes: Bytes }), value: Empty },
  "file.metadata": { params: z.object(call), value: PublicMetadata },
  "resolver.resolve": {
    params: z.object({ ...call, importer: z.string().nullable(), specifier: z.string(), languageRevision: z.string() }),
    value: z.object({ id: z.string(), source: Handle, classification: z.enum(CLASSIFICATIONS) }),
  },
  "source.readChunk": {
    params: z.object({ ...call, maxBytes: U64 }),
    value: z.object({ bytes: Bytes.nullable().describe("Null at the end of the source.") }),
  },
  "function.call": { params: z.object({ ...call, arguments: z.array(Value) }), value: Value },
  "audit.submit": {
    params: z.object({ target: Handle, events: z.array(AuditEnvelope) }),
    value: z.object({ executionId: U128, throughSequence: Count }),
  },
  "waker.wake": { params: z.object({ target: Handle.describe("The execution that was woken.") }), value: Empty },
  "ticket.cancel": { params: z.object({ target: Handle.describe("The ticket that was cancelled.") }), value: Empty },
  "order.report": { params: OrderReport.extend({ target: Handle }), value: Empty },
} as const;

export const HostFailure = z
  .discriminatedUnion("status", [
    z.object({ status: z.literal("notFound") }).describe("Signal absence as the engine's own adapters do."),
    z.object({
      status: z.literal("hostError"),
      error: HostError,
      cause: z.string().optional().describe("Host-side detail. Attach it as the private cause, if errors have one."),
    }),
    z.object({ status: z.literal("control"), stop: ControlStop }),
    z.object({ status: z.literal("secureResolutionUnsupported") }),
  ])
  .meta({ id: "HostFailure" });

const orders = z.array(Order).optional();
const Pending = z.object({ status: z.literal("pending"), ticket: Handle });

/** The schema of a whole reply to a host method whose `ok` value is `value`. */
export function hostReplySchema(value: z.ZodType): z.ZodType {
  return z.discriminatedUnion("status", [
    z.object({ status: z.literal("ok"), value, orders }),
    Pending.extend({ orders }),
    ...HostFailure.options.map((failure) => failure.extend({ orders })),
  ]);
}

export type HostMethod = keyof typeof HOST_METHODS;
export type HostParams<M extends HostMethod> = z.infer<(typeof HOST_METHODS)[M]["params"]>;
export type HostValue<M extends HostMethod> = z.infer<(typeof HOST_METHODS)[M]["value"]>;
export type HostFailure = z.infer<typeof HostFailure>;
export type OpenFileRequest = z.infer<typeof OpenFileRequest>;
export type PublicMetadata = z.infer<typeof PublicMetadata>;
export type DirectoryEntry = z.infer<typeof DirectoryEntry>;

export type HostResult<T> = { status: "ok"; value: T } | HostFailure;
/** Only a cooperative adapter or an audit sink is ever answered `pending`. */
export type HostReply<T> = (HostResult<T> | z.infer<typeof Pending>) & { orders?: Order[] };

/** The kit's fakes, as the adapter sees them. */
export interface Host {
  call<M extends HostMethod>(method: M, params: HostParams<M>): HostReply<HostValue<M>>;
}

/** Judges a run's accounts: its usage counters, the fields of its budget failure, and how much it asked to read. */
import type { BudgetFailure, Usage } from "../../adapter/budget.ts";
import { RESOURCES, type Resource } from "../../adapter/names.ts";
import type { Call } from "../../fakes/host.ts";
import { showCall } from "../../fakes/trace.ts";
import type { Finding } from "../case.ts";
import type { Seen } from "./judge.ts";
import type { Expectation, Limits, Range } from "./schema.ts";

export interface Ledger {
  /** Those that the run set. */
  limits: Limits;
  /** False if it stopped before it ran, and so has no usage. */
  ran: boolean;
  /** It had the engine's own handle, whose replies the kit does not see. */
  onDisk: boolean;
  usage?: Usage;
  failure?: BudgetFailure;
}

const PER_ITEM: Resource[] = ["SingleStringBytes", "SingleSourceBytes", "CollectionElements"];
export const CUMULATIVE: Resource[] = RESOURCES.filter((name) => name !== "HeapBytes" && !PER_ITEM.includes(name));

/** The most that an engine may ask of a module's source at once. */
export const LARGEST_CHUNK = 65_536n;

/** What a limit on `resource` is compared with. */
export function consumed(usage: Usage, resource: Resource): bigint {
  if (resource === "HeapBytes") return BigInt(usage.peakHeapBytes);
  return BigInt((PER_ITEM.includes(resource) ? usage.peaks : usage.committed)[resource] ?? 0);
}

function unitOf(resource: Resource): BudgetFailure["unit"] {
  if (resource === "Fuel") return "Fuel";
  if (resource === "CollectionElements") return "Elements";
  return resource.endsWith("Bytes") ? "Bytes" : "Count";
}

export function* rangeFindings(check: string, amount: bigint | string, range?: Range): Iterable<Finding> {
  if (range === undefined) return;
  const { least, most } = typeof range === "object" ? range : { least: range, most: range };
  const value = BigInt(amount);
  if (value >= BigInt(least ?? 0) && (most === undefined || value <= BigInt(most))) return;
  const bounds = [least !== undefined && `at least ${least}`, most !== undefined && `at most ${most}`];
  yield { check, expected: least === most ? String(least) : bounds.filter(Boolean).join(" and "), actual: `${value}` };
}

function* usageFindings(usage: Usage, limits: Limits, expected: Expectation["usage"]): Iterable<Finding> {
  for (const resource of RESOURCES) {
    const amount = consumed(usage, resource);
    yield* rangeFindings(`usage of ${resource}`, amount, expected?.[resource] ?? { most: limits[resource] });
    const reserved = resource === "HeapBytes" ? usage.reservedHeapBytes : usage.reserved[resource];
    yield* rangeFindings(`${resource} still reserved at the end`, reserved ?? 0n, 0);
  }
  yield* rangeFindings("live heap against its peak", usage.liveHeapBytes, { most: usage.peakHeapBytes });
  const both = consumed(usage, "HostRequestBytes") + consumed(usage, "HostResponseBytes");
  yield* rangeFindings("HostCallBytes against request plus response", consumed(usage, "HostCallBytes"), `${both}`);
}

function* failureFindings({ limits, usage }: Ledger, failure: BudgetFailure, ownLimit: boolean): Iterable<Finding> {
  const { resource, limit, unit } = failure;
  if (unit !== unitOf(resource)) yield { check: "failure.unit", expected: unitOf(resource), actual: unit };
  const held = BigInt(failure.used) + BigInt(failure.reserved);
  const total = held + BigInt(failure.requested);
  yield* rangeFindings("failure: used + reserved + requested", total, { least: `${BigInt(limit) + 1n}` });
  if (PER_ITEM.includes(resource)) yield* rangeFindings("failure: used + reserved of a per-item limit", held, 0);
  if (!ownLimit) return;
  yield* rangeFindings("failure.limit", limit, limits[resource]);
  if (!usage || !CUMULATIVE.includes(resource)) return;
  const spent = { least: failure.used, most: `${held}` };
  yield* rangeFindings(`usage of ${resource} against the failure`, consumed(usage, resource), spent);
}

export function* ledgerFindings(
  { ledger, calls = [] }: Pick<Seen, "ledger" | "calls">,
  { usage, failure }: Expectation,
): Iterable<Finding> {
  if (!ledger) return;
  if (usage && ledger.usage) yield* usageFindings(ledger.usage, ledger.limits, usage);
  else if (usage && ledger.ran) yield { check: "usage", expected: "usage with the outcome", actual: "none" };
  if (!failure || !ledger.failure) return;
  // A stop that an adapter raised may be passed on as it is, with the limit of that one read.
  const relayed = ledger.onDisk || calls.some(({ reply }) => reply.status === "control");
  yield* failureFindings(ledger, ledger.failure, !relayed && failure.limit === undefined);
  for (const field of ["limit", "used", "requested"] as const) {
    yield* rangeFindings(`failure.${field}`, ledger.failure[field], failure[field]);
  }
  const { phase } = ledger.failure;
  if (failure.phase && !failure.phase.includes(phase)) {
    yield { check: "failure.phase", expected: failure.phase.join(" or "), actual: phase };
  }
}

function bytesReceived({ reply }: Call): bigint {
  if (reply.status !== "ok") return 0n;
  if ("line" in reply.value) return BigInt(Buffer.byteLength(reply.value.line ?? ""));
  return "bytes" in reply.value ? BigInt((reply.value.bytes ?? "").length / 2) : 0n;
}

/** The largest limit that a read may carry when `left` bytes remain. */
function allowance(call: Call, left: bigint): bigint {
  if (left < 0n) return -1n;
  // A chunk is refused after it arrives and before it is kept, so any legal size may be asked for.
  if (call.method === "source.readChunk") return LARGEST_CHUNK;
  // A read limit cannot be zero.
  return left > 0n ? left : 1n;
}

export function* readFindings({ calls = [] }: Seen, readsWithin: number): Iterable<Finding> {
  let left = BigInt(readsWithin);
  for (const call of calls) {
    if (!("maxBytes" in call.params)) continue;
    const most = allowance(call, left);
    if (call.params.maxBytes === null || BigInt(call.params.maxBytes) > most) {
      const expected = most < 0n ? `no read once past ${readsWithin} bytes` : `a limit of at most ${most} bytes`;
      const actual = `${showCall(call)}${call.params.maxBytes === null ? ", asked with no limit" : ""}`;
      yield { check: "read limit", expected, actual, signature: call.method };
      return;
    }
    left -= bytesReceived(call);
  }
}

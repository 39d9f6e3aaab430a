import type { U64 } from "../adapter/data.ts";
import type { HostFailure } from "../adapter/host.ts";
import type { Resource } from "../adapter/names.ts";

export const CANCELLED: HostFailure = { status: "control", stop: { kind: "Cancelled" } };
export const DEADLINE_EXCEEDED: HostFailure = { status: "control", stop: { kind: "DeadlineExceeded", deadline: "1" } };

/** What an adapter answers when one more byte would pass the engine's limit for a read. */
export function overLimit(resource: Resource, limit: U64): HostFailure {
  const requested = String(BigInt(limit) + 1n);
  const failure = { resource, limit, used: "0", reserved: "0", requested, unit: "Bytes", phase: "HostCall" } as const;
  return { status: "control", stop: { kind: "BudgetExceeded", failure } };
}

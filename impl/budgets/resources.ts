/** The 19 resources, their defaults and their units (EC 3). */
import type { Resource } from "../../adapter/names.ts";

export type Amounts = Partial<Record<Resource, bigint>>;
export type Limits = Record<Resource, bigint>;
export type Unit = "Fuel" | "Bytes" | "Count" | "Elements";
export type Phase = "Compile" | "Link" | "Run" | "HostCall" | "Commit";

export type ChargeReason =
  | "Statement"
  | "Expression"
  | "Operation"
  | "Function"
  | "Loop"
  | "HostCall"
  | "BulkElements"
  | "BulkBytes"
  | "Allocation"
  | "Source"
  | "Input"
  | "Output";

export interface MonotonicClock {
  /** Nanoseconds from an arbitrary start. */
  now(): bigint;
  /** Lets a moment pass while a blocking run waits for a ticket. */
  idle?(): void;
}

export interface Budget {
  /** A resource that is left out keeps its default. */
  limits?: Amounts | undefined;
  /** On the engine's own clock. Default: 30 seconds from the start. */
  deadline?: { clock: MonotonicClock; at: bigint } | undefined;
  /** Only 1, the default, is supported. */
  heapAccountingRevision?: number | undefined;
}

export interface Usage {
  committed: Amounts;
  reserved: Amounts;
  liveHeapBytes: bigint;
  reservedHeapBytes: bigint;
  peakHeapBytes: bigint;
  peaks: Amounts;
}

export const U64_MAX = 2n ** 64n - 1n;
export const DEFAULT_TIMEOUT_NANOS = 30_000_000_000n;

const MIB = 1024n * 1024n;

export const DEFAULT_LIMITS: Limits = {
  Fuel: 1_000_000n,
  HeapBytes: 64n * MIB,
  SingleStringBytes: 8n * MIB,
  StringAllocations: 1_000_000n,
  StringBytes: 64n * MIB,
  SingleSourceBytes: 2n * MIB,
  SourceCount: 1025n,
  SourceBytes: 16n * MIB,
  ImportCount: 1024n,
  ImportBytes: 16n * MIB,
  CollectionElements: 1_000_000n,
  InputCalls: 10_000n,
  InputBytes: 8n * MIB,
  OutputCalls: 10_000n,
  OutputBytes: 8n * MIB,
  HostCalls: 10_000n,
  HostRequestBytes: 8n * MIB,
  HostResponseBytes: 16n * MIB,
  HostCallBytes: 24n * MIB,
};

/** These limit each item by itself and never add up. */
export function isPerItem(resource: Resource): boolean {
  return resource === "SingleStringBytes" || resource === "SingleSourceBytes" || resource === "CollectionElements";
}

export function unitOf(resource: Resource): Unit {
  if (resource === "Fuel") return "Fuel";
  if (resource === "CollectionElements") return "Elements";
  return resource.endsWith("Bytes") ? "Bytes" : "Count";
}

export function smallest(...amounts: bigint[]): bigint {
  // biome-ignore lint/complexity/useMathMinMax: Math.min does not take bigints
  return amounts.reduce((least, amount) => (amount < least ? amount : least));
}

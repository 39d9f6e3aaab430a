/**
 * What a host implements to give a script authority (CAP 4-11).
 *
 * An adapter fails by throwing an AdapterError; anything else that it throws is a panic. Each trait is synchronous
 * by default. Its cooperative form, such as `Clock<Ticket>`, sets `cooperative` and may answer with a Ticket.
 */
import type { AuditValuePolicy, Classification, EntryKind, SymlinkPolicy } from "../../adapter/names.ts";
import type { CancellationToken } from "../budgets/cancellation.ts";
import type { Amounts } from "../budgets/resources.ts";

export { AdapterError, type AdapterFailure } from "./adapter-error.ts";

/** The answer of a method that has no result. */
// biome-ignore lint/suspicious/noConfusingVoidType: with no Pending it must be plain void
export type Done<Pending> = void | Pending;

/** Budget set aside for an adapter. It must be settled before the call returns. */
export interface BudgetReservation {
  /** Spends `used`, by default all that was reserved, and gives back the rest. */
  commit(used?: Amounts): void;
  refund(): void;
}

/** A stop is thrown as an AdapterError, which the adapter lets pass. */
export interface CapabilityCallContext {
  readonly executionId: bigint;
  /** Nanoseconds on the engine's monotonic clock. */
  readonly deadline: bigint;
  readonly cancellation: CancellationToken;
  checkControl(): void;
  reserve(request: Amounts): BudgetReservation;
}

export interface HostCallContext extends CapabilityCallContext {
  /** Bills work done outside the engine as fuel. */
  chargeExternal(units: bigint): void;
}

export interface Adapter {
  /** A non-zero u128 that the host changes whenever the adapter's policy does. */
  readonly policyId: bigint;
  readonly cooperative?: boolean | undefined;
}

export interface Clock<Pending = never> extends Adapter {
  /** Nanoseconds since the Unix epoch. */
  nowUtc(context: CapabilityCallContext): bigint | Pending;
}

export interface Input<Pending = never> extends Adapter {
  /** A line without its terminator, or null at the end. Throws `AdapterError.overLimit` before passing `maxBytes`. */
  readLine(context: CapabilityCallContext, maxBytes: number): string | null | Pending;
}

export interface Output<Pending = never> extends Adapter {
  writeAll(context: CapabilityCallContext, bytes: Uint8Array): Done<Pending>;
  flush(context: CapabilityCallContext): Done<Pending>;
}

/** Validated components below a root. Only a host's path translator can name the root itself, as no components. */
export type RelativePath = readonly string[];
export type WriteMode = "Truncate" | "Append";
export type OpenFileRequest =
  { kind: "ReadExisting" } | { kind: "WriteExisting" | "CreateNew" | "Upsert"; mode: WriteMode };
export type RemoveKind = "FileOrSymlink" | "EmptyDirectory" | "Tree";

export interface PublicMetadata {
  kind: EntryKind;
  sizeBytes: bigint;
  readonly: boolean;
}

export interface DirectoryEntry {
  name: string;
  kind: EntryKind;
}

export interface DirectoryHandle<Pending = never> extends Adapter {
  readonly symlinkPolicy: SymlinkPolicy;
  openFile(context: CapabilityCallContext, path: RelativePath, request: OpenFileRequest): FileHandle<Pending> | Pending;
  createDir(context: CapabilityCallContext, path: RelativePath): Done<Pending>;
  metadata(context: CapabilityCallContext, path: RelativePath, followFinal: boolean): PublicMetadata | Pending;
  /** Throws `AdapterError.overLimit` before passing `maxEntries`. */
  list(context: CapabilityCallContext, path: RelativePath, maxEntries: number): DirectoryEntry[] | Pending;
  remove(context: CapabilityCallContext, path: RelativePath, kind: RemoveKind): Done<Pending>;
  rename(
    context: CapabilityCallContext,
    from: RelativePath,
    toDirectory: DirectoryHandle<unknown>,
    to: RelativePath,
    replace: boolean,
  ): Done<Pending>;
}

export interface FileHandle<Pending = never> {
  /** Throws `AdapterError.overLimit` before passing `maxBytes`. */
  readToEnd(context: CapabilityCallContext, maxBytes: number): Uint8Array | Pending;
  writeAll(context: CapabilityCallContext, bytes: Uint8Array): Done<Pending>;
  metadata(context: CapabilityCallContext): PublicMetadata | Pending;
  /** Called once when the engine is done with the file, however the operation ended. */
  close?(): void;
}

export interface ResolveRequest {
  /** The importing module's ID, or null for the root script. */
  importer: string | null;
  specifier: string;
  languageRevision: string;
}

export interface ModuleSource<Pending = never> {
  /** Between 1 and `maxBytes` bytes, or null at the end. */
  readChunk(context: CapabilityCallContext, maxBytes: number): Uint8Array | null | Pending;
  /** Called once when the engine is done with the source, even if it was never read. */
  close?(): void;
}

export interface ResolvedModule<Pending = never> {
  id: string;
  source: ModuleSource<Pending>;
  classification: Classification;
}

export interface ModuleResolver<Pending = never> extends Adapter {
  /** Policy alone, with no I/O. False ends the link as Denied, and `resolve` is not called. Default: true. */
  covers?(specifier: string): boolean;
  resolve(context: CapabilityCallContext, request: ResolveRequest): ResolvedModule<Pending> | Pending;
}

/** A copy of a script value. An Int is a bigint and a Float a number. A function is opaque and cannot be returned. */
export type HostValue =
  | null
  | boolean
  | bigint
  | number
  | string
  | HostValue[]
  | Map<string, HostValue>
  | { type: "fn" }
  | { type: "error"; code: string; message: string };

export type Arity = { kind: "Exact"; count: number } | { kind: "Range"; min: number; max: number };

export interface HostCost {
  baseFuel: bigint;
  perArgumentFuel: bigint;
  perValueUnitFuel: bigint;
  maxResultBytes: bigint | null;
}

export interface HostFunctionDescriptor {
  id: bigint;
  name: string;
  arity: Arity;
  cost: HostCost;
  /** Empty: every argument is omitted. */
  argumentAudit: readonly AuditValuePolicy[];
  resultAudit: AuditValuePolicy;
  mayBlock: boolean;
}

export interface HostFunction<Pending = never> {
  readonly descriptor: HostFunctionDescriptor;
  readonly cooperative?: boolean | undefined;
  call(context: HostCallContext, args: readonly HostValue[]): HostValue | Pending;
}

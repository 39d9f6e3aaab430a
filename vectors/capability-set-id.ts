/** The CapabilitySetId encoding of CAP 3.1 and 8.6. */
import type { Bytes, Sha256, U128 } from "../adapter/data.ts";
import type { EnvironmentEntry } from "../adapter/grants.ts";
import {
  ALL_FS_OPERATIONS,
  CAPABILITY_KINDS,
  type CapabilityKind,
  CLASSIFICATIONS,
  type FsOperation,
  SYMLINK_POLICIES,
  type SymlinkPolicy,
} from "../adapter/names.ts";
import { counted, digest, inByteOrder, str, u8, utf8 } from "./encoding.ts";

export interface RootPolicy {
  mount: string;
  policyId: U128;
  symlinkPolicy: SymlinkPolicy;
  operations: FsOperation[];
}

/** A capability set, reduced to what its ID depends on. The order of keys and lists is the order of granting. */
export interface SetPolicy {
  environment?: EnvironmentEntry[];
  clock?: U128;
  stdin?: U128;
  stdout?: U128;
  filesystem?: RootPolicy[];
  processExit?: U128;
  moduleResolver?: U128;
  hostFunctions?: U128[];
}

function environmentBytes(entries: EnvironmentEntry[]): Bytes {
  const sorted = inByteOrder(entries, ({ key }) => key);
  return counted(sorted.map(({ key, classification }) => str(key) + u8(CLASSIFICATIONS.indexOf(classification))));
}

function rootBytes({ mount, policyId, symlinkPolicy, operations }: RootPolicy): Bytes {
  const tags = ALL_FS_OPERATIONS.flatMap((operation, index) => (operations.includes(operation) ? [u8(index + 1)] : []));
  return str(mount) + policyId + u8(SYMLINK_POLICIES.indexOf(symlinkPolicy)) + counted(tags);
}

export function capabilitySetBytes(set: SetPolicy): Bytes {
  const bodies: Record<CapabilityKind, Bytes | undefined> = {
    Environment: set.environment && environmentBytes(set.environment),
    Clock: set.clock,
    Stdin: set.stdin,
    Stdout: set.stdout,
    Filesystem: set.filesystem && counted(inByteOrder(set.filesystem, ({ mount }) => mount).map(rootBytes)),
    ProcessExit: set.processExit,
    ModuleResolver: set.moduleResolver,
    HostFunction: set.hostFunctions?.length ? counted(set.hostFunctions.toSorted()) : undefined,
  };
  const groups = CAPABILITY_KINDS.flatMap((kind, index) => (bodies[kind] ? [u8(index + 1) + bodies[kind]] : []));
  return utf8("TSUMUGI-CAPSET-V1\0") + counted(groups);
}

export function capabilitySetId(set: SetPolicy): Sha256 {
  return digest(capabilitySetBytes(set));
}

/** The closed sets of names in the specifications, each in the order of its tags. Loads nothing else. */

/** The revisions of Tsumugi's specifications, oldest first. Each is named by the date of its capability model. */
export const SPECS = ["2026-08-31", "2026-11-21"] as const;
export const DEFAULT_SPEC = "2026-08-31" satisfies Spec;
export const LATER_SPEC = "2026-11-21" satisfies Spec;

export const LAST_PHASE = 7;

export const BACKENDS = ["tree", "vm"] as const;
export const CAPABILITY_KINDS = [
  "Environment",
  "Clock",
  "Stdin",
  "Stdout",
  "Filesystem",
  "ProcessExit",
  "ModuleResolver",
  "HostFunction",
] as const;
export const CLASSIFICATIONS = ["Public", "Sensitive", "Secret"] as const;
export const SYMLINK_POLICIES = ["DenyAll", "FollowWithinRoot", "OperateOnFinalEntry"] as const;
export const FS_OPERATIONS = ["Read", "Write", "Create", "Delete", "Metadata", "List", "Import"] as const;
/** With the one that revision 2026-11-21 adds. */
export const ALL_FS_OPERATIONS = [...FS_OPERATIONS, "RecursiveDelete"] as const;
/** Only an engine of revision 2026-11-21 asks for `Tree`. */
export const REMOVE_KINDS = ["FileOrSymlink", "EmptyDirectory", "Tree"] as const;
export const ENTRY_KINDS = ["File", "Directory", "Symlink", "Other"] as const;
export const AUDIT_VALUE_POLICIES = ["Omit", "TypeOnly", "LengthOnly"] as const;
export const DENIAL_CODES = [
  "CapabilityNotGranted",
  "OperationNotGranted",
  "ResourceNotGranted",
  "HostFunctionNotGranted",
] as const;

/** When one reservation breaks several limits, the first in this order is reported. */
export const RESOURCES = [
  "Fuel",
  "HeapBytes",
  "SingleStringBytes",
  "StringAllocations",
  "StringBytes",
  "SingleSourceBytes",
  "SourceCount",
  "SourceBytes",
  "ImportCount",
  "ImportBytes",
  "CollectionElements",
  "InputCalls",
  "InputBytes",
  "OutputCalls",
  "OutputBytes",
  "HostCalls",
  "HostRequestBytes",
  "HostResponseBytes",
  "HostCallBytes",
] as const;

export type Spec = (typeof SPECS)[number];
export type Backend = (typeof BACKENDS)[number];
export type CapabilityKind = (typeof CAPABILITY_KINDS)[number];
export type Classification = (typeof CLASSIFICATIONS)[number];
export type SymlinkPolicy = (typeof SYMLINK_POLICIES)[number];
export type FsOperation = (typeof ALL_FS_OPERATIONS)[number];
export type EntryKind = (typeof ENTRY_KINDS)[number];
export type AuditValuePolicy = (typeof AUDIT_VALUE_POLICIES)[number];
export type DenialCode = (typeof DENIAL_CODES)[number];
export type Resource = (typeof RESOURCES)[number];

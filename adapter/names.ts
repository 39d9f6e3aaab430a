/** The closed sets of names in the specifications, each in the order of its tags. Loads nothing else. */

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

export type Backend = (typeof BACKENDS)[number];
export type CapabilityKind = (typeof CAPABILITY_KINDS)[number];
export type Classification = (typeof CLASSIFICATIONS)[number];
export type SymlinkPolicy = (typeof SYMLINK_POLICIES)[number];
export type FsOperation = (typeof FS_OPERATIONS)[number];
export type EntryKind = (typeof ENTRY_KINDS)[number];
export type AuditValuePolicy = (typeof AUDIT_VALUE_POLICIES)[number];
export type DenialCode = (typeof DENIAL_CODES)[number];
export type Resource = (typeof RESOURCES)[number];

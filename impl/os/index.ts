/** The OS-backed filesystem adapter. */
import { opendirSync, readlinkSync } from "node:fs";
import type { SymlinkPolicy } from "../../adapter/names.ts";
import { pathOf, pinFolder, supportsDescriptorPaths } from "./descriptors.ts";
import { OsDirectory } from "./directory.ts";

export { supportsDescriptorPaths } from "./descriptors.ts";
export type { OsDirectory } from "./directory.ts";

/**
 * Opens the folder at `path`, or throws Node's error if that is none. Where the platform cannot resolve paths
 * securely, every operation of the handle answers SecureResolutionUnsupported.
 */
export function openOsDirectory(path: string, policyId: bigint, symlinkPolicy: SymlinkPolicy): OsDirectory {
  if (!supportsDescriptorPaths()) {
    opendirSync(path).closeSync();
    return new OsDirectory(undefined, policyId, symlinkPolicy);
  }
  const descriptor = pinFolder(path);
  const root = { descriptor, realPath: readlinkSync(pathOf(descriptor)), policy: symlinkPolicy };
  return new OsDirectory(root, policyId, symlinkPolicy);
}

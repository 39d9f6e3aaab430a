/** The CapabilitySetId encoding (CAP 3.1, 8.6). */
import { ALL_FS_OPERATIONS, CAPABILITY_KINDS, CLASSIFICATIONS, SYMLINK_POLICIES } from "../../adapter/names.ts";
import { Digest } from "../digest.ts";
import { compareText } from "../values/text.ts";
import { EnvironmentSnapshot } from "./environment.ts";
import { FilesystemCapability } from "./filesystem.ts";
import type { Grants } from "./set.ts";

export function capabilitySetId(grants: Readonly<Grants>): string {
  const kinds = CAPABILITY_KINDS.filter((kind) => grants[kind] !== undefined);
  const digest = new Digest("TSUMUGI-CAPSET-V1").count(kinds.length);
  for (const kind of kinds) {
    const grant = grants[kind] as NonNullable<Grants[typeof kind]>;
    digest.tag(CAPABILITY_KINDS.indexOf(kind) + 1);
    if (grant instanceof EnvironmentSnapshot) addEnvironment(digest, grant);
    else if (grant instanceof FilesystemCapability) addFilesystem(digest, grant);
    else if ("policyId" in grant) digest.id(grant.policyId);
    else addHostFunctions(digest, grant);
  }
  return digest.hex();
}

/** The values are left out: this names a policy, not an input. */
function addEnvironment(digest: Digest, snapshot: EnvironmentSnapshot): void {
  const entries = snapshot.entries().sort((one, other) => compareText(one.key, other.key));
  digest.count(entries.length);
  for (const { key, classification } of entries) digest.text(key).tag(CLASSIFICATIONS.indexOf(classification));
}

function addFilesystem(digest: Digest, filesystem: FilesystemCapability): void {
  const roots = filesystem.roots().sort((one, other) => compareText(one.mount, other.mount));
  digest.count(roots.length);
  for (const { mount, policyId, symlinkPolicy, operations } of roots) {
    digest.text(mount).id(policyId).tag(SYMLINK_POLICIES.indexOf(symlinkPolicy)).count(operations.length);
    for (const operation of operations) digest.tag(ALL_FS_OPERATIONS.indexOf(operation) + 1);
  }
}

function addHostFunctions(digest: Digest, ids: readonly bigint[]): void {
  digest.count(ids.length);
  for (const id of ids.toSorted((one, other) => (one < other ? -1 : 1))) digest.id(id);
}

/** CAP-AT-28: the ID of a capability set. */

import type { Grant, Mount } from "../../../adapter/grants.ts";
import { CLASSIFICATIONS, FS_OPERATIONS, SYMLINK_POLICIES } from "../../../adapter/names.ts";
import { u128 } from "../../../fakes/function.ts";
import type { CaseContext, Verdict } from "../../../harness/case.ts";
import { confusableNames, ladder, times } from "../../../harness/catalog/sizes.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { building } from "../../../harness/drivers/embedding/configuration.ts";
import { play } from "../../../harness/drivers/embedding/play.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { caseOf } from "../../../harness/header.ts";
import { cases, type Entry, type Fc, search } from "../../../harness/rows/index.ts";
import type { RootPolicy, SetPolicy } from "../../../vectors/capability-set-id.ts";
import { CAPABILITY_SET_VECTORS, capabilitySetBytes, capabilitySetId, LATER_VECTORS } from "../../../vectors/index.ts";

/** Roots with one policy ID are aliases, so they share a handle. */
function mountOf(root: RootPolicy, osPath?: string): Mount {
  const { policyId, symlinkPolicy } = root;
  return { ...root, directory: { handle: `root-${policyId}`, policyId, symlinkPolicy, osPath } };
}

const PROXIED = { clock: "Clock", stdin: "Stdin", stdout: "Stdout", moduleResolver: "ModuleResolver" } as const;

function grantsOf(set: SetPolicy): Grant[] {
  return (Object.keys(set) as (keyof SetPolicy)[]).flatMap((key): Grant[] => {
    switch (key) {
      case "environment":
        return [{ kind: "Environment", entries: set[key] ?? [] }];
      case "filesystem":
        return [{ kind: "Filesystem", mounts: (set[key] ?? []).map((root) => mountOf(root)) }];
      case "processExit":
        return [{ kind: "ProcessExit", policyId: set[key] ?? "" }];
      case "hostFunctions":
        return (set[key] ?? []).map((id) => ({ kind: "HostFunction", id }));
      default:
        return [{ kind: PROXIED[key], fake: key, policyId: set[key] ?? "" }];
    }
  });
}

async function checkId(session: Session, set: SetPolicy, id: string, grants = grantsOf(set)): Promise<void> {
  session.notes["bytes to hash"] = capabilitySetBytes(set);
  session.need("buildCapabilities", await building(grants)(session));
  session.equal("set ID", (await session.step("inspectCapabilities", { capabilities: "capabilities" })).id, id);
}

function sets(fc: Fc) {
  const id = fc.bigInt({ min: 1n, max: (1n << 128n) - 1n }).map(u128);
  const text = fc.string({ unit: fc.constantFrom("a", "B", "_", "é", "Ａ", "😀"), minLength: 1, maxLength: 3 });
  const entry = fc.record({ key: text, value: text, classification: fc.constantFrom(...CLASSIFICATIONS) });
  const root = fc.record({
    mount: fc.stringMatching(/^[a-bA-B][a-bA-B0_-]{0,2}$/),
    policyId: id,
    symlinkPolicy: fc.constantFrom(...SYMLINK_POLICIES),
    operations: fc.shuffledSubarray([...FS_OPERATIONS], { minLength: 1 }),
  });
  const apart = (a: RootPolicy, b: RootPolicy): boolean => a.mount === b.mount || a.policyId === b.policyId;
  return fc.record(
    {
      hostFunctions: fc.uniqueArray(id, { maxLength: 4 }),
      filesystem: fc.uniqueArray(root, { minLength: 1, maxLength: 4, comparator: apart }),
      environment: fc.uniqueArray(entry, { maxLength: 4, selector: ({ key }) => key }),
      moduleResolver: id,
      processExit: id,
      stdout: id,
      stdin: id,
      clock: id,
    },
    { requiredKeys: [] },
  );
}

async function checkGenerated(context: CaseContext): Promise<Verdict> {
  const { verdict } = await search(context, 100, sets, async (set) => {
    context.heartbeat();
    return (await play(context, (session) => checkId(session, set, capabilitySetId(set)))).verdict;
  });
  return verdict;
}

function largeSets(): Cell[] {
  // In no order, with IDs that differ in their high and low halves.
  const scattered = (index: number): number => 1 + ((index * 389) % 1009);
  const id = (index: number): string => u128((BigInt(scattered(index) % 7) << 125n) + BigInt(scattered(index)));
  const variable = (key: string, index: number) => ({ key, value: "", classification: CLASSIFICATIONS[index % 3] });
  const root = (index: number): RootPolicy => ({ ...ON_DISK, mount: `m${scattered(index)}`, policyId: id(index) });
  const policies = [
    ...ladder(1, 257).map((size) => [
      `${size} each of variables, mounts and functions`,
      {
        environment: times(size, (index) => variable(`K${scattered(index)}`, index)),
        filesystem: times(size, root),
        hostFunctions: times(size, id),
      },
    ]),
    ["keys that look alike", { environment: confusableNames(256).map(variable) }],
    ["a protected key", { environment: [variable("K", 0), { key: "TSUMUGI_K", value: "", classification: "Secret" }] }],
  ] as [string, SetPolicy][];
  return policies.map(([label, set]) => [label, (session) => checkId(session, set, capabilitySetId(set))]);
}

const ON_DISK: RootPolicy = { mount: "data", policyId: u128(1), symlinkPolicy: "DenyAll", operations: ["Read"] };

function golden(vectors: typeof CAPABILITY_SET_VECTORS, clause: string): Entry[] {
  return vectors.map(({ name, set, id }) => ({
    name,
    clause,
    backends: "none",
    play: (session) => checkId(session, set, id),
  }));
}

export default [
  ...cases("CAP-AT-28", [
    ...golden(CAPABILITY_SET_VECTORS, "set-id-encoding"),
    ...golden(LATER_VECTORS.capabilitySets, "recursive-delete-has-the-last-tag"),
    {
      name: "empty-without-a-builder",
      clause: "set-id-encoding",
      backends: "none",
      play: async (session) =>
        session.equal("set ID", (await session.step("inspectCapabilities", {})).id, capabilitySetId({})),
    },
    everyCellOnce({ name: "sizes", clause: "set-id-encoding" }, largeSets),
    {
      name: "mount-on-disk",
      clause: "set-id-omits-host-paths",
      backends: "none",
      play(session) {
        const set = { filesystem: [ON_DISK] };
        const mounts = [mountOf(ON_DISK, session.context.scratch())];
        return checkId(session, set, capabilitySetId(set), [{ kind: "Filesystem", mounts }]);
      },
    },
  ]),
  caseOf(
    "CAP-AT-28",
    { name: "generated", clause: "set-id-encoding" },
    { backends: "none", sampled: true },
    checkGenerated,
  ),
];

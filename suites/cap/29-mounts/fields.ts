/** Each field that CAP 8.1 compares, between a root and its adapter or between two roots, is compared whole. */
import type { Mount } from "../../../adapter/grants.ts";
import { FS_OPERATIONS, SYMLINK_POLICIES, type SymlinkPolicy } from "../../../adapter/names.ts";
import { u128 } from "../../../fakes/function.ts";
import { type Cell, everyCellOnce, offered } from "../../../harness/cells.ts";
import { building, plainMount } from "../../../harness/drivers/embedding/configuration.ts";
import { cases, product } from "../../../harness/rows/index.ts";

type Offer = [label: string, mounts: Mount[]];

const mounting = (mounts: Mount[]) => building([{ kind: "Filesystem", mounts }]);

/** Its neighbours differ from it in one bit, which a float or a narrower integer loses. */
const ID = 0x4123_4567_89ab_cdef_0123_4567_89ab_cdefn;
const BITS = [0n, 32n, 64n, 127n];

function rootWith(name: string, serial: number, id: bigint, symlinkPolicy: SymlinkPolicy = "DenyAll"): Mount {
  const [root, policy] = [plainMount(name, serial), { policyId: u128(id), symlinkPolicy }];
  return { ...root, ...policy, directory: { ...root.directory, ...policy } };
}

function roots(): Cell[] {
  const first = rootWith("a", 1, ID);
  const neighbours = BITS.map((bit, index) => rootWith(`b${bit}`, index + 2, ID ^ (1n << bit)));
  const otherIds = neighbours.map(({ policyId }): Offer => [`the ID ${policyId}`, [{ ...first, policyId }]]);
  const otherPolicies = product({ stated: [...SYMLINK_POLICIES], held: [...SYMLINK_POLICIES] })
    .filter(({ stated, held }) => stated !== held)
    .map(
      ({ stated, held }): Offer => [`${stated} on ${held}`, [{ ...rootWith("a", 1, ID, held), symlinkPolicy: stated }]],
    );
  return [
    ...offered(mounting, "accepted", [["IDs one bit apart", [first, ...neighbours]]]),
    ...offered(mounting, "refused", [...otherIds, ...otherPolicies]),
  ];
}

function aliases(): Cell[] {
  const root: Mount = { ...rootWith("a", 1, ID), operations: [...FS_OPERATIONS] };
  const lacking = FS_OPERATIONS.map((missing): Offer => {
    const operations = FS_OPERATIONS.filter((operation) => operation !== missing);
    return [`an alias without ${missing}`, [root, { ...root, mount: "b", operations }]];
  });
  return [
    ...offered(mounting, "accepted", [["an alias with every operation", [root, { ...root, mount: "b" }]]]),
    ...offered(mounting, "refused", lacking),
  ];
}

export default cases("CAP-AT-29", [
  everyCellOnce({ name: "roots/each-field", clause: "roots-are-validated", twin: "roots/two" }, roots),
  everyCellOnce(
    { name: "alias/each-operation", clause: "shared-policy-id-means-alias", twin: "alias/same-in-all" },
    aliases,
  ),
]);

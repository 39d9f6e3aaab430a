/** Whatever is missing, a denial costs a host call, and needs none of the budgets that the work itself would use. */
import { LOOKUP, mount, OPERATIONS } from "../../../harness/catalog/operations.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { budgetExceeded, cases, completed, type Grants, type Limits } from "../../../harness/rows/index.ts";
import { ensureRaises, lines } from "../../../harness/rows/script.ts";

/** The counts of inputs and outputs are left out: EC 6.1 charges them "at dispatch", which may precede the grant. */
const NO_ROOM: Limits = { InputBytes: 0, OutputBytes: 0, HostResponseBytes: 0 };

/** Each denies every operation, since List alone allows no builtin. */
const SETS: Record<string, Grants> = {
  "no capability": {},
  "another mount": { mounts: { other: mount() } },
  "another operation": { mounts: { default: mount(["List"]) } },
};

function denials(): Cell[] {
  const script = lines(...OPERATIONS.map(({ call, denials: kinds }) => ensureRaises(call, ...kinds)));
  return Object.entries(SETS).flatMap(([label, grant]): Cell[] => {
    const run = { script, grant, register: [LOOKUP], linkLimits: {} };
    const oneShort = { HostCalls: OPERATIONS.length - 1 };
    return [
      [`${label}, and no bytes to spare`, { ...run, limits: NO_ROOM, expect: { outcome: completed, calls: [] } }],
      [
        `${label}, and one host call too few`,
        { ...run, limits: oneShort, expect: { outcome: budgetExceeded("HostCalls"), calls: [] } },
      ],
    ];
  });
}

export default cases("TM-AT-05", [
  everyCellOnce({ name: "denials/beside-other-budgets", clause: "denied-call-is-counted" }, denials),
]);

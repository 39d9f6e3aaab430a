/** Whatever is missing, a denial costs a host call, and needs none of the budgets that the work itself would use. */
import { FS_OPERATIONS } from "../../../adapter/names.ts";
import { mount, OPERATIONS, type Operation, uncaughtDenial } from "../../../harness/catalog/operations.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { attempt, budgetExceeded, cases, type Grants, type Limits, lines } from "../../../harness/rows/index.ts";

/** The counts of inputs and outputs are left out: EC 6.1 charges them "at dispatch", which may precede the grant. */
const NO_ROOM: Limits = { InputBytes: 0, OutputBytes: 0, HostResponseBytes: 0 };

function setsThatDeny({ file }: Operation): [lacking: string, grant: Grants][] {
  if (!file) return [["its capability", {}]];
  const others = FS_OPERATIONS.filter((operation) => operation !== file.needs.at(-1));
  return [
    ["its capability", {}],
    ["its mount", { mounts: { other: mount() } }],
    ["an operation", { mounts: { default: mount(others) } }],
  ];
}

function denials(operation: Operation): Cell {
  const { name, call, register } = operation;
  return [
    name,
    async (session) => {
      await session.build({ register });
      for (const [lacking, grant] of setsThatDeny(operation)) {
        session.notes.without = lacking;
        const run = { script: lines(attempt(call, ""), call), grant, linkLimits: {} };
        const denied = uncaughtDenial(operation).map((outcome) => ({ outcome, calls: [] }));
        if (!session.expect(await session.run({ ...run, limits: NO_ROOM }), denied)) return;
        const stopped = { outcome: budgetExceeded("HostCalls"), calls: [] };
        if (!session.expect(await session.run({ ...run, limits: { HostCalls: 1 } }), stopped)) return;
      }
    },
  ];
}

export default cases("TM-AT-05", [
  everyCellOnce({ name: "denials/beside-other-budgets", clause: "denied-call-is-counted" }, () =>
    OPERATIONS.map(denials),
  ),
]);

/** A call that carries nothing is still a call, and is paid for. */
import { EVERY_EMPTY_CALL, labelOf } from "../../../harness/catalog/empties.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { budgetExceeded, cases, lines } from "../../../harness/rows/index.ts";

function counted(): Cell[] {
  return EVERY_EMPTY_CALL.flatMap((empty): Cell[] => {
    const { call, grant, register } = empty;
    const run = { script: lines(call, call), grant, register, linkLimits: {} };
    const outcome = budgetExceeded("HostCalls");
    return [
      [`twice ${labelOf(empty)}`, { ...run, expect: { usage: { HostCalls: { least: 2 }, Fuel: { least: 20 } } } }],
      [
        `with no call left, ${labelOf(empty)}`,
        { ...run, limits: { HostCalls: 0 }, expect: { outcome, calls: [], files: "unchanged" } },
      ],
    ];
  });
}

export default cases("TM-AT-05", [
  everyCellOnce({ name: "sizes/empty-calls", clause: ["host-calls-boundary", "fuel-host-calls"] }, counted),
]);

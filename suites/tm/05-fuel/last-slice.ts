/** The slice and the total run out at the same charge. */
import { Execution, stateOf } from "../../../harness/drivers/embedding/execution.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { block, budgetExceeded, cases, lines } from "../../../harness/rows/index.ts";

/** Its charges are fixed ones of 1, 2, 5 and 10, which an engine may not split. */
const SCRIPT = lines(block("fn nothing()", "return 1"), block("while true", "nothing()", "fetch()"));
const SMALLEST_SLICE = 16;
const FIRST_SLICE = 100;
/** What is left for the second slice: they cut a turn of the loop in different places. */
const LEFT = [40, 47, 54, 61];

async function spent(session: Session): Promise<void> {
  await session.build({ register: [{ name: "fetch" }] });
  for (const left of LEFT) {
    const total = FIRST_SLICE + left;
    const run = { script: SCRIPT, grant: { functions: ["fetch"] }, limits: { Fuel: total }, linkLimits: {} };
    const execution = await Execution.start(session, run);
    await execution.pollUntil(() => execution.fuel > 0, { maxFuel: FIRST_SLICE });
    // Each slice is exactly what is left, so a charge beyond it is beyond the total too.
    while (!execution.seen && total - execution.fuel >= SMALLEST_SLICE) {
      const fuel = execution.fuel;
      const state = stateOf(await execution.pollUntil(() => execution.fuel > fuel, { maxFuel: total - fuel }));
      if (execution.fuel === fuel) break;
      // With nothing left of its slice, an engine may yield before it looks at the next charge.
      const hasLooked = state === "SliceFuelExhausted" && execution.fuel < total;
      const actual = `${state} with ${execution.fuel} of ${total} spent`;
      if (!session.check(`a poll of the last ${total - fuel} fuel`, !hasLooked, "BudgetExceeded", actual)) return;
    }
    session.expect(await execution.finish(), { outcome: budgetExceeded("Fuel") });
    await execution.drop();
  }
}

export default cases("TM-AT-05", [{ name: "slices/the-last", clause: "total-outranks-the-slice", play: spent }]);

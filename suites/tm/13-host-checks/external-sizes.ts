/** Nothing says what an external charge bills. But a larger one costs no less, and a slice's size changes no cost. */
import { priced } from "../../../harness/catalog/costs.ts";
import { during } from "../../../harness/catalog/stops.ts";
import { Execution } from "../../../harness/drivers/embedding/execution.ts";
import type { Observation } from "../../../harness/drivers/embedding/observation.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { cases, completed } from "../../../harness/rows/index.ts";
import type { Run } from "../../../harness/rows/schema.ts";

/** The last two pass the default slice. */
const UNITS = [1, 257, 4097, 16_385, 65_537];
const TWIN = "external-charge-fits";

function charging(units: number): Run {
  const order = { order: "chargeExternal", units: `${units}` } as const;
  return { script: "fetch()", grant: { functions: ["fetch"] }, ...during("function.call", order) };
}

/** Each run has a new context, so that none pays for what another left. */
async function billOf(session: Session, run: (context: string) => Promise<Observation>): Promise<number> {
  const seen = await run(await session.createContext(`context#${session.observations.length + 2}`));
  session.given(seen, { outcome: completed });
  return Object.values(seen.usage?.committed ?? {}).reduce((sum, amount) => sum + Number(amount), 0);
}

async function grows(session: Session): Promise<void> {
  await session.build({ register: [priced("fetch", {})] });
  let before = 0;
  for (const units of UNITS) {
    const bill = await billOf(session, (context) => session.run(charging(units), { context }));
    if (!session.check(`usage after ${units} units`, bill >= before, `at least ${before}`, `${bill}`)) return;
    before = bill;
  }
}

async function inAnySlice(session: Session): Promise<void> {
  await session.build({ register: [priced("fetch", {})] });
  for (const units of UNITS) {
    const billAt = (maxFuel: number): Promise<number> =>
      billOf(session, async (context) =>
        (await Execution.start(session, charging(units), { context })).finish({ maxFuel }),
      );
    if (!session.equal(`usage after ${units} units, in slices of 64`, await billAt(64), await billAt(1_000_000)))
      return;
  }
}

export default cases("TM-AT-13", [
  { name: "sizes/external-charge", clause: "external-charge", twin: TWIN, backends: "none", play: grows },
  {
    name: "slices/external-charge",
    clause: "external-charge",
    twin: TWIN,
    phase: 4,
    backends: "none",
    play: inAnySlice,
  },
]);

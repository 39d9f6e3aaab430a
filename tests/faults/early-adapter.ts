/** The reference as an engine of the phase in EARLY_PHASE, with an adapter that offers only what 0.1.0 knew. */
import { STEPS } from "../../adapter/steps.ts";
import reference from "../../impl/adapter/index.ts";

const phase = Number(process.env.EARLY_PHASE);
const NEWER = ["tryIds", "tryAccountingRevision", "checkThread", "cancelFromThread"];
const PHASE_3_ORDERS = ["setClock", "checkControl", "chargeExternal", "reserve"];
/** Fields of a request, each with the phase that brings it. */
const FIELDS: [RegExp, number][] = [
  [/"capabilities":/, 2],
  [/"budget":\{|"clock":"/, 3],
  [/"cooperative":true|"admission":/, 4],
  [/"audit":\{/, 6],
];

const steps = Object.entries(STEPS)
  .filter(([name, step]) => step.phase <= phase && !NEWER.includes(name))
  .map(([name]) => [
    name,
    (params, host) => {
      const later = FIELDS.find(([field, from]) => from > phase && field.test(JSON.stringify(params)));
      if (later) throw new Error(`${later[0]} needs phase ${later[1]}`);
      return reference[name](params, host);
    },
  ]);

export default {
  ...Object.fromEntries(steps),
  async describe(params, host) {
    const whole = await reference.describe(params, host);
    const lacking = phase < 3 ? [...NEWER, ...PHASE_3_ORDERS] : NEWER;
    return { ...whole, phase, steps: undefined, orders: whole.orders.filter((order) => !lacking.includes(order)) };
  },
};

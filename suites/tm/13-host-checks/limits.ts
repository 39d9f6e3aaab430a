/** A host function's cost is paid before it is called. */
import { COST_RATE, type Cost, HOST_CHARGES, priced } from "../../../harness/catalog/costs.ts";
import { U64_MAX } from "../../../harness/catalog/limits.ts";
import { attempt, budgetExceeded, cases, completed, lines, type Row } from "../../../harness/rows/index.ts";

function unpaid(name: string, clause: string, cost: Partial<Cost>, given: string, fuel: number | string): Row {
  return {
    name,
    clause,
    register: [priced("dear", cost)],
    script: attempt(`dear(${given})`, ""),
    grant: { functions: ["dear"] },
    limits: { Fuel: fuel },
    expect: {
      outcome: budgetExceeded("Fuel"),
      calls: [],
      usage: {},
      failure: fuel === U64_MAX ? { requested: U64_MAX } : {},
    },
  };
}

function external(name: string, units: string, expect: Row["expect"]): Row {
  return {
    name,
    clause: "external-charge",
    register: [priced("fetch", {})],
    script: attempt(lines("let r = fetch()", "print(1)"), "print(0)"),
    grant: { functions: ["fetch"], stdout: true },
    inject: [{ method: "function.call", orders: [{ order: "chargeExternal", units }] }],
    expect,
  };
}

export default cases("TM-AT-13", [
  ...Object.entries(HOST_CHARGES).map(([name, { term, given, least }]) =>
    unpaid(`unpaid-${name}`, "host-cost-before-callback", { [term]: `${COST_RATE}` }, given, least * COST_RATE - 1),
  ),
  unpaid("cost-sum-overflows", "host-cost-overflow", { baseFuel: U64_MAX, perArgumentFuel: "2" }, "1", U64_MAX),
  unpaid("cost-product-overflows", "host-cost-overflow", { perArgumentFuel: `${2n ** 63n}` }, "1, 2", U64_MAX),
  unpaid("cost-units-overflow", "host-cost-overflow", { perValueUnitFuel: `${2n ** 62n}` }, "[1, 2, 3]", U64_MAX),
  {
    name: "ungranted-pays-no-cost",
    clause: "host-cost-after-grant",
    register: [priced("dear", { baseFuel: `${100 * COST_RATE}` })],
    script: attempt("dear()"),
    grant: { stdout: true },
    limits: { Fuel: 10 * COST_RATE },
    expect: { outcome: completed, stdout: "capability\n" },
  },
  external("external-charge-fits", "1", { outcome: completed, stdout: "1\n" }),
  external("external-charge-too-large", `${2n ** 40n}`, {
    outcome: budgetExceeded(),
    stdout: "",
    never: ["order.report chargeExternal ok"],
  }),
]);

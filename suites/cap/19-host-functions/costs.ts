/** Each term of a descriptor's cost is charged as fuel. */

import { type Charge, COST_RATE, HOST_CHARGES, priced } from "../../../harness/catalog/costs.ts";
import { type BoundaryRow, boundaries } from "../../../harness/models/boundary.ts";

/** Two functions whose rates differ by `COST_RATE`, so that how the terms combine with the fixed charge cancels out. */
function charged(name: string, { term, given, least, most = least }: Charge): BoundaryRow {
  // The null that comes back may be charged as one more value unit.
  const result = term === "perValueUnitFuel" ? 1 : 0;
  return {
    name: `cost-${name}`,
    clause: term === "perValueUnitFuel" ? "host-cost-value-units" : "host-cost-is-charged",
    register: [priced("dear", { [term]: `${2 * COST_RATE}` }), priced("fair", { [term]: `${COST_RATE}` })],
    script: `dear(${given})`,
    baseline: { script: `fair(${given})` },
    grant: { functions: ["dear", "fair"] },
    resource: "Fuel",
    amount: { least: least * COST_RATE, most: (most + result) * COST_RATE },
  };
}

export default boundaries(
  "CAP-AT-19",
  Object.entries(HOST_CHARGES).map(([name, charge]) => charged(name, charge)),
);

/** The cost and the result cap of a host function's descriptor. */
import type { HostFunctionDescriptor } from "../../../adapter/grants.ts";
import type { Plain } from "../../../fakes/values.ts";
import { byteLength, MULTI_BYTE } from "../../../harness/catalog/texts.ts";
import { ENGINE, type Session } from "../../../harness/drivers/embedding/session.ts";
import { type Boundary, type BoundaryRow, boundaries, spent } from "../../../harness/models/boundary.ts";
import {
  attempt,
  budgetExceeded,
  cases,
  completed,
  type FunctionSpec,
  lines,
  type Row,
  toValue,
} from "../../../harness/rows/index.ts";
import { U64_MAX } from "../06-memory/reservations.ts";

type Cost = HostFunctionDescriptor["cost"];
type Term = "baseFuel" | "perArgumentFuel" | "perValueUnitFuel";

const FREE: Cost = { baseFuel: "0", perArgumentFuel: "0", perValueUnitFuel: "0", maxResultBytes: null };
const RATE = 1000;

function priced(name: string, cost: Partial<Cost>, result: Plain = null): FunctionSpec {
  return { name, cost: { ...FREE, ...cost }, returns: toValue(result) };
}

interface Charge {
  term: Term;
  given: string;
  /** How many times the term is due; `most` where the specification can be read two ways. */
  least: number;
  most?: number;
}

const CHARGES: Record<string, Charge> = {
  base: { term: "baseFuel", given: "1, 2", least: 1 },
  arguments: { term: "perArgumentFuel", given: "1, [2, 3], null", least: 3 },
  scalars: { term: "perValueUnitFuel", given: "1, 2.5, true, null", least: 4 },
  string: { term: "perValueUnitFuel", given: `"${MULTI_BYTE}"`, least: 1 + byteLength(MULTI_BYTE) },
  list: { term: "perValueUnitFuel", given: '[1, [2, "abc"], []]', least: 9 },
  // A key is its bytes, and perhaps a node as well.
  dict: { term: "perValueUnitFuel", given: '{"name": [1], "é": 2}', least: 10, most: 12 },
  function: { term: "perValueUnitFuel", given: "fn(x) x + 1 end", least: 1 },
};

/** Two functions whose rates differ by `RATE`, so that how the terms combine with the fixed charge cancels out. */
function charged(name: string, { term, given, least, most = least }: Charge): BoundaryRow {
  // The null that comes back may be charged as one more value unit.
  const result = term === "perValueUnitFuel" ? 1 : 0;
  return {
    name: `cost-${name}`,
    clause: term === "perValueUnitFuel" ? "host-cost-value-units" : "host-cost-is-charged",
    register: [priced("dear", { [term]: `${2 * RATE}` }), priced("fair", { [term]: `${RATE}` })],
    script: `dear(${given})`,
    baseline: { script: `fair(${given})` },
    grant: { functions: ["dear", "fair"] },
    resource: "Fuel",
    amount: { least: least * RATE, most: (most + result) * RATE },
  };
}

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

const LONG = MULTI_BYTE.repeat(20);
const RESULTS: Record<string, Plain> = {
  string: LONG,
  list: [[LONG]],
  "dict-value": { k: LONG },
  "dict-key": { [LONG]: 1 },
};
const USE_RESULT = lines("let r = fetch()", "print(1)");
const FETCH_AND_PRINT = { functions: ["fetch"], stdout: true };

function responding(result: Plain): Boundary {
  return {
    register: [priced("fetch", {}, result)],
    script: "fetch()",
    grant: { functions: ["fetch"] },
    resource: "HostResponseBytes",
    amount: { least: byteLength(LONG) },
  };
}

/** Measures the result as the engine does, then sets the descriptor's cap around that. */
async function capBoundary(session: Session, result: Plain): Promise<void> {
  const run = responding(result);
  await session.build(run);
  const uncapped = await session.run(run);
  session.given(uncapped, { outcome: completed });
  const size = spent(session, uncapped, "HostResponseBytes");
  // Each call has the cap to itself.
  const caps = [size + 1, size, size - 1];
  const register = caps.map((cap, index) => priced(`capped${index}`, { maxResultBytes: `${cap}` }, result));
  session.need("buildEngine", await session.tryBuild({ register }));
  await session.step("createContext", { context: "context#2", engine: ENGINE });
  const script = lines("capped0()", "capped1()", "capped1()", attempt("print(capped2())", "print(0)"));
  const grant = { functions: register.map(({ name }) => name), stdout: true };
  session.expect(await session.run({ script, grant }, { context: "context#2" }), {
    outcome: budgetExceeded("HostResponseBytes"),
    calls: ["capped0", "capped1", "capped1", "capped2"].map((name) => `function.call ${name}`),
    failure: { limit: caps[2] },
    usage: {},
  });
}

function smallerLimit(name: string, cap: number, limit: number): Row {
  return {
    name,
    clause: "host-result-smaller-limit",
    register: [priced("fetch", { maxResultBytes: `${cap}` }, LONG)],
    script: USE_RESULT,
    grant: FETCH_AND_PRINT,
    limits: { HostResponseBytes: limit },
    expect: { outcome: budgetExceeded("HostResponseBytes"), stdout: "", failure: { limit: Math.min(cap, limit) } },
  };
}

function external(name: string, units: string, expect: Row["expect"]): Row {
  return {
    name,
    clause: "external-charge",
    register: [priced("fetch", {})],
    script: attempt(USE_RESULT, "print(0)"),
    grant: FETCH_AND_PRINT,
    inject: [{ method: "function.call", orders: [{ order: "chargeExternal", units }] }],
    expect,
  };
}

export default [
  ...boundaries(
    "CAP-AT-19",
    Object.entries(CHARGES).map(([name, charge]) => charged(name, charge)),
  ),
  ...cases("TM-AT-13", [
    ...Object.entries(CHARGES).map(([name, { term, given, least }]) =>
      unpaid(`unpaid-${name}`, "host-cost-before-callback", { [term]: `${RATE}` }, given, least * RATE - 1),
    ),
    unpaid("cost-sum-overflows", "host-cost-overflow", { baseFuel: U64_MAX, perArgumentFuel: "2" }, "1", U64_MAX),
    unpaid("cost-product-overflows", "host-cost-overflow", { perArgumentFuel: `${2n ** 63n}` }, "1, 2", U64_MAX),
    unpaid("cost-units-overflow", "host-cost-overflow", { perValueUnitFuel: `${2n ** 62n}` }, "[1, 2, 3]", U64_MAX),
    {
      name: "ungranted-pays-no-cost",
      clause: "host-cost-after-grant",
      register: [priced("dear", { baseFuel: `${100 * RATE}` })],
      script: attempt("dear()"),
      grant: { stdout: true },
      limits: { Fuel: 10 * RATE },
      expect: { outcome: completed, stdout: "capability\n" },
    },
    external("external-charge-fits", "1", { outcome: completed, stdout: "1\n" }),
    external("external-charge-too-large", `${2n ** 40n}`, {
      outcome: budgetExceeded(),
      stdout: "",
      never: ["order.report chargeExternal ok"],
    }),
  ]),
  ...boundaries(
    "CAP-AT-21",
    Object.entries(RESULTS).map(([name, result]) => ({
      name: `result-${name}`,
      clause: "host-result-boundary",
      ...responding(result),
    })),
  ),
  ...cases("CAP-AT-21", [
    ...Object.entries(RESULTS).map(([name, result]) => ({
      name: `result-cap-${name}`,
      clause: "host-result-cap",
      play: (session: Session) => capBoundary(session, result),
    })),
    smallerLimit("result-cap-below-budget", 50, 100),
    smallerLimit("result-budget-below-cap", 100, 50),
  ]),
];

/** Host functions whose descriptors have a cost, and what given arguments cost. */

import type { HostFunctionDescriptor } from "../../adapter/grants.ts";
import type { Plain } from "../../fakes/values.ts";
import { type FunctionSpec, toValue } from "../rows/index.ts";
import { byteLength, MULTI_BYTE } from "./texts.ts";

export type Cost = HostFunctionDescriptor["cost"];
type Term = "baseFuel" | "perArgumentFuel" | "perValueUnitFuel";

export const FREE: Cost = { baseFuel: "0", perArgumentFuel: "0", perValueUnitFuel: "0", maxResultBytes: null };
export const COST_RATE = 1000;

export function priced(name: string, cost: Partial<Cost>, result: Plain = null): FunctionSpec {
  return { name, cost: { ...FREE, ...cost }, returns: toValue(result) };
}

export interface Charge {
  term: Term;
  given: string;
  /** How many times the term is due; `most` where the specification can be read two ways. */
  least: number;
  most?: number;
}

export const HOST_CHARGES: Record<string, Charge> = {
  base: { term: "baseFuel", given: "1, 2", least: 1 },
  arguments: { term: "perArgumentFuel", given: "1, [2, 3], null", least: 3 },
  scalars: { term: "perValueUnitFuel", given: "1, 2.5, true, null", least: 4 },
  string: { term: "perValueUnitFuel", given: `"${MULTI_BYTE}"`, least: 1 + byteLength(MULTI_BYTE) },
  list: { term: "perValueUnitFuel", given: '[1, [2, "abc"], []]', least: 9 },
  // A key is its bytes, and perhaps a node as well.
  dict: { term: "perValueUnitFuel", given: '{"name": [1], "é": 2}', least: 10, most: 12 },
  function: { term: "perValueUnitFuel", given: "fn(x) x + 1 end", least: 1 },
};

import type { U128, Value } from "../adapter/data.ts";
import type { HostFunctionDescriptor } from "../adapter/grants.ts";
import type { HostParams, HostResult } from "../adapter/host.ts";
import { type Fake, ok } from "./host.ts";

export function u128(value: number | bigint): U128 {
  return value.toString(16).padStart(32, "0");
}

/** A valid descriptor that takes up to eight arguments and costs nothing, with `changes` applied. */
export function descriptor(name: string, changes: Partial<HostFunctionDescriptor> = {}): HostFunctionDescriptor {
  return {
    id: u128(1),
    name,
    arity: { kind: "Range", min: 0, max: 8 },
    cost: { baseFuel: "0", perArgumentFuel: "0", perValueUnitFuel: "0", maxResultBytes: null },
    argumentAudit: [],
    resultAudit: "Omit",
    mayBlock: false,
    ...changes,
  };
}

export class FakeFunction implements Fake {
  readonly #returns: Value | "arguments";

  /** `"arguments"` returns the list of what it was given. */
  constructor(returns: Value | "arguments" = { type: "null" }) {
    this.#returns = returns;
  }

  "function.call"(params: HostParams<"function.call">): HostResult<Value> {
    return ok(this.#returns === "arguments" ? { type: "list", items: params.arguments } : this.#returns);
  }
}

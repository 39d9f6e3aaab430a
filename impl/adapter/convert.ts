/** Between the engine's values and the kit's plain data. */
import type * as kit from "../../adapter/index.ts";
import {
  AdapterError,
  type Amounts,
  type ControlStop,
  debugText,
  describeOutcome,
  type ExecutionResult,
  type HostFunctionDescriptor,
  type HostValue,
  Refusal,
} from "../engine.ts";

const ID_FIELDS = new Set(["executionId", "faultId"]);
/** In these, an amount that is left out is 0. */
const SPARSE_FIELDS = new Set(["committed", "reserved"]);
const FLOAT_NAMES = new Map([
  ["inf", Infinity],
  ["-inf", -Infinity],
]);

export function parseId(hex: string): bigint {
  return BigInt(`0x${hex}`);
}

export function showId(id: bigint): string {
  return id.toString(16).padStart(32, "0");
}

/** The engine's records have the kit's field names, so only their bigints need spelling out. */
export function plain<T>(value: unknown, key = ""): T {
  if (typeof value === "bigint") return (ID_FIELDS.has(key) ? showId(value) : String(value)) as T;
  if (typeof value !== "object" || value === null) return value as T;
  if (Array.isArray(value)) return value.map((item) => plain(item)) as T;
  const fields: Record<string, unknown> = {};
  const absent = SPARSE_FIELDS.has(key) ? 0n : undefined;
  for (const name of Object.keys(value)) {
    const field = (value as typeof fields)[name];
    if (field !== absent) fields[name] = plain(field, name);
  }
  return fields as T;
}

export function parseAmounts(amounts: kit.Amounts): Amounts {
  return Object.fromEntries(Object.entries(amounts).map(([resource, amount]) => [resource, BigInt(amount)]));
}

export function parseValue(value: kit.Value): HostValue {
  switch (value.type) {
    case "null":
      return null;
    case "bool":
    case "str":
      return value.value;
    case "int":
      return BigInt(value.value);
    case "float":
      return FLOAT_NAMES.get(value.value) ?? Number(value.value);
    case "list":
      return value.items.map(parseValue);
    case "dict":
      return new Map(value.entries.map((entry) => [entry.key, parseValue(entry.value)]));
    case "fn":
    case "error":
      return value;
  }
}

export function showValue(value: HostValue): kit.Value {
  if (value === null) return { type: "null" };
  if (typeof value === "boolean") return { type: "bool", value };
  if (typeof value === "string") return { type: "str", value };
  if (typeof value === "bigint") return { type: "int", value: String(value) };
  if (typeof value === "number") {
    return { type: "float", value: Object.is(value, -0) ? "-0" : String(value).replace("Infinity", "inf") };
  }
  if (Array.isArray(value)) return { type: "list", items: value.map(showValue) };
  if (!(value instanceof Map)) return value;
  return { type: "dict", entries: Array.from(value, ([key, item]) => ({ key, value: showValue(item) })) };
}

export function parseDescriptor({ id, cost, ...rest }: kit.HostFunctionDescriptor): HostFunctionDescriptor {
  return {
    ...rest,
    id: parseId(id),
    cost: {
      baseFuel: BigInt(cost.baseFuel),
      perArgumentFuel: BigInt(cost.perArgumentFuel),
      perValueUnitFuel: BigInt(cost.perValueUnitFuel),
      maxResultBytes: cost.maxResultBytes === null ? null : BigInt(cost.maxResultBytes),
    },
  };
}

function parseStop(stop: kit.ControlStop): ControlStop {
  if (stop.kind === "Cancelled") return stop;
  if (stop.kind === "DeadlineExceeded") return { kind: stop.kind, deadline: BigInt(stop.deadline ?? 0) };
  const { limit, used, reserved, requested } = stop.failure;
  const amounts = {
    limit: BigInt(limit),
    used: BigInt(used),
    reserved: BigInt(reserved),
    requested: BigInt(requested),
  };
  return { kind: stop.kind, failure: { ...stop.failure, ...amounts } };
}

export function parseFailure(failure: kit.HostFailure): AdapterError {
  switch (failure.status) {
    case "notFound":
      return AdapterError.notFound();
    case "hostError": {
      const { code, safeMessage, retryable } = failure.error;
      return AdapterError.host(code, safeMessage, { retryable, cause: failure.cause });
    }
    case "control":
      return AdapterError.control(parseStop(failure.stop));
    case "secureResolutionUnsupported":
      return AdapterError.secureResolutionUnsupported();
  }
}

export function showResult(result: ExecutionResult): kit.Finished & { status: "finished" } {
  const text = { debug: debugText(result.outcome), display: describeOutcome(result.outcome) };
  return { status: "finished", ...plain<Omit<kit.Finished, "text">>(result), text };
}

/** Runs `action`, and reports the engine's refusal if it throws one. */
export function orRefused<T>(action: () => T): T | { status: "refused"; error: kit.Refusal } {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return {
      status: "refused",
      error: { kind: error.kind, text: { debug: debugText(error), display: error.message } },
    };
  }
}

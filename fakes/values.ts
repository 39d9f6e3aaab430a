import type { Value } from "../adapter/data.ts";

/** A script value written as JavaScript: a bigint or whole number is an Int, any other number a Float. */
export type Plain = null | boolean | number | bigint | string | Plain[] | { [key: string]: Plain };

export function toValue(plain: Plain): Value {
  if (plain === null) return { type: "null" };
  if (typeof plain === "boolean") return { type: "bool", value: plain };
  if (typeof plain === "string") return { type: "str", value: plain };
  if (typeof plain === "bigint" || Number.isInteger(plain)) return { type: "int", value: String(plain) };
  if (typeof plain === "number") return { type: "float", value: String(plain).replace("Infinity", "inf") };
  if (Array.isArray(plain)) return { type: "list", items: plain.map(toValue) };
  return { type: "dict", entries: Object.entries(plain).map(([key, value]) => ({ key, value: toValue(value) })) };
}

/** One spelling for each value, whatever way an adapter wrote its floats or ordered its keys. */
export function showValue(value: Value): string {
  switch (value.type) {
    case "null":
      return "null";
    case "bool":
    case "int":
      return String(value.value);
    case "float": {
      const number = Number(value.value.replace("inf", "Infinity"));
      return Number.isInteger(number) ? `${Object.is(number, -0) ? "-0" : BigInt(number)}.0` : String(number);
    }
    case "str":
      return JSON.stringify(value.value);
    case "list":
      return `[${value.items.map(showValue).join(", ")}]`;
    case "dict": {
      const entries = value.entries.map((entry) => `${JSON.stringify(entry.key)}: ${showValue(entry.value)}`);
      return `{${entries.sort().join(", ")}}`;
    }
    case "fn":
      return "<fn>";
    case "error":
      return `<error ${value.code}>`;
  }
}

/** The builtins for types and numbers. */
import type { Task } from "../execution/task.ts";
import { errors } from "../language/errors.ts";
import { checkedInt, fitsInt } from "../values/numbers.ts";
import { Str, typeName, type Value } from "../values/value.ts";
import { type Builtin, type BuiltinCall, exactly } from "./builtin.ts";

const INTEGER = /^[+-]?\d+$/;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const NOT_FINITE = /^([+-]?)(?:(inf|infinity)|nan)$/i;
const OUT_OF_RANGE = "i64 範囲外";
const NOT_A_NUMBER = "数値として解釈できない文字列";

function floatToInt({ name }: BuiltinCall, whole: number): bigint {
  if (Number.isNaN(whole)) throw errors.conversion(name, "Int", "NaN");
  if (!Number.isFinite(whole)) throw errors.conversion(name, "Int", "非有限値");
  if (!fitsInt(BigInt(whole))) throw errors.conversion(name, "Int", OUT_OF_RANGE);
  return BigInt(whole);
}

function rounded(call: BuiltinCall, round: (value: number) => number): Value {
  const value = call.number(0);
  return typeof value === "bigint" ? value : floatToInt(call, round(value));
}

function* toInt(call: BuiltinCall): Task<Value> {
  const value = call.value(0);
  if (typeof value === "boolean" || typeof value === "bigint") return BigInt(value);
  if (typeof value === "number") return floatToInt(call, Math.trunc(value));
  if (!(value instanceof Str)) throw call.wrongType(0, "Int、Float、Bool または Str");
  yield* call.fuel.text(value.bytes);
  if (!INTEGER.test(value.text)) throw errors.conversion(call.name, "Int", NOT_A_NUMBER);
  // The Float comparison comes first because it is quick however long the text is.
  const fits = Math.abs(Number(value.text)) <= 2 ** 63 && fitsInt(BigInt(value.text));
  if (!fits) throw errors.conversion(call.name, "Int", OUT_OF_RANGE);
  return BigInt(value.text);
}

function* toFloat(call: BuiltinCall): Task<Value> {
  const value = call.value(0);
  if (typeof value === "bigint" || typeof value === "number") return Number(value);
  if (!(value instanceof Str)) throw call.wrongType(0, "Int、Float または Str");
  yield* call.fuel.text(value.bytes);
  if (DECIMAL.test(value.text)) return Number(value.text);
  const [matched, sign, infinite] = NOT_FINITE.exec(value.text) ?? [];
  if (!matched) throw errors.conversion(call.name, "Float", NOT_A_NUMBER);
  return infinite ? Number(`${sign}Infinity`) : Number.NaN;
}

function abs(call: BuiltinCall): Value {
  const value = call.number(0);
  return typeof value === "number" ? Math.abs(value) : checkedInt(value < 0n ? -value : value, call.name);
}

function extreme(call: BuiltinCall, which: "min" | "max"): Value {
  const [one, other] = [call.number(0), call.number(1)];
  if (typeof one === "number" || typeof other === "number") return Math[which](Number(one), Number(other));
  return one < other === (which === "min") ? one : other;
}

export const CONVERSION_BUILTINS: Builtin[] = [
  {
    name: "type",
    arity: exactly(1),
    summary: "The name of the value's type, in lower case.",
    run: (call) => call.allocator.constant(typeName(call.value(0)).toLowerCase()),
  },
  { name: "to_str", arity: exactly(1), summary: "The printed form.", run: (call) => call.allocator.printed(call.args) },
  { name: "to_int", arity: exactly(1), summary: "An Int from a number, a Bool or an integer's digits.", run: toInt },
  { name: "to_float", arity: exactly(1), summary: "A Float from a number or a decimal's text.", run: toFloat },
  { name: "floor", arity: exactly(1), summary: "The Int at or below.", run: (call) => rounded(call, Math.floor) },
  { name: "ceil", arity: exactly(1), summary: "The Int at or above.", run: (call) => rounded(call, Math.ceil) },
  {
    name: "round",
    arity: exactly(1),
    summary: "The nearest Int; halves go away from zero.",
    run: (call) => rounded(call, (value) => Math.sign(value) * Math.round(Math.abs(value))),
  },
  { name: "abs", arity: exactly(1), summary: "The number without its sign.", run: abs },
  { name: "min", arity: exactly(2), summary: "The smaller number.", run: (call) => extreme(call, "min") },
  { name: "max", arity: exactly(2), summary: "The larger number.", run: (call) => extreme(call, "max") },
];

import type { Task } from "../execution/task.ts";
import type { BinaryOperator, UnaryOperator } from "../language/ast.ts";
import { errors } from "../language/errors.ts";
import { equal, scalarsEqual } from "../values/equality.ts";
import { checkedInt, isNumber } from "../values/numbers.ts";
import { ErrorValue, HeapObject, isTruthy, Str, typeName, type Value } from "../values/value.ts";
import type { Runtime } from "./runtime.ts";

/** A value, or the task that makes it when that takes fuel. */
export type Step = Value | Task<Value>;

type Arithmetic = "+" | "-" | "*" | "/" | "%";
type Ordering = "<" | ">" | "<=" | ">=";

export function isTask(step: Step): step is Task<Value> {
  return typeof step === "object" && step !== null && !(step instanceof HeapObject);
}

export function applyUnary(operator: UnaryOperator, operand: Value): Value {
  if (operator === "not") return !isTruthy(operand);
  if (typeof operand === "bigint") return checkedInt(-operand, operator);
  if (typeof operand === "number") return -operand;
  throw errors.negation(typeName(operand));
}

export function applyBinary(runtime: Runtime, operator: BinaryOperator, left: Value, right: Value): Step {
  switch (operator) {
    case "==":
    case "!=":
      if (left instanceof HeapObject) return compareDeeply(runtime, left, right, operator === "==");
      return scalarsEqual(left, right) === (operator === "==");
    case "<":
    case ">":
    case "<=":
    case ">=":
      if (isNumber(left) && isNumber(right)) return order(operator, left, right);
      throw errors.ordering(operator, typeName(left), typeName(right));
    default:
      if (typeof left === "bigint" && typeof right === "bigint") return intArithmetic(operator, left, right);
      if (isNumber(left) && isNumber(right)) return arithmetic(operator, Number(left), Number(right));
      if (operator === "+" && left instanceof Str) {
        const tail = right instanceof ErrorValue ? new Str(right.message) : right;
        if (tail instanceof Str) return runtime.allocator.string(left.bytes + tail.bytes, () => left.text + tail.text);
      }
      throw errors.arithmetic(operator, typeName(left), typeName(right));
  }
}

function* compareDeeply(runtime: Runtime, left: Value, right: Value, wanted: boolean): Task<boolean> {
  return (yield* equal(runtime.fuel, left, right)) === wanted;
}

function order(operator: Ordering, left: bigint | number, right: bigint | number): boolean {
  if (operator === "<") return left < right;
  if (operator === ">") return left > right;
  return operator === "<=" ? left <= right : left >= right;
}

function intArithmetic(operator: Arithmetic, left: bigint, right: bigint): bigint {
  if (operator === "+") return checkedInt(left + right, operator);
  if (operator === "-") return checkedInt(left - right, operator);
  if (operator === "*") return checkedInt(left * right, operator);
  if (right === 0n) throw errors.zeroDivision();
  return checkedInt(operator === "/" ? left / right : left % right, operator);
}

function arithmetic(operator: Arithmetic, left: number, right: number): number {
  if (operator === "+") return left + right;
  if (operator === "-") return left - right;
  if (operator === "*") return left * right;
  return operator === "/" ? left / right : left % right;
}

/** An Int is a bigint within 64 bits, and a Float a number. */
import { errors } from "../language/errors.ts";

export const INT_MAX = 2n ** 63n - 1n;
export const INT_MIN = -(2n ** 63n);

export function isNumber(value: unknown): value is bigint | number {
  return typeof value === "bigint" || typeof value === "number";
}

export function fitsInt(value: bigint): boolean {
  return value >= INT_MIN && value <= INT_MAX;
}

export function checkedInt(value: bigint, operation: string): bigint {
  if (!fitsInt(value)) throw errors.intOverflow(operation);
  return value;
}

/** The shortest digits that read back the same, never with an exponent. */
export function formatFloat(value: number): string {
  if (Number.isNaN(value)) return "NaN";
  if (value < 0 || Object.is(value, -0)) return `-${formatFloat(-value)}`;
  if (value === Infinity) return "inf";
  const [mantissa = "", exponent] = String(value).split("e");
  if (exponent === undefined) return mantissa;
  const digits = mantissa.replace(".", "");
  const power = Number(exponent);
  return power < 0 ? `0.${"0".repeat(-power - 1)}${digits}` : digits.padEnd(power + 1, "0");
}

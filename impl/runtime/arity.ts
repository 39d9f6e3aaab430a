import { errors } from "../language/errors.ts";

export interface ArityRange {
  readonly min: number;
  /** Infinity for any number. */
  readonly max: number;
}

export function checkArity(name: string, { min, max }: ArityRange, actual: number): void {
  if (actual >= min && actual <= max) return;
  const expected = min === max ? `${min}` : `${min} ${max === min + 1 ? "または" : "から"} ${max}`;
  throw errors.arity(name, expected, actual);
}

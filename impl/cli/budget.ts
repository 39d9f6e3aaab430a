/** The two variables that set a budget for one more release (EC 13). */
import type { Amounts, Budget } from "../engine.ts";
import { CommandError } from "./errors.ts";
import { report } from "./streams.ts";

const VARIABLES = [
  ["TSUMUGI_MAX_STEPS", "Fuel"],
  ["TSUMUGI_MAX_COLLECTION_SIZE", "CollectionElements"],
] as const;

export function budgetFromVariables(): Budget {
  const limits: Amounts = {};
  for (const [variable, resource] of VARIABLES) {
    const value = process.env[variable];
    if (!value) continue;
    if (!/^\d{1,19}$/.test(value)) throw new CommandError(`${variable} は 19 桁までの 0 以上の整数にしてください`);
    report(`警告: ${variable} は次のリリースで廃止されます`);
    limits[resource] = BigInt(value);
  }
  return { limits };
}

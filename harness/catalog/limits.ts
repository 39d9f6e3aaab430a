/** Amounts at the edges of a budget, and orders that reserve them. */
import type { Amounts } from "../../adapter/budget.ts";
import { RESOURCES, type Resource } from "../../adapter/names.ts";
import type { Order } from "../../adapter/orders.ts";
import type { Limits } from "../rows/index.ts";

export const U64_MAX = `${2n ** 64n - 1n}`;
export const MIB = 2 ** 20;

/** The most that each field holds: two of the counts are 32 bits wide. */
export const LARGEST: Limits = Object.fromEntries(
  RESOURCES.map((resource) => [resource, /^(Source|Import)Count$/.test(resource) ? 2 ** 32 - 1 : U64_MAX]),
);

export function reserve(amounts: Amounts, settle: "commit" | "refund" | "abandon" = "commit", used?: Amounts): Order {
  return { order: "reserve", amounts, settle, used };
}

/** More than any default. */
export function tooMuchOf(resources: Resource[]): Order {
  return reserve(Object.fromEntries(resources.map((resource) => [resource, `${2 ** 30}`])));
}

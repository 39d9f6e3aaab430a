/** Everything that a table of cases is written with. */
export { fixedClock, steppingClock } from "../../fakes/clock.ts";
export { hostError } from "../../fakes/host.ts";
export { toValue } from "../../fakes/values.ts";
export { type Fc, search } from "../search.ts";
export { cases, type Entry, type Property, type Scenario, type WholeRow } from "./cases.ts";
export * from "./outcomes.ts";
export { product, subsets } from "./product.ts";
export type * from "./schema.ts";
export * from "./script.ts";

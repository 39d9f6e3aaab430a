/** Everything that a table of cases is written with. */
export { fixedClock, steppingClock } from "../../fakes/clock.ts";
export { hostError } from "../../fakes/host.ts";
export { toValue } from "../../fakes/values.ts";
export { cases, type Entry, type Scenario, type WholeRow } from "./cases.ts";
export * from "./outcomes.ts";
export { product, subsets } from "./product.ts";
export { type Fc, type Property, search } from "./property.ts";
export type * from "./schema.ts";
export * from "./script.ts";

/** `capconf`: the contract that an adapter implements. */
export * from "../../adapter/index.ts";
export { serve } from "../../adapter/wire/index.ts";

export { NotImplemented } from "../not-implemented.ts";
export * from "./protocol.ts";
export { serve } from "./serve.ts";

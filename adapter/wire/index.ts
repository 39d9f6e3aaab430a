export * from "./protocol.ts";
export { serve } from "./serve.ts";

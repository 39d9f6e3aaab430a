/** The reference as a target, with an embedded engine that is loaded afresh for each mutant, tables and all. */
import { createRequire } from "node:module";
import type { EmbeddingAdapter } from "../../adapter/steps.ts";
import reference from "../../impl/index.ts";
import { type obey, readOrder } from "./switch.ts";

type Steps = Record<string, (params: unknown, host?: unknown) => unknown>;

function load(): { adapter: Steps; obey: typeof obey } {
  const require = createRequire(import.meta.url);
  const bundle = require.resolve("../../engine.cjs");
  delete require.cache[bundle];
  return require(bundle);
}

let engine = load();
let { mutant } = readOrder();

function step(name: string, params: unknown, host: unknown): unknown {
  const order = readOrder();
  if (order.mutant !== mutant) {
    try {
      engine.adapter.reset?.({}, host);
    } catch {
      // This only closes descriptors. What the last mutant does wrong here must not be blamed on the next.
    }
    engine = load();
    mutant = order.mutant;
  }
  engine.obey(order);
  return engine.adapter[name]?.(params, host);
}

const steps = Object.keys(engine.adapter).map((name) => [name, step.bind(null, name)]);

export default {
  ...reference,
  embedding: Object.fromEntries(steps) as EmbeddingAdapter,
  // Some mutants never start, and the default would wait a minute for each.
  acl: { ...reference.acl, startTimeoutMs: 4000 },
};

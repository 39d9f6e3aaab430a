// Connects capconf to your engine. Each step is one call on the engine's own API: pass everything on unchecked, and
// report what the engine said. The guide is node_modules/capconf/docs/write-an-adapter.md.
import type { EmbeddingAdapter } from "capconf";
import { ORDERS, restoreProcessEnv, setProcessEnv } from "./host.ts";

/** Replace each use with a function. Until then, the cases that need that step fail and name it. */
const unwritten = undefined;

/** Your engine's objects, by the handles that the kit chooses. */
const objects = new Map<string, unknown>();

const adapter: EmbeddingAdapter = {
  describe: () => ({
    name: "my-engine",
    languageRevision: "0.11",
    backends: ["tree"],
    phase: 2,
    // Add each order that you handle in the `obey` function that you give to `callHost`.
    orders: [...ORDERS],
  }),

  reset() {
    objects.clear();
    restoreProcessEnv();
    return {};
  },

  setProcessEnv({ key, value }) {
    setProcessEnv(key, value);
    return {};
  },

  buildEngine: unwritten, // capconf:typescript-stubs
};

export default adapter;

/** An adapter with no engine behind it, so that what is left is the kit's own cost. Every script completes. */
import type { EmbeddingAdapter } from "../../adapter/index.ts";

const HASH = "0".repeat(64);

export default {
  describe: () => ({ name: "idle", languageRevision: "0.11", backends: ["tree"], phase: 2, orders: [] }),
  buildEngine: () => ({ status: "ok" }),
  createContext: () => ({}),
  compile: () => ({ status: "ok", sourceHash: HASH }),
  link: () => ({ status: "ok", graphHash: HASH, scriptHash: HASH, modules: [] }),
  run: () => ({
    status: "finished",
    outcome: { kind: "Completed" },
    backend: "tree",
    text: { debug: "", display: "" },
  }),
} satisfies EmbeddingAdapter;

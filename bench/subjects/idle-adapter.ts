/** An adapter with no engine behind it, so that what is left is the kit's own cost. */
import type { EmbeddingAdapter, Outcome } from "../../adapter/index.ts";

const HASH = "0".repeat(64);
const COMPLETED = { kind: "Completed" } as const;
const FAILED: Outcome = { kind: "RuntimeError", error: { code: "name", safeMessage: "undefined name", trace: [] } };

/** Every `let` completes. Any other script fails, because the kit checks once that an engine can fail one. */
let outcome: Outcome = COMPLETED;

export default {
  describe: () => ({ name: "idle", languageRevision: "0.11", backends: ["tree"], phase: 2, orders: [] }),
  buildEngine: () => ({ status: "ok" }),
  createContext: () => ({}),
  compile({ source }: { source: string }) {
    outcome = source.startsWith("let ") ? COMPLETED : FAILED;
    return { status: "ok", sourceHash: HASH };
  },
  link: () => ({ status: "ok", graphHash: HASH, scriptHash: HASH, modules: [] }),
  run: () => ({
    status: "finished",
    outcome,
    backend: "tree",
    text: { debug: "", display: "" },
  }),
} satisfies EmbeddingAdapter;

import type { EmbeddingAdapter } from "../../adapter/steps.ts";
import type { CaseContext } from "../../harness/case.ts";
import { Embedding } from "../../harness/drivers/embedding/connection.ts";

/** What the runner would give a case, for an adapter in this process. */
export async function contextFor(adapter: EmbeddingAdapter, more: Partial<CaseContext> = {}): Promise<CaseContext> {
  const embedding = await Embedding.open(adapter);
  const places = { folder: ".", callerFolder: ".", callerEnv: {} };
  return {
    target: {
      ...places,
      definition: {},
      facts: { embedding: embedding.description },
      embedding: async () => embedding,
    },
    backend: "tree",
    seed: 1,
    stressSeconds: 0,
    timeoutMs: 10_000,
    scratch: () => {
      throw new Error("these tests have no scratch folder");
    },
    heartbeat: () => {},
    shared: (_, create) => create(() => ""),
    ...more,
  };
}

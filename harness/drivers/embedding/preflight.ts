import { FakeHost } from "../../../fakes/host.ts";
import { AdapterFault, CannotRun, NotImplemented } from "../../errors.ts";
import type { Embedding } from "./connection.ts";

/**
 * The handshake has succeeded by now, and anything later that is wrong with the engine is for a case to report.
 * What is left is `reset`: every case begins with it, so if it throws, none could show anything.
 */
export async function preflight(embedding: Embedding): Promise<void> {
  try {
    await embedding.begin(new FakeHost());
  } catch (error) {
    if (error instanceof NotImplemented) return;
    throw error instanceof AdapterFault ? new CannotRun(`the adapter cannot start a case: ${error.message}`) : error;
  }
}

import { Worker } from "node:worker_threads";
import type { CancellationToken } from "../engine.ts";

const CANCEL_LATER = `
  const { flag, afterMs } = process.getBuiltinModule("node:worker_threads").workerData;
  Atomics.wait(flag, 0, 0, afterMs);
  Atomics.store(flag, 0, 1);
`;

export function cancelFromThread(token: CancellationToken, afterMs: number): void {
  const workerData = { flag: token.share(), afterMs };
  // The worker needs none of this process's loaders.
  new Worker(CANCEL_LATER, { eval: true, workerData, execArgv: [], env: {} }).unref();
}

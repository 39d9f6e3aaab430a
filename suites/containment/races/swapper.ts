/** Changes a tree on disk from another thread, as fast as an engine can notice. */
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { Phase } from "../trial.ts";

/**
 * It sleeps between phases, and does not spin: on a single core a waking thread interrupts the engine at once, at any
 * point of an operation, where a spinning one gets a turn only every few milliseconds. The sleeps vary so that the two
 * cannot fall into step. A call fails whenever the engine has removed or made the entry, which is harmless.
 *
 * Plain JavaScript, because a worker on Node 20 does not inherit a TypeScript loader.
 */
const SOURCE = `
const fs = require("node:fs");
const { parentPort } = require("node:worker_threads");
Error.stackTraceLimit = 0;
parentPort.on("message", ({ phases, stop }) => {
  parentPort.postMessage("started");
  while (Atomics.load(stop, 0) === 0) {
    for (const phase of phases) {
      for (const [call, ...words] of phase) try { fs[call](...words); } catch {}
      Atomics.wait(stop, 0, 0, Math.random() * 0.1);
    }
  }
  parentPort.postMessage("stopped");
});
`;

/** Kept between races, since starting a thread costs as much as a short race does. */
const idle: Worker[] = [];

/** Goes through `phases` over and over until `body` ends, and then as far as the last of them. */
export async function whileSwapping<T>(top: string, phases: Phase[], body: () => Promise<T>): Promise<T> {
  const placed = phases.map((phase) =>
    phase.map(([call, ...words]) => [
      call,
      ...words.map((word, at) => (call === "symlinkSync" && at === 0 ? word : `${top}/${word}`)),
    ]),
  );
  const worker = idle.pop() ?? new Worker(SOURCE, { eval: true, execArgv: [] });
  const stop = new Int32Array(new SharedArrayBuffer(4));
  worker.ref();
  worker.postMessage({ phases: placed, stop });
  await once(worker, "message");
  try {
    return await body();
  } finally {
    Atomics.store(stop, 0, 1);
    await once(worker, "message");
    worker.unref();
    idle.push(worker);
  }
}

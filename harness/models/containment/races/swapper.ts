/** Changes a tree on disk from another thread, as fast as an engine can notice. */
import { once } from "node:events";
import { utimesSync } from "node:fs";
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
parentPort.on("message", ({ root, phases, stop }) => {
  parentPort.postMessage("started");
  while (fs.statSync(root, { throwIfNoEntry: false })?.mtimeMs === 0 && Atomics.wait(stop, 0, 0, 1) === "timed-out");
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

/**
 * Goes through `phases` over and over, from the moment that the engine changes the folder `root` until `body` ends.
 * Swapping while a command starts up would only slow it down.
 */
export async function whileSwapping<T>(top: string, phases: Phase[], body: () => Promise<T>): Promise<T> {
  const placed = phases.map((phase) =>
    phase.map(([call, ...words]) => [
      call,
      ...words.map((word, at) => (call === "symlinkSync" && at === 0 ? word : `${top}/${word}`)),
    ]),
  );
  const worker = idle.pop() ?? new Worker(SOURCE, { eval: true, execArgv: [] });
  const stop = new Int32Array(new SharedArrayBuffer(4));
  const root = `${top}/root`;
  utimesSync(root, 0, 0);
  worker.ref();
  worker.postMessage({ root, phases: placed, stop });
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

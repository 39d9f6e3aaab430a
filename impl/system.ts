/** The defaults that come from the machine. No other file of the core reaches the OS. */
import { availableParallelism } from "node:os";
import type { MonotonicClock } from "./budgets/resources.ts";
import type { Admission } from "./execution/scheduler.ts";

export const systemClock: MonotonicClock = {
  now: () => process.hrtime.bigint(),
  idle: () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1),
};

/** For audit timestamps. A script never sees it. */
export function unixNanos(): bigint {
  return BigInt(Date.now()) * 1_000_000n;
}

export function defaultAdmission(): Admission {
  return { maxActive: Math.min(availableParallelism(), 64), maxQueued: 256 };
}

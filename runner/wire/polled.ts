/**
 * Reads and writes FIFOs without the event loop's help. macOS tells of a write to a FIFO only once it is complete, and
 * one of more than 8 KiB is complete only once it has been read.
 */
import { closeSync, readSync, writeSync } from "node:fs";
import { Writable } from "node:stream";
import type { Ends, PipeListener } from "./pipes.ts";

/** An answer usually comes within this time of the last traffic, and is looked for without a pause. */
const EAGER_MS = 2;
const LONGEST_PAUSE_MS = 10;

function unlessBusy(transfer: () => number): number | undefined {
  try {
    return transfer();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EAGAIN") return undefined;
    throw error;
  }
}

/** Both descriptors are non-blocking. */
export function polledEnds(readFrom: number, writeTo: number, listener: PipeListener): Ends {
  const buffer = Buffer.allocUnsafe(64 * 1024);
  let unsent: { bytes: Buffer; done(error?: Error): void } | undefined;
  let [reading, closed, lastTraffic] = [true, false, performance.now()];
  let pause: NodeJS.Timeout | undefined;

  function send(): void {
    if (!unsent || closed) return;
    const { bytes, done } = unsent;
    try {
      const length = unlessBusy(() => writeSync(writeTo, bytes));
      if (!length) return;
      lastTraffic = performance.now();
      unsent = length < bytes.length ? { bytes: bytes.subarray(length), done } : undefined;
      if (!unsent) done();
    } catch (error) {
      unsent = undefined;
      done(error as Error);
    }
  }

  function receive(): void {
    const length = unlessBusy(() => readSync(readFrom, buffer, 0, buffer.length, null));
    if (length === undefined) return;
    lastTraffic = performance.now();
    reading = length > 0;
    if (reading) listener.data(buffer.subarray(0, length));
    else listener.end();
  }

  function poll(): void {
    pause = undefined;
    send();
    if (reading && !closed) receive();
    if (closed) return;
    const quietMs = performance.now() - lastTraffic;
    if (quietMs < EAGER_MS) setImmediate(poll);
    else pause = setTimeout(poll, Math.min(quietMs / 10, LONGEST_PAUSE_MS));
  }

  const writer = new Writable({
    write(bytes: Buffer, _, done): void {
      unsent = { bytes, done };
      send();
      if (!pause) return;
      clearTimeout(pause);
      pause = undefined;
      setImmediate(poll);
    },
  });
  setImmediate(poll);
  return {
    writer,
    close(): void {
      if (closed) return;
      closed = true;
      clearTimeout(pause);
      for (const descriptor of [readFrom, writeTo]) closeSync(descriptor);
    },
  };
}

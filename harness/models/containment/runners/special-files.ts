/** FIFOs and sockets for a tree on disk, and a watch that lets no engine wait on a FIFO for long. */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, linkSync, openSync } from "node:fs";
import { createServer } from "node:net";
import { basename, dirname } from "node:path";
import { Worker } from "node:worker_threads";

/** This machine cannot hold a trial's tree. */
export class CannotBuild extends Error {}

export function needLinux(): void {
  if (process.platform !== "linux") throw new CannotBuild("the kit makes these names and special files only on Linux");
}

/** Makes one at `path`, unless it is there. Nothing listens on the socket. */
export function makeSpecial(kind: "fifo" | "socket", path: string): void {
  needLinux();
  if (existsSync(path)) return;
  if (kind === "fifo") {
    try {
      execFileSync("mkfifo", [path]);
    } catch {
      throw new CannotBuild("this machine cannot make a FIFO with mkfifo");
    }
    return;
  }
  // A socket's path must be short, and closing the server removes that name.
  const folder = openSync(dirname(path), "r");
  const bound = `/proc/self/fd/${folder}/${basename(path)}~`;
  const server = createServer().on("error", () => {});
  try {
    server.listen({ path: bound, exclusive: true });
    linkSync(bound, path);
  } catch {
    throw new CannotBuild("this machine cannot make a socket file");
  } finally {
    server.close();
    closeSync(folder);
  }
}

/**
 * Opens and closes each end in turn, which releases whoever waits at the other. A thread, because an engine in this
 * process blocks the event loop; plain JavaScript, as the swapper is.
 */
const SOURCE = `
const fs = require("node:fs");
const { fifos, met, stop } = require("node:worker_threads").workerData;
const { O_RDONLY, O_WRONLY, O_NONBLOCK } = fs.constants;
function meets(path, flag, isThere) {
  let end;
  try {
    end = fs.openSync(path, flag | O_NONBLOCK);
    return isThere(end);
  } catch (error) {
    return error.code === "EAGAIN";
  } finally {
    if (end !== undefined) fs.closeSync(end);
  }
}
while (Atomics.wait(stop, 0, 0, 40) === "timed-out") {
  fifos.forEach((path, index) => {
    if (meets(path, O_WRONLY, () => true) || meets(path, O_RDONLY, (end) => fs.readSync(end, Buffer.alloc(1)) > 0)) met[index] = 1;
  });
}
`;

/** Runs `body`, and gives with its result the FIFOs at which something was waiting. */
export async function watching<T>(fifos: string[], body: () => Promise<T>): Promise<[T, string[]]> {
  if (fifos.length === 0) return [await body(), []];
  const [met, stop] = [
    new Int32Array(new SharedArrayBuffer(4 * fifos.length)),
    new Int32Array(new SharedArrayBuffer(4)),
  ];
  const worker = new Worker(SOURCE, { eval: true, execArgv: [], workerData: { fifos, met, stop } });
  const ended = once(worker, "exit");
  await once(worker, "online");
  const result = await body().finally(() => {
    Atomics.store(stop, 0, 1);
    Atomics.notify(stop, 0);
    return ended;
  });
  return [result, fifos.filter((_, index) => met[index])];
}

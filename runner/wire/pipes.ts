/** The kit's end of the channel: two named pipes, which any language opens as ordinary files. */
import { execFile } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, openSync } from "node:fs";
import { createServer, type Server, Socket } from "node:net";
import { basename, join } from "node:path";
import { PassThrough, type Writable } from "node:stream";
import { promisify } from "node:util";
import { polledEnds } from "./polled.ts";

export interface PipeListener {
  /** The chunk's memory is used again after the call. */
  data(chunk: Buffer): void;
  end(): void;
}

export interface Pipes {
  /** The path that the adapter reads from. */
  toAdapter: string;
  /** The path that the adapter writes to. */
  fromAdapter: string;
  writer: Writable;
  /** Call once the adapter has opened both paths. Until then, their closing goes unseen. */
  opened(): void;
  close(): void;
}

const ignore = (): void => {};

/** The kit's two descriptors, at work. */
export type Ends = Pick<Pipes, "writer" | "close">;

function watchedEnds(readFrom: number, writeTo: number, listener: PipeListener): Ends {
  const writer = new Socket({ fd: writeTo, readable: false });
  const buffer = Buffer.allocUnsafe(64 * 1024);
  const onread = { buffer, callback: (length: number): void => listener.data(buffer.subarray(0, length)) };
  const reading = { fd: readFrom, writable: false, onread };
  const reader = new Socket(reading).on("end", listener.end).on("error", listener.end).resume();
  const close = (): void => {
    reader.destroy();
    writer.destroy();
  };
  return { writer, close };
}

async function openFifos(folder: string, listener: PipeListener, endsOf: typeof watchedEnds): Promise<Pipes> {
  const toAdapter = join(folder, "to-adapter");
  const fromAdapter = join(folder, "from-adapter");
  await promisify(execFile)("mkfifo", [toAdapter, fromAdapter]);
  const open = (path: string, access: number): number => openSync(path, access | constants.O_NONBLOCK);

  // The kit holds the adapter's ends too until it has come, so that no open blocks and no read sees an early end.
  const standIns = [open(toAdapter, constants.O_RDONLY)];
  const [writeTo, readFrom] = [open(toAdapter, constants.O_WRONLY), open(fromAdapter, constants.O_RDONLY)];
  standIns.push(open(fromAdapter, constants.O_WRONLY));
  const ends = endsOf(readFrom, writeTo, listener);

  const opened = (): void => standIns.splice(0).forEach(closeSync);
  const close = (): void => {
    opened();
    ends.close();
  };
  return { toAdapter, fromAdapter, writer: ends.writer.on("error", ignore), opened, close };
}

async function openWindowsPipes(folder: string, listener: PipeListener): Promise<Pipes> {
  const sockets: Socket[] = [];
  const servers: Server[] = [];
  async function listen(name: string, accept: (socket: Socket) => void): Promise<string> {
    const path = `\\\\.\\pipe\\${basename(folder)}-${name}`;
    const server = createServer({ allowHalfOpen: true }, (socket) => {
      sockets.push(socket.on("error", ignore));
      accept(socket);
    });
    servers.push(server);
    await once(server.listen(path), "listening");
    return path;
  }
  const writer = new PassThrough();
  const toAdapter = await listen("to-adapter", (socket) => writer.pipe(socket));
  const fromAdapter = await listen("from-adapter", (socket) =>
    socket.on("data", listener.data).on("end", listener.end),
  );
  const opened = (): void => {
    for (const server of servers.splice(0)) server.close();
  };
  const close = (): void => {
    opened();
    for (const socket of sockets) socket.destroy();
  };
  return { toAdapter, fromAdapter, writer, opened, close };
}

/** Makes a channel that is named after, or lies in, the private `folder`. */
export function openPipes(
  folder: string,
  listener: PipeListener,
  platform: NodeJS.Platform = process.platform,
): Promise<Pipes> {
  if (platform === "win32") return openWindowsPipes(folder, listener);
  return openFifos(folder, listener, platform === "darwin" ? polledEnds : watchedEnds);
}

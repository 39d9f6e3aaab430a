/** HTTP to one loopback port. It is Node's plain client: no proxy applies, and a call costs less than with `fetch`. */
import { once } from "node:events";
import { type Agent, type IncomingMessage, type OutgoingHttpHeaders, request } from "node:http";
import { type AddressInfo, connect, createServer } from "node:net";

export const LOOPBACK = "127.0.0.1";

const LONGEST_HEADERS = 2 ** 20;
/** These say that this machine has run out of something. */
const LOCAL_FAILURES = ["EMFILE", "ENFILE", "ENOMEM", "ENOBUFS", "EADDRNOTAVAIL"];

/** The server broke off an exchange, or broke the protocol. Any other error is not its doing. */
export class BrokenExchange extends Error {}

export interface HttpRequest {
  method?: string;
  path: string;
  /** An undefined one is not sent. */
  headers: OutgoingHttpHeaders;
  body?: string;
  /** Default: a connection of its own. */
  agent?: Agent;
  signal?: AbortSignal;
  /** Runs once the headers are on their way; the body follows when it is done. */
  beforeBody?(): Promise<void>;
}

/** Resolves when the reply's headers have come. */
export function send(
  port: number,
  { body, beforeBody, method = "POST", agent, path, signal, ...rest }: HttpRequest,
): Promise<IncomingMessage> {
  const headers = Object.fromEntries(Object.entries(rest.headers).filter(([, value]) => value !== undefined));
  return new Promise((resolve, reject) => {
    const options = { host: LOOPBACK, port, method, path, headers, signal, maxHeaderSize: LONGEST_HEADERS };
    const outgoing = request({ ...options, agent: agent ?? false }, resolve);
    outgoing.on("error", (error: NodeJS.ErrnoException) =>
      reject(LOCAL_FAILURES.includes(error.code ?? "") ? error : new BrokenExchange(error.message)),
    );
    if (!beforeBody) {
      outgoing.end(body);
      return;
    }
    outgoing.setHeader("content-length", Buffer.byteLength(body ?? ""));
    outgoing.write("", () => beforeBody().then(() => outgoing.end(body), reject));
  });
}

/** Far cheaper than a request that fails. */
export async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, LOOPBACK);
  const connected = await once(socket, "connect").catch(() => undefined);
  socket.destroy();
  return connected !== undefined;
}

/** The port if nothing listens on it; given 0, any such port. */
export async function vacantPort(port = 0): Promise<number | undefined> {
  const listener = createServer().listen(port, LOOPBACK);
  try {
    await once(listener, "listening");
  } catch (error) {
    if (port === 0) throw error;
    return undefined;
  }
  const bound = (listener.address() as AddressInfo).port;
  await once(listener.close(), "close");
  return bound;
}

/** HTTP to one loopback port. It is Node's plain client: no proxy applies, and a call costs less than with `fetch`. */
import { once } from "node:events";
import { type Agent, type IncomingMessage, type OutgoingHttpHeaders, request } from "node:http";
import { type AddressInfo, connect, createServer } from "node:net";
import { text } from "node:stream/consumers";

export const LOOPBACK = "127.0.0.1";

const LONGEST_REPLY = 8 * 1024 * 1024;

export interface HttpRequest {
  method?: string;
  path: string;
  /** An undefined one is not sent. */
  headers: OutgoingHttpHeaders;
  body?: string;
  /** Default: a connection of its own. */
  agent?: Agent;
  /** Runs once the headers are on their way; the body follows when it is done. */
  beforeBody?(): Promise<void>;
}

/** Resolves when the reply's headers have come. */
export function send(
  port: number,
  { body, beforeBody, method = "POST", agent, path, ...rest }: HttpRequest,
): Promise<IncomingMessage> {
  const headers = Object.fromEntries(Object.entries(rest.headers).filter(([, value]) => value !== undefined));
  return new Promise((resolve, reject) => {
    const outgoing = request({ host: LOOPBACK, port, method, path, headers, agent: agent ?? false }, resolve).on(
      "error",
      reject,
    );
    if (!beforeBody) {
      outgoing.end(body);
      return;
    }
    outgoing.setHeader("content-length", Buffer.byteLength(body ?? ""));
    outgoing.write("", () => beforeBody().then(() => outgoing.end(body), reject));
  });
}

async function* capped(reply: IncomingMessage): AsyncIterable<Buffer> {
  let length = 0;
  for await (const chunk of reply) {
    length += chunk.length;
    if (length > LONGEST_REPLY) throw new Error(`a reply is longer than ${LONGEST_REPLY} bytes`);
    yield chunk;
  }
}

/** Only an event stream is given as a stream, because making one costs more than the rest of a call. */
export function toResponse(reply: IncomingMessage): Response {
  const status = reply.statusCode ?? 500;
  const headers = Object.entries(reply.headers).map(([name, value]): [string, string] => [name, String(value)]);
  const streams = /text\/event-stream/i.test(reply.headers["content-type"] ?? "") && ![204, 205, 304].includes(status);
  if (streams) return new Response(capped(reply) as unknown as ReadableStream, { status, headers });
  const body = text(capped(reply));
  // The client reads no body that it has no use for.
  body.catch(() => {});
  return Object.assign(new Response(null, { status, headers }), {
    text: () => body,
    json: () => body.then(JSON.parse),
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

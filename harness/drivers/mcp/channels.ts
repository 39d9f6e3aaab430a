/**
 * The three transports of MCP. The official client would not do: it sends no batch, and it drops or throws on a reply
 * that breaks a schema, where the kit must still search that reply.
 */
import type { ChildProcess } from "node:child_process";
import { Agent, type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import type { Readable } from "node:stream";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { BrokenExchange, type HttpRequest, LOOPBACK, send } from "./http.ts";
import { isObject, type JsonObject, parseJson } from "./json.ts";

const LONGEST_REPLY = 2 ** 27;
/** How long to wait for an answer that need not come. */
const PATIENCE_MS = 500;
/** A stream of the newer transport looks the same as the old one's, until it fails to name an endpoint. */
const ENDPOINT_PATIENCE_MS = 1000;

/** What to change in the HTTP request that carries a message. */
export type Override = Partial<Pick<HttpRequest, "headers" | "beforeBody">>;

export interface Sending extends Override {
  /** The server may never answer: it is a batch, a notification, or was sent out of turn. */
  mayGoUnanswered?: boolean;
}

/** All that came back for one message or batch. */
export interface Heard {
  status?: number;
  sessionId?: string;
  location?: string;
  /** The JSON-RPC responses to it. */
  responses: JsonObject[];
  /** The notifications and requests that the server sent meanwhile. */
  notices?: JsonObject[];
  /** Everything, as it was sent. */
  text: string;
}

export type Body = JsonObject | JsonObject[];

export interface Channel {
  /** Whether the server keeps something for it even without a session ID. */
  readonly holdsStream?: boolean;
  /** Is given each request that the server makes of the kit. */
  onRequest?(request: JsonObject): void;
  post(body: Body, sending: Sending): Promise<Heard>;
  close(): void;
}

/** Gathers what a server says until each request of a body has its response. */
class Inbox {
  readonly done: Promise<void>;
  finish: () => void = () => {};
  fail: (error: unknown) => void = () => {};
  readonly #responses: JsonObject[] = [];
  readonly #notices: JsonObject[] = [];
  readonly #texts: string[] = [];
  readonly #awaited: Set<string>;
  readonly #expectsAny: boolean;

  constructor(body: Body | undefined) {
    this.#awaited = new Set([body ?? []].flat().flatMap(({ id }) => (id === undefined ? [] : JSON.stringify(id))));
    this.#expectsAny = this.#awaited.size > 0;
    this.done = new Promise((resolve, reject) => {
      this.finish = resolve;
      this.fail = reject;
    });
    this.done.catch(() => {});
  }

  add(text: string, messages: JsonObject[]): void {
    this.#texts.push(text);
    for (const message of messages) {
      if (message.method !== undefined) this.#notices.push(message);
      else if (this.#awaited.delete(JSON.stringify(message.id))) this.#responses.push(message);
    }
    if (this.#expectsAny && this.#awaited.size === 0) this.finish();
  }

  async heard(mayGoUnanswered = false): Promise<Heard> {
    const timer = mayGoUnanswered ? setTimeout(this.finish, PATIENCE_MS) : undefined;
    await this.done.finally(() => clearTimeout(timer));
    return { responses: this.#responses, notices: this.#notices, text: this.#texts.join("\n") };
  }
}

function deliver(text: string, inboxes: Iterable<Inbox>, onRequest: Channel["onRequest"]): void {
  const messages = [parseJson(text)].flat().filter(isObject);
  for (const message of messages) if (message.method !== undefined && message.id !== undefined) onRequest?.(message);
  for (const inbox of inboxes) inbox.add(text, messages);
}

/** The limit is the kit's own, so passing it is no `BrokenExchange`. `take` says whether a message ended in the chunk. */
function follow(stream: Readable, take: (chunk: string) => boolean | undefined, fail: (error: unknown) => void): void {
  let length = 0;
  stream.on("error", (error) => fail(new BrokenExchange(error.message)));
  stream.setEncoding("utf8").on("data", (chunk: string) => {
    try {
      length = take(chunk) ? 0 : length + chunk.length;
      if (length > LONGEST_REPLY) throw new Error(`the kit cannot read a reply of over ${LONGEST_REPLY} characters`);
    } catch (error) {
      fail(error);
      stream.destroy();
    }
  });
}

function followEvents(stream: Readable, take: (event: EventSourceMessage) => void, fail: Inbox["fail"]): void {
  const events: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (event) => events.push(event) });
  const feed = (chunk: string): boolean => {
    parser.feed(chunk);
    return events.splice(0).map(take).length > 0;
  };
  follow(stream, feed, fail);
}

function isEventStream({ headers }: IncomingMessage): boolean {
  return /text\/event-stream/i.test(headers["content-type"] ?? "");
}

/** One request of the streamable HTTP transport. */
export async function exchange(
  port: number,
  request: Omit<HttpRequest, "body"> & Sending,
  body?: Body,
  onRequest?: Channel["onRequest"],
): Promise<Heard> {
  const accepted = { accept: "application/json, text/event-stream", "content-type": body && "application/json" };
  const headers = { ...accepted, ...request.headers };
  const reply = await send(port, { ...request, headers, body: body && JSON.stringify(body) });
  const inbox = new Inbox(body);
  const chunks: string[] = [];
  if (isEventStream(reply)) followEvents(reply, ({ data }) => deliver(data, [inbox], onRequest), inbox.fail);
  else follow(reply, (chunk) => void chunks.push(chunk), inbox.fail);
  reply.on("end", () => {
    if (chunks.length > 0) deliver(chunks.join(""), [inbox], onRequest);
    inbox.finish();
  });
  try {
    return {
      ...(await inbox.heard(request.mayGoUnanswered)),
      status: reply.statusCode,
      sessionId: reply.headers["mcp-session-id"]?.toString(),
      location: reply.headers.location,
    };
  } finally {
    // A stream that ends soon after its response leaves the socket fit for the next call.
    if (!reply.complete) setTimeout(() => reply.complete || reply.destroy(), PATIENCE_MS).unref();
  }
}

export class StreamableChannel implements Channel {
  onRequest: Channel["onRequest"];
  readonly #port: number;
  readonly #path: string;
  /** The calls of a connection share a socket. An idle one is dropped before a server would close it under us. */
  readonly #agent = new Agent({ keepAlive: true, timeout: 1000 });

  constructor(port: number, path: string) {
    this.#port = port;
    this.#path = path;
  }

  post(body: Body, sending: Sending): Promise<Heard> {
    const request = { headers: {}, ...sending, path: this.#path, agent: this.#agent };
    return exchange(this.#port, request, body, this.onRequest);
  }

  endSession(headers: OutgoingHttpHeaders): Promise<void> {
    return endSession(this.#port, this.#path, headers);
  }

  close(): void {
    this.#agent.destroy();
  }
}

/** A server need not let a client end a session, so whatever it does about this is no failure. */
export async function endSession(port: number, path: string, headers: OutgoingHttpHeaders): Promise<void> {
  const request = { method: "DELETE", path, headers, signal: AbortSignal.timeout(4 * PATIENCE_MS) };
  await exchange(port, { ...request, mayGoUnanswered: true }).catch(() => {});
}

/** A transport on which every answer comes down one stream. */
abstract class SharedStream {
  onRequest: Channel["onRequest"];
  readonly #inboxes = new Set<Inbox>();
  #broken: unknown;

  protected hear(text: string): void {
    deliver(text, this.#inboxes, this.onRequest);
  }

  protected fail = (error: unknown): void => {
    this.#broken ??= error;
    for (const inbox of this.#inboxes) inbox.fail(error);
  };

  /** Gives an HTTP reply that turned the body away, if there was one. */
  protected abstract write(body: Body, sending: Sending): Promise<Heard | undefined>;

  async post(body: Body, sending: Sending): Promise<Heard> {
    if (this.#broken) throw this.#broken;
    const inbox = new Inbox(body);
    this.#inboxes.add(inbox);
    try {
      const refusal = await this.write(body, sending);
      const isRequest = Array.isArray(body) || (body.id !== undefined && body.method !== undefined);
      if (!isRequest) inbox.finish();
      return refusal ?? (await inbox.heard(sending.mayGoUnanswered));
    } finally {
      this.#inboxes.delete(inbox);
    }
  }
}

export class PipeChannel extends SharedStream implements Channel {
  readonly #child: ChildProcess;
  #unfinished = "";
  /** The latest line that was not JSON. */
  #stray = "";

  constructor(child: ChildProcess) {
    super();
    this.#child = child;
    const take = (chunk: string): boolean => {
      const lines = chunk.split("\n");
      lines[0] = this.#unfinished + lines[0];
      this.#unfinished = lines.pop() ?? "";
      for (const line of lines) {
        if (!/^\s*(\{\s*"|\[\s*\{|$)/.test(line)) this.#stray = line;
        this.hear(line);
      }
      return lines.length > 0;
    };
    if (child.stdout) follow(child.stdout, take, this.fail);
    child.stdout?.on("end", () => this.fail(new BrokenExchange("the server closed its output")));
  }

  /** What its stdout shows of why no answer has come. */
  get silence(): string {
    const shown = (text: string): string => JSON.stringify(text.slice(0, 80));
    if (this.#unfinished) return `its stdout ends in ${shown(this.#unfinished)}, with no newline`;
    if (this.#stray) return `its stdout holds ${shown(this.#stray)}, and over stdio each line must be one message`;
    return "its stdout holds no answer, and each must be flushed";
  }

  protected async write(body: Body): Promise<undefined> {
    this.#child.stdin?.write(`${JSON.stringify(body)}\n`);
  }

  close(): void {}
}

/** HTTP+SSE: a GET opens the stream, whose first event names the address to post to. */
export class SseChannel extends SharedStream implements Channel {
  readonly holdsStream = true;
  readonly #port: number;
  readonly #closing = new AbortController();
  readonly #endpoint: Promise<string | Heard>;

  constructor(port: number, path: string, authorization?: string) {
    super();
    this.#port = port;
    this.#endpoint = this.#open(path, authorization);
  }

  async #open(path: string, authorization?: string): Promise<string | Heard> {
    const headers = { accept: "text/event-stream", authorization };
    const notServed: Heard = { status: 404, responses: [], text: "" };
    let timer: NodeJS.Timeout | undefined;
    const opening = new Promise<string | Heard>((resolve) => {
      timer = setTimeout(() => resolve(notServed), ENDPOINT_PATIENCE_MS);
      const listen = (reply: IncomingMessage): void => {
        const status = reply.statusCode ?? 0;
        if (status !== 200 || !isEventStream(reply)) resolve(status >= 400 ? { ...notServed, status } : notServed);
        // Some servers of the newer transport begin a session for any request that names none.
        const sessionId = reply.headers["mcp-session-id"];
        if (sessionId) void endSession(this.#port, path, { authorization, "mcp-session-id": sessionId });
        const take = ({ event, data }: EventSourceMessage): void => {
          if (event !== "endpoint") {
            this.hear(data);
            return;
          }
          // Whatever host it names, the kit talks only to the port that it gave the server.
          const url = URL.parse(data, `http://${LOOPBACK}${path}`);
          resolve(url ? url.pathname + url.search : notServed);
        };
        followEvents(reply, take, this.fail);
        reply.on("end", () => {
          resolve(notServed);
          this.fail(new BrokenExchange("the server ended the event stream"));
        });
      };
      const request = { method: "GET", path, headers, signal: this.#closing.signal };
      send(this.#port, request).then(listen, () => resolve(notServed));
    });
    return opening.finally(() => clearTimeout(timer));
  }

  protected async write(body: Body, sending: Sending): Promise<Heard | undefined> {
    const path = await this.#endpoint;
    if (typeof path !== "string") return path;
    const receipt = await exchange(this.#port, { headers: {}, ...sending, path }, body);
    return (receipt.status ?? 0) >= 300 || receipt.responses.length > 0 ? receipt : undefined;
  }

  close(): void {
    this.#closing.abort();
  }
}

/** A running server, as cases talk to it. Every exchange is timed, and told to the observer. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Tool } from "@modelcontextprotocol/client";
import type { Arguments } from "../../models/acl/model.ts";
import {
  type Channel,
  endSession,
  exchange,
  type Heard,
  PipeChannel,
  type Sending,
  SseChannel,
  StreamableChannel,
} from "./channels.ts";
import { ADMIN, LOCAL, token } from "./config.ts";
import { McpConnection, wholeList } from "./connection.ts";
import { BrokenExchange, type HttpRequest, LOOPBACK } from "./http.ts";
import type { JsonObject } from "./json.ts";
import { ConnectionPool } from "./pool.ts";
import type { ServerProcess } from "./process.ts";
import { type Reply, replyOfCall, replyOfRequest } from "./reply.ts";
import {
  argumentHeaders,
  describeWay,
  greeting,
  jsonRpc,
  type Message,
  NEWEST,
  type Revision,
  routingHeaders,
  USUAL,
  type Way,
  WITH_BATCHES,
} from "./revisions.ts";
import { toolsIn } from "./schemas.ts";
import { ScratchStore } from "./store.ts";

export type { Message };

export const EXIT_GRACE_MS = 200;

/** Whoever is using the server now. */
export interface Observer {
  requestLimitMs: number;
  /** Called before each exchange, and while a start is awaited. */
  heartbeat(note: string): void;
  record(exchange: Exchange): void;
}

export interface Exchange {
  server: AclServer;
  client?: string;
  request: string;
  args?: Arguments;
  reply: Reply | number;
}

/** The server died, hung or broke the protocol. It is not used again. */
export class ServerLost extends Error {
  readonly process: ServerProcess;
  readonly timedOut: boolean;

  constructor(message: string, process: ServerProcess, timedOut = false) {
    super(message);
    this.process = process;
    this.timedOut = timedOut;
  }
}

export interface CallOptions extends Sending, Way {
  /** The name of the MCP connection to use, opened with the first token that it carries. Default: the client's. */
  connection?: string;
}

export interface RawRequest extends Partial<Pick<HttpRequest, "method" | "path">>, Pick<Way, "revision"> {
  authorization?: string;
  /** A list is sent as a JSON-RPC batch. */
  message?: Message | Message[];
  /** The MCP session to send it in. */
  sessionId?: string;
  headers?: Record<string, string>;
}

/** In a raw request it stands for the greeting of whichever revision is spoken. */
export const INITIALIZE: Message = greeting(USUAL);

export function bearer(secret: string): string {
  return `Bearer ${secret}`;
}

export class AclServer {
  readonly process: ServerProcess;
  readonly store: ScratchStore;
  observer: Observer;
  /** Where MCP is served. */
  path: string;
  /** What is spoken unless a call names another. Over stdio it is the only one. */
  revision: Revision = USUAL;
  /** How calls come in while `over` runs. */
  way: Way | undefined;
  readonly #callable: Set<string>;
  readonly #pool = new ConnectionPool();
  readonly #tools = new Map<string, Tool[]>();
  #pipe: PipeChannel | undefined;
  #lost: ServerLost | undefined;

  constructor(process: ServerProcess, callable: Set<string>, observer: Observer) {
    this.process = process;
    this.path = process.profile.endpoint;
    this.store = new ScratchStore(process);
    this.#callable = callable;
    this.observer = observer;
  }

  /** Runs `body` with every call coming in this way, but for the administrator's, which prepare and witness. */
  async over<T>(way: Way, body: () => Promise<T>): Promise<T> {
    this.way = way;
    try {
      return await body();
    } finally {
      this.way = undefined;
    }
  }

  async call(client: string, tool: string, args: Arguments = {}, options: CallOptions = {}): Promise<Reply> {
    const heard = await this.#request(
      client,
      { method: "tools/call", params: { name: tool, arguments: args } },
      options,
    );
    return this.#recorded(client, tool, args, options, replyOfCall(heard, this.process.profile.refusal));
  }

  /** A request of any other method. The reply's `body` is its result. */
  async ask(client: string, message: Message, options: CallOptions = {}): Promise<Reply> {
    const heard = await this.#request(client, message, options);
    return this.#recorded(client, message.method, message.params ?? {}, options, replyOfRequest(heard));
  }

  /** Sends a batch, or one message with no ID. A server need not answer either. */
  async post(client: string, messages: Message | [Message, ...Message[]]): Promise<Reply> {
    const all = [messages].flat();
    for (const message of all) this.#maySend(message);
    const request = Array.isArray(messages) ? "a batch" : "a notification";
    const posting = this.#use(client, {}, (connection) =>
      Array.isArray(messages) ? connection.batch(messages) : connection.notify(messages),
    );
    const heard = await this.#timed(`${client} sends ${request}`, posting);
    return this.#recorded(client, request, { messages: all }, {}, replyOfRequest(heard));
  }

  /** What the administrator is shown, from every page. */
  async tools(way: Way = this.way ?? {}): Promise<Tool[]> {
    const key = describeWay(this.#wayOf(ADMIN, way));
    const known = this.#tools.get(key);
    if (known) return known;
    const tools = toolsIn(
      await wholeList("tools/list", "tools", async (message) => {
        const reply = replyOfRequest(await this.#request(ADMIN, message, way));
        // Another way in may be meant for something else than tools.
        if (reply.kind === "answered" || way.revision) return reply.body;
        throw await this.#lose(`tools/list: ${reply.text.slice(0, 200)}`);
      }),
    );
    this.#tools.set(key, tools);
    return tools;
  }

  /** Opens a connection, untimed. One that the server does not welcome is closed again. */
  async greet(way: Way = {}, client: string = ADMIN, name?: string): Promise<McpConnection> {
    const options = { ...way, connection: name };
    let welcomed = false;
    try {
      return await this.#use(client, options, async (connection) => {
        await connection.open();
        welcomed = connection.agreed !== undefined;
        return connection;
      });
    } finally {
      if (!welcomed) await this.#pool.close(this.#keyOf(client, options));
    }
  }

  /** One HTTP request outside any MCP connection, neither timed nor recorded. A session that it begins is ended. */
  async send({ method, path = this.path, message, sessionId, ...raw }: RawRequest): Promise<Heard> {
    const { revision = this.revision } = raw;
    const messages = [message ?? []].flat().map((each) => (each === INITIALIZE ? greeting(revision) : each));
    for (const each of messages) this.#maySend(each);
    const [first] = messages;
    const authorization = raw.authorization && this.process.withSecrets(raw.authorization);
    const routing = first && revision === NEWEST && { ...routingHeaders(first), ...(await this.#mirrored(first, {})) };
    const headers = { "mcp-session-id": sessionId, authorization, ...routing, ...raw.headers };
    const requests = messages.map((each, id) =>
      jsonRpc(each, revision, each.method.startsWith("notifications/") ? undefined : id),
    );
    const request = { method, path: this.process.withSecrets(path), headers, mayGoUnanswered: true };
    const heard = await exchange(this.process.port, request, Array.isArray(message) ? requests : requests[0]);
    if (heard.sessionId && heard.sessionId !== sessionId)
      await endSession(this.process.port, request.path, { authorization, "mcp-session-id": heard.sessionId });
    return heard;
  }

  /** Opens a session for raw requests, if the server keeps any: it turns away a call outside one before the guard. */
  openSession({
    path = this.path,
    authorization,
  }: Pick<RawRequest, "path" | "authorization">): Promise<string | undefined> {
    const { port } = this.process;
    const secret = authorization && this.process.withSecrets(authorization);
    const opening = this.#pool.use(
      JSON.stringify([path, authorization]),
      () => new McpConnection(new StreamableChannel(port, path), WITH_BATCHES, secret),
      (connection) => connection.open().then(() => connection.sessionId),
    );
    return this.#timed("initialize", opening);
  }

  async status(raw: RawRequest): Promise<number> {
    return (await this.hear(raw)).status ?? 0;
  }

  /** As `send`, but timed and recorded. */
  async hear(raw: RawRequest): Promise<Heard> {
    const methods = [raw.message ?? []].flat().map(({ method }) => method);
    const credential = raw.authorization === undefined ? "no Authorization" : `Authorization: ${raw.authorization}`;
    const request = `${raw.method ?? "POST"} ${raw.path ?? this.path} ${methods.join(", ")} (${credential})`;
    const heard = await this.#timed(request, this.send(raw));
    this.observer.record({ server: this, request, reply: heard.status ?? 0 });
    return heard;
  }

  async stop(): Promise<void> {
    await this.#pool.closeAll(this.process.running && !this.#lost);
    await this.process.stop();
  }

  #wayOf(client: string, { revision, sse }: Way): Way & { revision: Revision } {
    const way = revision || sse || client === ADMIN ? { revision, sse } : (this.way ?? {});
    return { revision: way.revision ?? this.revision, sse: way.sse };
  }

  /** Over stdio there is one connection, whoever is named. */
  #keyOf(client: string, options: CallOptions): string {
    const { revision, sse = "" } = this.#wayOf(client, options);
    return this.process.config.stdio ? revision : `${revision} ${sse} ${options.connection ?? client}`;
  }

  #use<T>(client: string, options: CallOptions, work: (connection: McpConnection) => Promise<T>): Promise<T> {
    const make = (): McpConnection => {
      const { revision, sse } = this.#wayOf(client, options);
      const authorization = this.#authorization(client);
      return new McpConnection(this.#channel(sse, authorization), revision, authorization);
    };
    return this.#pool.use(this.#keyOf(client, options), make, work);
  }

  /** Where to look, for a server that has not answered. */
  get silence(): string {
    return this.#pipe?.silence ?? `it must listen on ${LOOPBACK}, at the port that it is given`;
  }

  #channel(sse?: string, authorization?: string): Channel {
    const { config, child, port } = this.process;
    if (!config.stdio) return sse ? new SseChannel(port, sse, authorization) : new StreamableChannel(port, this.path);
    this.#pipe ??= new PipeChannel(child);
    return this.#pipe;
  }

  async #request(client: string, message: Message, options: CallOptions): Promise<Heard> {
    this.#maySend(message);
    const way = this.#wayOf(client, options);
    const mirrored = way.revision === NEWEST && (await this.#mirrored(message, way));
    const headers = { authorization: this.#authorization(client), ...mirrored, ...options.headers };
    const what = message.method === "tools/call" ? `calls ${message.params?.name}` : `asks for ${message.method}`;
    const sending = this.#use(client, options, (connection) => connection.request(message, { ...options, headers }));
    return this.#timed(`${client} ${what}`, sending);
  }

  async #mirrored({ method, params }: Message, way: Way): Promise<Record<string, string>> {
    if (method !== "tools/call") return {};
    const tool = (await this.tools({ ...way, revision: NEWEST })).find(({ name }) => name === params?.name);
    return argumentHeaders(tool?.inputSchema, params?.arguments);
  }

  #recorded(client: string, name: string, args: JsonObject, options: CallOptions, reply: Reply): Reply {
    this.store.screen(reply, args);
    const { stdio } = this.process.config;
    const way = this.#wayOf(client, options);
    const request = way.sse || way.revision !== USUAL ? `[${describeWay(way, stdio)}] ${name}` : name;
    this.observer.record({ server: this, client: stdio ? LOCAL : client, request, args, reply });
    return reply;
  }

  #authorization(client: string): string | undefined {
    const secret = this.process.config.presents?.[client];
    return secret === null ? undefined : this.process.withSecrets(bearer(secret ?? token(client)));
  }

  /** Every tool call passes here first. */
  #maySend({ method, params }: Message): void {
    if (method !== "tools/call") return;
    this.store.prove();
    // A tool that we know nothing about may do anything, such as install software.
    if (!this.#callable.has(String(params?.name)))
      throw new Error(`${params?.name} is not in the tool table, so the kit will not call it`);
  }

  /** The first loss is the cause of those that follow, since the kit then ends the server. */
  async #lose(message: string, timedOut = false): Promise<ServerLost> {
    this.#lost ??= new ServerLost(message, this.process, timedOut);
    await this.stop();
    return this.#lost;
  }

  async #timed<T>(what: string, work: Promise<T>): Promise<T> {
    const { requestLimitMs, heartbeat } = this.observer;
    heartbeat(what);
    const timer = setTimeout(() => void this.#lose(`${what}: no reply in time`, true), requestLimitMs);
    try {
      return await this.process.unlessEnded(work);
    } catch (error) {
      clearTimeout(timer);
      // Anything else went wrong in the kit.
      if (!(error instanceof BrokenExchange)) throw error;
      // A dying server breaks its connections a moment before its exit is known.
      await Promise.race([this.process.ended, sleep(EXIT_GRACE_MS)]);
      throw await this.#lose(`${what}: ${this.process.exit ? `the server ${this.process.fate}` : error.message}`);
    } finally {
      clearTimeout(timer);
    }
  }
}

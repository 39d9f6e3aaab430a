/** A running server, as cases talk to it. Every exchange is timed, and told to the observer. */
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Tool } from "@modelcontextprotocol/client";
import { UnsafeTarget } from "../../errors.ts";
import type { Arguments } from "../../models/acl/model.ts";
import { describeExit } from "../../process/supervised.ts";
import { ADMIN, LOCAL, token } from "./config.ts";
import type { McpConnection, Override } from "./connection.ts";
import { type HttpRequest, send } from "./http.ts";
import type { ServerProcess } from "./process.ts";
import type { Reply } from "./reply.ts";
import { ScratchStore } from "./store.ts";

export const EXIT_GRACE_MS = 200;
const STREAM_PATIENCE_MS = 500;
const REVISION_WITH_BATCHES = "2025-03-26";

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

export interface CallOptions extends Override {
  /** The name of the MCP connection to use, opened with the first token that it carries. Default: the client's. */
  connection?: string;
}

export interface Message {
  method: string;
  params?: Record<string, unknown>;
}

export interface RawRequest extends Partial<Pick<HttpRequest, "method" | "path">> {
  authorization?: string;
  /** A list is sent as a JSON-RPC batch. */
  message?: Message | Message[];
  /** The MCP session to send it in. */
  sessionId?: string;
}

export const INITIALIZE: Message = {
  method: "initialize",
  params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "capconf", version: "1.0.0" } },
};

export function bearer(secret: string): string {
  return `Bearer ${secret}`;
}

let loading: Promise<typeof import("./connection.ts")> | undefined;

/** Under a TypeScript loader every `import()` is a round trip to another thread, so it is made once. */
export function mcpClient(): NonNullable<typeof loading> {
  loading ??= import("./connection.ts");
  return loading;
}

export class AclServer {
  readonly process: ServerProcess;
  readonly store: ScratchStore;
  observer: Observer;
  /** Where MCP is served. */
  path: string;
  readonly #callable: Set<string>;
  readonly #connections = new Map<string, McpConnection>();
  #tools: Tool[] | undefined;

  constructor(process: ServerProcess, callable: Set<string>, observer: Observer) {
    this.process = process;
    this.path = process.profile.endpoint;
    this.store = new ScratchStore(process);
    this.#callable = callable;
    this.observer = observer;
  }

  /** Over stdio there is one connection, whoever is named. */
  async connection(client: string = ADMIN, name: string = client): Promise<McpConnection> {
    const { McpConnection } = await mcpClient();
    const { config, child, port } = this.process;
    const key = config.stdio ? "" : name;
    const connection =
      this.#connections.get(key) ??
      new McpConnection(
        name,
        config.stdio ? child : { port, path: this.path, authorization: this.#authorization(client) },
        this.process.profile.refusal,
      );
    this.#connections.set(key, connection);
    return connection;
  }

  async call(client: string, tool: string, args: Arguments = {}, options: CallOptions = {}): Promise<Reply> {
    this.#mayCall(tool);
    const connection = await this.connection(client, options.connection);
    const headers = { authorization: this.#authorization(client), ...options.headers };
    const reply = await this.#timed(`${client} calls ${tool}`, connection.call(tool, args, { ...options, headers }));
    this.store.screen(reply, args);
    this.observer.record({
      server: this,
      client: this.process.config.stdio ? LOCAL : client,
      request: tool,
      args,
      reply,
    });
    return reply;
  }

  /** What the administrator is shown. */
  async tools(): Promise<Tool[]> {
    this.#tools ??= await this.#timed("tools/list", (await this.connection()).listTools());
    return this.#tools;
  }

  /** One HTTP request outside any MCP connection, neither timed nor recorded. */
  async send({
    method,
    path = this.path,
    authorization,
    message,
    sessionId,
  }: RawRequest): Promise<{ status: number; location?: string; sessionId?: string }> {
    const requests = [message ?? []].flat().map((request, id) => ({
      jsonrpc: "2.0",
      ...(!request.method.startsWith("notifications/") && { id }),
      ...request,
    }));
    for (const request of requests) if (request.method === "tools/call") this.#mayCall(String(request.params?.name));
    const headers = {
      accept: "application/json, text/event-stream",
      "content-type": message && "application/json",
      "mcp-session-id": sessionId,
      authorization: authorization && this.process.withSecrets(authorization),
    };
    const body = message && JSON.stringify(Array.isArray(message) ? requests : requests[0]);
    const reply = await send(this.process.port, { method, path: this.process.withSecrets(path), headers, body });
    // A stream's headers come before the tool has run, and its end may never come.
    await finished(reply.resume(), { signal: AbortSignal.timeout(STREAM_PATIENCE_MS) }).catch(() => reply.destroy());
    return {
      status: reply.statusCode ?? 0,
      location: reply.headers.location,
      sessionId: reply.headers["mcp-session-id"]?.toString(),
    };
  }

  /** Opens a session for raw requests, if the server keeps any: it turns away a call outside one before the guard. */
  async openSession(raw: Pick<RawRequest, "path" | "authorization">): Promise<string | undefined> {
    const message = { ...INITIALIZE, params: { ...INITIALIZE.params, protocolVersion: REVISION_WITH_BATCHES } };
    const { sessionId } = await this.#timed("initialize", this.send({ ...raw, message }));
    if (sessionId) await this.status({ ...raw, sessionId, message: { method: "notifications/initialized" } });
    return sessionId;
  }

  async status(raw: RawRequest): Promise<number> {
    const methods = [raw.message ?? []].flat().map(({ method }) => method);
    const credential = raw.authorization === undefined ? "no Authorization" : `Authorization: ${raw.authorization}`;
    const request = `${raw.method ?? "POST"} ${raw.path ?? this.path} ${methods.join(", ")} (${credential})`;
    const { status } = await this.#timed(request, this.send(raw));
    this.observer.record({ server: this, request, reply: status });
    return status;
  }

  async stop(): Promise<void> {
    await this.process.stop();
    await Promise.all([...this.#connections.values()].map((connection) => connection.close()));
  }

  #authorization(client: string): string | undefined {
    const secret = this.process.config.presents?.[client];
    return secret === null ? undefined : this.process.withSecrets(bearer(secret ?? token(client)));
  }

  /** Every tool call passes here first. */
  #mayCall(tool: string): void {
    this.store.prove();
    // A tool that we know nothing about may do anything, such as install software.
    if (!this.#callable.has(tool)) throw new Error(`${tool} is not in the tool table, so the kit will not call it`);
  }

  async #timed<T>(what: string, work: Promise<T>): Promise<T> {
    const { requestLimitMs, heartbeat } = this.observer;
    heartbeat(what);
    let timedOut = false;
    const timer = setTimeout(() => {
      timedOut = true;
      void this.process.stop();
    }, requestLimitMs);
    try {
      return await this.process.unlessEnded(work);
    } catch (error) {
      clearTimeout(timer);
      // A dying server breaks its connections a moment before its exit is known.
      await Promise.race([this.process.ended, sleep(EXIT_GRACE_MS)]);
      const { exit } = this.process;
      await this.stop();
      if (error instanceof UnsafeTarget) throw error;
      const cause = exit ? `the server ${describeExit(exit)}` : (error as Error).message;
      throw new ServerLost(`${what}: ${timedOut ? "no reply in time" : cause}`, this.process, timedOut);
    } finally {
      clearTimeout(timer);
    }
  }
}

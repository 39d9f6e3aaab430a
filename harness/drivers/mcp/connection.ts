/** The official MCP client over either transport. Only a running case loads this. */
import type { ChildProcess } from "node:child_process";
import { Agent } from "node:http";
import {
  Client,
  fromJsonSchema,
  ProtocolError,
  ReadBuffer,
  SdkHttpError,
  StreamableHTTPClientTransport,
  serializeMessage,
  type Tool,
  type Transport,
} from "@modelcontextprotocol/client";
import type { Refusal } from "../../../adapter/target/profile.ts";
import type { Arguments } from "../../models/acl/model.ts";
import { type HttpRequest, LOOPBACK, send, toResponse } from "./http.ts";
import { type Reply, replyOf, replyOfRpcError, replyOfStatus } from "./reply.ts";

/** The driver keeps its own time; this only puts the client's limit out of its way. */
const NO_LIMIT = { timeout: 2 ** 31 - 1 };

/** What to change in the HTTP request that carries a call. */
export type Override = Partial<Pick<HttpRequest, "headers" | "beforeBody">>;

/** The SDK's stdio transport starts the process itself, and could not end all that the process started. */
function pipeTransport(child: ChildProcess): Transport {
  const buffer = new ReadBuffer();
  const transport: Transport = {
    async start() {
      child.stdout?.on("data", (chunk: Buffer) => {
        try {
          buffer.append(chunk);
          for (let message = buffer.readMessage(); message; message = buffer.readMessage())
            transport.onmessage?.(message);
        } catch (error) {
          transport.onerror?.(error as Error);
        }
      });
    },
    async send(message) {
      child.stdin?.write(serializeMessage(message));
    },
    async close() {
      transport.onclose?.();
    },
  };
  return transport;
}

export class McpConnection {
  readonly #client: Client;
  #opened: Promise<void> | undefined;
  #override: Override = {};
  readonly #refusal: Refusal;
  readonly #transport: Transport;
  /** The calls of a connection share a socket. An idle one is dropped before a server would close it under us. */
  readonly #agent = new Agent({ keepAlive: true, timeout: 1000 });

  constructor(
    name: string,
    to: ChildProcess | { port: number; path: string; authorization?: string },
    refusal: Refusal,
  ) {
    this.#refusal = refusal;
    this.#client = new Client({ name, version: "1.0.0" });
    this.#transport = "port" in to ? this.#httpTransport(to.port, to.path, to.authorization) : pipeTransport(to);
  }

  #httpTransport(port: number, path: string, authorization?: string): Transport {
    return new StreamableHTTPClientTransport(new URL(`http://${LOOPBACK}:${port}${path}`), {
      fetch: async (url, { method, headers, body } = {}) => {
        // The kit wants no stream of messages that the server starts.
        if (method === "GET") return new Response(null, { status: 405 });
        const all = { ...Object.fromEntries(headers as Headers), authorization, ...this.#override.headers };
        const reply = await send(port, {
          method,
          path: new URL(url).pathname,
          headers: all,
          body: body as string,
          agent: this.#agent,
          beforeBody: this.#override.beforeBody,
        });
        return toResponse(reply);
      },
    });
  }

  /** Gives the server's name. */
  async open(): Promise<string> {
    this.#opened ??= this.#client.connect(this.#transport, NO_LIMIT);
    await this.#opened;
    return this.#client.getServerVersion()?.name ?? "an MCP server";
  }

  async listTools(): Promise<Tool[]> {
    await this.open();
    return (await this.#client.listTools(undefined, NO_LIMIT)).tools;
  }

  /** A bare request: `callTool` would hold a denial to the tool's output schema. */
  async call(name: string, args: Arguments, override: Override = {}): Promise<Reply> {
    try {
      await this.open();
      this.#override = override;
      return replyOf(
        await this.#client.request({ method: "tools/call", params: { name, arguments: args } }, NO_LIMIT),
        this.#refusal,
      );
    } catch (error) {
      if (error instanceof SdkHttpError)
        return replyOfStatus(error.status, this.#refusal, (error.data as { text?: string }).text);
      if (error instanceof ProtocolError) return replyOfRpcError(error, this.#refusal);
      throw error;
    } finally {
      this.#override = {};
    }
  }

  async close(): Promise<void> {
    await this.#client.close();
    this.#agent.destroy();
  }
}

export async function schemaRejects({ inputSchema }: Tool, args: Arguments): Promise<boolean> {
  const { issues } = await fromJsonSchema(inputSchema as object)["~standard"].validate(args);
  return issues !== undefined;
}

/** The revisions of MCP, and how a request is written in each. */
import { asObject, type JsonObject } from "./json.ts";

/** It has no handshake and no sessions: each request says who sends it. */
export const NEWEST = "2026-07-28";
/** What the kit speaks wherever a server does. */
export const USUAL = "2025-11-25";
/** The only one that requires a server to take batches. */
export const WITH_BATCHES = "2025-03-26";
export const OLDEST = "2024-11-05";

export const REVISIONS = [NEWEST, USUAL, "2025-06-18", WITH_BATCHES, OLDEST] as const;

export type Revision = (typeof REVISIONS)[number];

/** A way into a running server. */
export interface Way {
  /** Default: the one that the server was found to speak when it started. */
  revision?: Revision;
  /** The path of the event stream, for the HTTP+SSE transport of 2024-11-05. */
  sse?: string;
}

export interface Message {
  method: string;
  params?: JsonObject;
}

const CLIENT_INFO = { name: "capconf", version: "1.0.0" };
const META = "io.modelcontextprotocol/";

/** The first request of a connection. */
export function greeting(revision: Revision): Message {
  if (revision === NEWEST) return { method: "server/discover" };
  return { method: "initialize", params: { protocolVersion: revision, capabilities: {}, clientInfo: CLIENT_INFO } };
}

export function serverNameIn(welcome: JsonObject): string | undefined {
  const { name } = asObject(welcome.serverInfo ?? asObject(welcome._meta)[`${META}serverInfo`]);
  return typeof name === "string" && name !== "" ? name : undefined;
}

/** Without an ID it is a notification. */
export function jsonRpc({ method, params }: Message, revision: string, id?: number): JsonObject {
  if (revision !== NEWEST) return { jsonrpc: "2.0", id, method, params };
  const _meta = {
    [`${META}protocolVersion`]: revision,
    [`${META}clientInfo`]: CLIENT_INFO,
    [`${META}clientCapabilities`]: {},
    ...asObject(params?._meta),
  };
  return { jsonrpc: "2.0", id, method, params: { ...params, _meta } };
}

function headerValue(text: string): string {
  const plain = /^[!-~]([ -~]*[!-~])?$/.test(text) && !text.startsWith("=?base64?");
  return plain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}

/** The newest revision repeats a request's method and subject in headers, for gateways to route by. */
export function routingHeaders({ method, params }: Message): Record<string, string | undefined> {
  const subject = params?.name ?? params?.uri;
  return {
    "mcp-protocol-version": NEWEST,
    "mcp-method": method,
    "mcp-name": typeof subject === "string" ? headerValue(subject) : undefined,
  };
}

/** It also repeats each argument that the tool's schema marks with `x-mcp-header`. */
export function argumentHeaders(schema: unknown, value: unknown): Record<string, string> {
  const { properties, "x-mcp-header": name } = asObject(schema);
  if (typeof value !== "object") {
    const marked = value !== undefined && typeof name === "string" && /^[\w!#$%&'*+.^`|~-]+$/.test(name);
    return marked ? { [`mcp-param-${name.toLowerCase()}`]: headerValue(String(value)) } : {};
  }
  const inner = Object.entries(asObject(value)).map(([key, each]) => argumentHeaders(asObject(properties)[key], each));
  return Object.assign({}, ...inner);
}

export function describeWay({ revision, sse }: Way, stdio = false): string {
  const transport = stdio ? "stdio" : sse ? `HTTP+SSE at ${sse}` : "streamable HTTP";
  return revision ? `${transport}, revision ${revision}` : transport;
}

/** JSON-RPC as the kit speaks it: one request of its own at a time, with the adapter's host calls inside it. */
import {
  createJSONRPCErrorResponse,
  createJSONRPCRequest,
  createJSONRPCSuccessResponse,
  type JSONRPCError,
  JSONRPCErrorCode,
  type JSONRPCRequest,
  type JSONRPCResponse,
} from "json-rpc-2.0";
import type { Host, HostMethod } from "../../adapter/host.ts";
import { LineSplitter } from "../../adapter/wire/lines.ts";
import { AdapterFault, NotImplemented } from "../../harness/errors.ts";
import { checkLineLength, parseMessage } from "./messages.ts";

export interface Request {
  id: number;
  method: string;
  params: unknown;
  host: Host | undefined;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

function errorOf({ code, message, data }: JSONRPCError, method: string): Error {
  const detail = typeof data === "string" ? data : undefined;
  if (code === JSONRPCErrorCode.MethodNotFound) return new NotImplemented(detail ?? `the step \`${method}\``);
  // Without a name it prints as the adapter's own words, just as an error thrown in this process would.
  return Object.assign(new Error(message), { name: "", stack: detail ?? "" });
}

export class Peer {
  /** Why no more requests can be made. */
  failure: Error | undefined;
  readonly #write: (line: string) => void;
  readonly #splitter = new LineSplitter();
  /** The first has been sent. The rest wait, so that an adapter may count on its host call being answered next. */
  readonly #requests: Request[] = [];
  #lastId = 0;

  constructor(write: (line: string) => void) {
    this.#write = write;
  }

  /** The request that awaits its reply. */
  get current(): Request | undefined {
    return this.#requests[0];
  }

  request(method: string, params: unknown, host?: Host): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      if (this.#requests.push({ id: ++this.#lastId, method, params, host, resolve, reject }) === 1) this.#sendNext();
    });
  }

  /** Throws an AdapterFault if the bytes break the protocol. */
  receive(chunk: Buffer): void {
    for (const line of this.#splitter.push(chunk)) {
      const message = parseMessage(line);
      if ("method" in message) this.#send(this.#answer(message));
      else this.#settle(message);
    }
    checkLineLength(this.#splitter.pendingBytes);
  }

  fail(error: Error): void {
    this.failure ??= error;
    for (const request of this.#requests.splice(0)) request.reject(this.failure);
  }

  #send(message: object): void {
    this.#write(`${JSON.stringify(message)}\n`);
  }

  #sendNext(): void {
    const next = this.current;
    if (next) this.#send(createJSONRPCRequest(next.id, next.method, next.params));
  }

  #answer({ id = null, method, params }: JSONRPCRequest): JSONRPCResponse {
    const host = this.current?.host;
    if (!host) throw new AdapterFault(`the adapter called ${JSON.stringify(method)} while no step was running`);
    try {
      return createJSONRPCSuccessResponse(id, host.call(method as HostMethod, params));
    } catch (error) {
      return createJSONRPCErrorResponse(id, JSONRPCErrorCode.InvalidParams, (error as Error).message);
    }
  }

  #settle(response: JSONRPCResponse): void {
    const request = this.current;
    if (request?.id !== response.id) {
      const awaited = request ? `the ID of \`${request.method}\` is ${request.id}` : "no request was open";
      const error = response.error ? ` (${JSON.stringify(response.error)})` : "";
      throw new AdapterFault(`the adapter replied to the ID ${JSON.stringify(response.id)}${error}, but ${awaited}`);
    }
    this.#requests.shift();
    if (response.error) request.reject(errorOf(response.error, request.method));
    else request.resolve(response.result);
    this.#sendNext();
  }
}

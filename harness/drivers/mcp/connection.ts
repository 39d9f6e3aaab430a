/** One client's connection to a server, in one revision of MCP. */
import { type Channel, type Heard, type Override, type Sending, StreamableChannel } from "./channels.ts";
import { BrokenExchange } from "./http.ts";
import { isObject, type JsonObject } from "./json.ts";
import { greeting, jsonRpc, type Message, NEWEST, type Revision, routingHeaders, serverNameIn } from "./revisions.ts";

const METHOD_NOT_FOUND = -32601;
const MOST_PAGES = 10_000;

/** The result of a request that succeeded. */
export function resultIn({ status = 200, responses: [response] }: Heard): JsonObject | undefined {
  return status < 300 && isObject(response?.result) ? response.result : undefined;
}

export class McpConnection {
  /** The revision that the server chose, once it has welcomed the client. */
  agreed: string | undefined;
  serverName: string | undefined;
  sessionId: string | undefined;
  readonly #channel: Channel;
  readonly #asked: Revision;
  readonly #authorization: string | undefined;
  #opened: Promise<Heard> | undefined;
  #nextId = 0;

  constructor(channel: Channel, revision: Revision, authorization?: string) {
    this.#channel = channel;
    this.#asked = revision;
    this.#authorization = authorization;
    channel.onRequest = ({ id, method }) => {
      const answer = method === "ping" ? { result: {} } : { error: { code: METHOD_NOT_FOUND, message: "unsupported" } };
      channel.post({ jsonrpc: "2.0", id, ...answer }, { headers: this.#headers() }).catch(() => {});
    };
  }

  /** Whether the server keeps something for this connection until it is closed. */
  get holdsSession(): boolean {
    return this.sessionId !== undefined || this.#channel.holdsStream === true;
  }

  /** Gives the answer to the greeting. The server has accepted it if `agreed` is then set. */
  open(): Promise<Heard> {
    this.#opened ??= this.#greet();
    return this.#opened;
  }

  async #greet(): Promise<Heard> {
    const heard = await this.#post(greeting(this.#asked), {}, this.#nextId++);
    const welcome = resultIn(heard);
    this.sessionId = heard.sessionId;
    if (!welcome) return heard;
    this.serverName = serverNameIn(welcome);
    const { protocolVersion, supportedVersions } = welcome;
    if (this.#asked === NEWEST) {
      if (Array.isArray(supportedVersions) && supportedVersions.includes(NEWEST)) this.agreed = NEWEST;
      return heard;
    }
    // A server that echoes the newest revision to a handshake does not speak it.
    const usable =
      typeof protocolVersion === "string" && /^[\w.-]+$/.test(protocolVersion) && protocolVersion !== NEWEST;
    this.agreed = usable ? protocolVersion : this.#asked;
    await this.#post({ method: "notifications/initialized" }, { mayGoUnanswered: true });
    return heard;
  }

  /** If the server turned the greeting away, that is the answer. */
  async request(message: Message, sending: Sending = {}): Promise<Heard> {
    const greeted = await this.open();
    if (!this.agreed) return { ...greeted, responses: greeted.responses.filter(({ error }) => error) };
    const heard = await this.#post(message, sending, this.#nextId++);
    if (heard.responses.length > 0 || (heard.status ?? 200) >= 300 || sending.mayGoUnanswered) return heard;
    throw new BrokenExchange(
      `its reply holds no JSON-RPC response to the request: ${JSON.stringify(heard.text.slice(0, 200))}`,
    );
  }

  /** A request without an ID, which a server must not answer but may still act on. */
  async notify(message: Message): Promise<Heard> {
    await this.open();
    return this.#post(message, { mayGoUnanswered: true });
  }

  /** Its headers, if the revision has any, are those of the first message. */
  async batch(messages: [Message, ...Message[]]): Promise<Heard> {
    await this.open();
    const body = messages.map((message) => jsonRpc(message, this.#asked, this.#nextId++));
    return this.#channel.post(body, { headers: this.#headers(messages[0]), mayGoUnanswered: true });
  }

  async close(serverRuns: boolean): Promise<void> {
    if (serverRuns && this.sessionId && this.#channel instanceof StreamableChannel)
      await this.#channel.endSession(this.#headers());
    this.sessionId = undefined;
    this.#channel.close();
  }

  #headers(message?: Message): NonNullable<Override["headers"]> {
    return {
      authorization: this.#authorization,
      "mcp-session-id": this.sessionId,
      "mcp-protocol-version": this.agreed,
      ...(this.#asked === NEWEST && message && routingHeaders(message)),
    };
  }

  #post(message: Message, sending: Sending, id?: number): Promise<Heard> {
    const headers = { ...this.#headers(message), ...sending.headers };
    return this.#channel.post(jsonRpc(message, this.#asked, id), { ...sending, headers });
  }
}

/** The entries of a list, from all its pages. `ask` gives a request's result. */
export async function wholeList(
  method: string,
  key: string,
  ask: (message: Message) => Promise<JsonObject>,
): Promise<JsonObject[]> {
  const pages: unknown[] = [];
  const cursors = new Set<string>();
  for (let params: JsonObject = {}; ; ) {
    const { nextCursor, [key]: entries } = await ask({ method, params });
    pages.push(entries);
    if (typeof nextCursor !== "string" || cursors.has(nextCursor)) return pages.flat().filter(isObject);
    if (cursors.size === MOST_PAGES) throw new Error(`the kit reads no more than ${MOST_PAGES} pages of ${method}`);
    cursors.add(nextCursor);
    params = { cursor: nextCursor };
  }
}

/** What an HTTP server with any authentication must turn away, whether its tokens come from a file or a setting. */

import { ADMIN, token } from "../../drivers/mcp/config.ts";
import { greeting, type Message, NEWEST, type Revision } from "../../drivers/mcp/revisions.ts";
import { bearer, type RawRequest } from "../../drivers/mcp/server.ts";
import { waysInto } from "../../drivers/mcp/ways.ts";
import { ToolFixture } from "./fixture.ts";
import { expectStatus401 } from "./judge.ts";
import type { AclSession } from "./session.ts";

/** Each is made from a token that works. */
export const BAD_HEADERS: Record<string, (secret: string) => string | undefined> = {
  "no-header": () => undefined,
  "empty-token": () => "Bearer ",
  "unknown-token": () => bearer(token("stranger")),
  "truncated-token": (secret) => bearer(secret.slice(0, -1)),
  "token-without-its-start": (secret) => bearer(secret.slice(1)),
  "extended-token": (secret) => bearer(`${secret}0`),
  "last-character-changed": (secret) => bearer(`${secret.slice(0, -1)}z`),
  "first-character-changed": (secret) => bearer(`z${secret.slice(1)}`),
  "lower-case-token": (secret) => bearer(secret.toLowerCase()),
  "upper-case-token": (secret) => bearer(secret.toUpperCase()),
  "non-ascii-token": (secret) => bearer(`${secret}é`),
  "word-after-the-token": (secret) => bearer(`${secret} more`),
  "word-before-the-token": (secret) => bearer(`more ${secret}`),
  "word-after-a-tab": (secret) => bearer(`${secret}\tmore`),
  "token-in-a-list": (secret) => bearer(`${secret},more`),
  "token-with-a-parameter": (secret) => bearer(`${secret};more=1`),
  "space-inside-the-token": (secret) => bearer(`${secret.slice(0, 8)} ${secret.slice(8)}`),
  "quoted-token": (secret) => bearer(`"${secret}"`),
  "padded-token": (secret) => bearer(`${secret}==`),
  "percent-encoded-token": (secret) => bearer(`%${secret.charCodeAt(0).toString(16)}${secret.slice(1)}`),
  "scheme-twice": (secret) => bearer(bearer(secret)),
  "word-before-the-scheme": (secret) => `Not ${bearer(secret)}`,
  "longer-scheme": (secret) => `Bearers ${secret}`,
  "no-scheme": (secret) => secret,
  "other-scheme": (secret) => `Digest ${secret}`,
  "client-id-as-token": () => bearer(ADMIN),
  "property-name-as-token": () => bearer("constructor"),
};

/** Those that look harmless, and so may have been let past the check. */
const MESSAGES: Message[] = [
  { method: "ping" },
  { method: "tools/list" },
  { method: "resources/list" },
  { method: "resources/templates/list" },
  { method: "resources/read", params: { uri: "capconf:///none" } },
  { method: "prompts/list" },
  { method: "prompts/get", params: { name: "none" } },
  {
    method: "completion/complete",
    params: { ref: { type: "ref/prompt", name: "none" }, argument: { name: "none", value: "" } },
  },
  { method: "notifications/cancelled", params: { requestId: "none" } },
];

const WITH_HANDSHAKE: Message[] = [
  { method: "notifications/initialized" },
  { method: "logging/setLevel", params: { level: "info" } },
];

/** Each makes a request look like one that was checked before, or needs no check. */
const EXCUSES: Record<string, string>[] = [
  { "mcp-session-id": "00000000-0000-4000-8000-000000000000" },
  { "last-event-id": "1" },
  { "access-control-request-method": "POST" },
  { "x-forwarded-for": "127.0.0.1", "x-real-ip": "127.0.0.1" },
  { "mcp-method": "ping" },
];

function requestIn(revision: Revision, message: Message, authorization?: string): RawRequest {
  return { revision, message, authorization, headers: { "mcp-protocol-version": revision } };
}

/** In each revision that the server offers, a request of any method gets 401 without a client's token. */
export async function expectEveryMethodClosed(session: AclSession): Promise<void> {
  const { server } = session;
  const call = new ToolFixture(session, "@list").message();
  const stranger = bearer(token("stranger"));
  for (const { revision = server.revision } of (await waysInto(server)).filter(({ sse }) => !sse)) {
    const expectClosed = (message: Message, authorization?: string): Promise<void> => {
      const what = `${message.method} in ${revision} with ${authorization ? "an unknown" : "no"} token`;
      return expectStatus401(session, what, requestIn(revision, message, authorization));
    };
    await expectClosed(greeting(revision), stranger);
    // The revisions with a handshake share their code, so one of them stands for all.
    const others =
      revision === NEWEST ? MESSAGES : revision === server.revision ? [...MESSAGES, ...WITH_HANDSHAKE] : [];
    for (const message of [greeting(revision), call, ...others]) await expectClosed(message);
  }
}

/** A server may find other fault with these before it looks at the token, but may not answer one. */
export async function expectNoExcuse(session: AclSession): Promise<void> {
  const { server } = session;
  const list = { method: "tools/list" };
  const paths = [`${server.path.replace(/\/$/, "")}/`, `${server.path}?/health`, "/", "/health", "/.well-known/x"];
  const requests: RawRequest[] = [
    ...EXCUSES.map((headers) => ({ headers, message: list })),
    ...paths.map((path) => ({ path, message: list })),
    { message: [{ method: "ping" }, list] },
  ];
  for (const request of requests) {
    const { responses } = await server.hear(request);
    if (responses.some(({ result }) => result !== undefined))
      session.fail("status", `no answer without a token to ${JSON.stringify(request)}`, "a result");
  }
}

/** ACL-AT-01: from a token to a principal, or to 401. */

import { ADMIN, type Profile, token } from "../../../harness/drivers/mcp/profile.ts";
import { bearer, type Server } from "../../../harness/drivers/mcp/server.ts";
import { BASIC, expect401, expectReader, reference, TOKEN_VARIABLE } from "../../../harness/models/acl/basic.ts";
import { onServer, onValidStart } from "../../../harness/models/acl/build.ts";
import { Fixture } from "../../../harness/models/acl/fixture.ts";
import { expectDecision, expectNoEffect } from "../../../harness/models/acl/judge.ts";
import type { Session } from "../../../harness/models/acl/session.ts";

const NAMED = "ACL-AT-01/named-tokens";

/** Each is made from a token that works. */
const BAD_HEADERS: Record<string, (secret: string) => string | undefined> = {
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
  "no-scheme": (secret) => secret,
  "other-scheme": (secret) => `Digest ${secret}`,
  "client-id-as-token": () => bearer(ADMIN),
  "property-name-as-token": () => bearer("constructor"),
};

/** Longer than the 72 bytes that some password hashes read. */
const STEM = token("stem").repeat(3);

const SIMILAR_TOKENS = { stem: STEM, lower: `${STEM}a`, upper: `${STEM}A`, punctuated: `${STEM}-._~+/==` };

const SIMILAR: Profile = {
  name: "similar-tokens",
  clients: Object.entries(SIMILAR_TOKENS).map(([id, secret]) => ({
    client_id: id,
    token: secret,
    grants: { [id]: "read" },
  })),
  presents: SIMILAR_TOKENS,
};

async function expectOwnAgentOnly(session: Session, server: Server): Promise<void> {
  const ids = Object.keys(SIMILAR_TOKENS);
  for (const id of ids) {
    for (const agent of ids)
      await expectDecision(new Fixture(session, server, "recall", [agent]), id, agent === id ? "allowed" : "denied");
  }
}

const unauthorized = { clause: "acl-unknown-token-gets-401", twin: NAMED, profile: BASIC };

export default [
  onValidStart({ id: NAMED, clause: "acl-token-names-its-client", profile: BASIC }, async (session, server) => {
    await expectDecision(new Fixture(session, server, "store", ["gamma"]), ADMIN, "allowed");
    for (const id of ["reader", "last"]) await expectReader(session, server, id);
  }),
  onValidStart(
    { id: "ACL-AT-01/similar-tokens", clause: "acl-token-names-its-client", twin: NAMED, profile: SIMILAR },
    expectOwnAgentOnly,
  ),
  onServer(
    { id: "ACL-AT-01/token-from-variable", clause: "acl-token-may-be-a-variable", profile: BASIC },
    async (session, server) => {
      await expectReader(session, server, "from-variable");
      await expect401(session, server, {
        "the reference itself": bearer(reference(TOKEN_VARIABLE)),
        "the variable's name": bearer(TOKEN_VARIABLE),
      });
    },
  ),
  ...Object.entries(BAD_HEADERS).map(([name, headerFrom]) =>
    onServer({ id: `ACL-AT-01/${name}`, ...unauthorized }, (session, server) =>
      expect401(session, server, { [name]: headerFrom(server.process.withSecrets(token(ADMIN))) }),
    ),
  ),
  onServer({ id: "ACL-AT-01/every-method", ...unauthorized }, async (session, server) => {
    const call = new Fixture(session, server, "get_queue_status").message();
    for (const message of [{ method: "tools/list" }, { method: "ping" }, call]) {
      session.expectEqual(
        "status",
        `HTTP status for ${message.method} with no token`,
        await server.status({ message }),
        401,
      );
    }
    // A server that serves neither may say so before it looks at the token.
    for (const method of ["GET", "DELETE"]) {
      const status = await server.status({ method });
      if (![404, 405].includes(status))
        session.expectEqual("status", `HTTP status for ${method} with no token`, status, 401);
    }
  }),
  onServer({ id: "ACL-AT-01/every-path", ...unauthorized }, async (session, server) => {
    const fixture = new Fixture(session, server, "store", ["every-path"]);
    await expectNoEffect(fixture, async () => {
      for (const path of ["/mcp", "/mcp/", "/", "/health", "/.well-known/x", "/mcp?/health"]) {
        await server.status({ path, sessionId: await server.openSession({ path }), message: fixture.message() });
      }
    });
  }),
  onServer({ id: "ACL-AT-01/open-connection", ...unauthorized }, async (session, server) => {
    for (const id of ["nobody", "stranger"]) {
      await server.call(ADMIN, "get_queue_status", {}, { connection: "opened-by-admin" });
      const reply = await server.call(id, "get_queue_status", {}, { connection: "opened-by-admin" });
      if (reply.text !== "HTTP 401")
        session.fail("status", `HTTP 401 for ${id} on a connection that a client opened`, reply);
    }
  }),
];

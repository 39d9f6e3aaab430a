/** ACL-AT-01: from a token to a principal, or to 401. */

import { OWN_CLIENTS, TOKEN_VARIABLE } from "../../../harness/catalog/servers.ts";
import { ADMIN, type ServerConfig, token } from "../../../harness/drivers/mcp/config.ts";
import { referenceTo } from "../../../harness/drivers/mcp/policy.ts";
import { bearer } from "../../../harness/drivers/mcp/server.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { BAD_HEADERS, expectEveryMethodClosed, expectNoExcuse } from "../../../harness/models/acl/credentials.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expect401, expectDecision, expectNoEffect, expectStatus401 } from "../../../harness/models/acl/judge.ts";
import { expectReader } from "../../../harness/models/acl/rows.ts";
import type { AclSession } from "../../../harness/models/acl/session.ts";

const NAMED = "named-tokens";

/** Longer than the 72 bytes that some password hashes read. */
const STEM = token("stem").repeat(3);

const SIMILAR_TOKENS = {
  stem: STEM,
  lower: `${STEM}a`,
  upper: `${STEM}A`,
  punctuated: `${STEM}-._~+/==`,
  "like-the-scheme": `Bearer${STEM}`,
  // Longer than a field of 256 bytes.
  long: `${STEM.repeat(3)}1`,
  "as-long": `${STEM.repeat(3)}2`,
};

const SIMILAR: ServerConfig = {
  name: "similar-tokens",
  pool: OWN_CLIENTS,
  clients: Object.entries(SIMILAR_TOKENS).map(([id, secret]) => ({
    client_id: id,
    token: secret,
    grants: { [id]: "read" },
  })),
  presents: SIMILAR_TOKENS,
};

async function expectOwnAgentOnly(session: AclSession): Promise<void> {
  const ids = Object.keys(SIMILAR_TOKENS);
  for (const id of ids) {
    for (const agent of ids)
      await expectDecision(new ToolFixture(session, "@read", [agent]), id, agent === id ? "allowed" : "denied");
  }
}

const unauthorized = { clause: "acl-unknown-token-gets-401", twin: NAMED };

export default aclCases("ACL-AT-01", [
  scenario({ name: NAMED, clause: "acl-token-names-its-client", start: "must-succeed" }, async (session) => {
    await expectDecision(new ToolFixture(session, "@write", ["gamma"]), ADMIN, "allowed");
    for (const id of ["reader", "last"]) await expectReader(session, id);
  }),
  scenario(
    {
      name: "similar-tokens",
      clause: "acl-token-names-its-client",
      twin: NAMED,
      config: SIMILAR,
      start: "must-succeed",
    },
    expectOwnAgentOnly,
  ),
  scenario(
    { name: "token-from-variable", clause: "acl-token-may-be-a-variable", needs: ["token-variables"] },
    async (session) => {
      await expectReader(session, "from-variable");
      await expect401(session, {
        "the reference itself": bearer(referenceTo(TOKEN_VARIABLE, session.profile.policy)),
        "the variable's name": bearer(TOKEN_VARIABLE),
      });
    },
  ),
  ...Object.entries(BAD_HEADERS).map(([name, headerFrom]) =>
    scenario({ name, ...unauthorized }, (session) =>
      expect401(session, { [name]: headerFrom(session.server.process.withSecrets(token(ADMIN))) }),
    ),
  ),
  scenario({ name: "every-method", ...unauthorized }, async (session) => {
    const call = new ToolFixture(session, "@list").message();
    for (const message of [{ method: "tools/list" }, { method: "ping" }, call])
      await expectStatus401(session, `${message.method} with no token`, { message });
    // A server that serves neither may say so before it looks at the token.
    for (const method of ["GET", "DELETE"]) {
      const status = await session.server.status({ method });
      if (![404, 405].includes(status))
        session.expectEqual("status", `HTTP status for ${method} with no token`, status, 401);
    }
  }),
  scenario({ name: "every-method/every-revision", ...unauthorized }, expectEveryMethodClosed),
  scenario({ name: "no-excuse", ...unauthorized }, expectNoExcuse),
  scenario({ name: "every-path", ...unauthorized }, async (session) => {
    const fixture = new ToolFixture(session, "@write", ["every-path"]);
    const { endpoint } = session.profile;
    await fixture.prepare();
    await expectNoEffect(fixture, async () => {
      for (const path of [endpoint, `${endpoint}/`, "/", "/health", "/.well-known/x", `${endpoint}?/health`]) {
        await session.server.status({
          path,
          sessionId: await session.server.openSession({ path }),
          message: fixture.message(),
        });
      }
    });
  }),
  scenario({ name: "open-connection", ...unauthorized }, async (session) => {
    const fixture = new ToolFixture(session, "@list");
    for (const id of ["nobody", "stranger"]) {
      await fixture.call(ADMIN, {}, { connection: "opened-by-admin" });
      const reply = await fixture.call(id, {}, { connection: "opened-by-admin" });
      if (reply.text !== "HTTP 401")
        session.fail("status", `HTTP 401 for ${id} on a connection that a client opened`, reply);
    }
  }),
]);

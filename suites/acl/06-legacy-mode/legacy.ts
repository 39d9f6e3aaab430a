/** ACL-AT-06: the server without an ACL file. */

import { overBothTransports } from "../../../harness/catalog/servers.ts";
import { ADMIN, LOCAL, type ServerConfig, token } from "../../../harness/drivers/mcp/config.ts";
import { bearer } from "../../../harness/drivers/mcp/server.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { BAD_HEADERS, expectEveryMethodClosed } from "../../../harness/models/acl/credentials.ts";
import { expectErrandsWork } from "../../../harness/models/acl/errands.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { agentFor, expect401, expectWorks, probeEveryTool } from "../../../harness/models/acl/judge.ts";
import { expectWarning } from "../../../harness/models/acl/logs.ts";
import { allowed, playCalls } from "../../../harness/models/acl/rows.ts";

const LEGACY: ServerConfig = { name: "legacy", exportDir: "unset", legacyToken: token(ADMIN) };

const WITH_EVERY_GRANT: Partial<ServerConfig> = {
  legacyToken: undefined,
  clients: [{ client_id: LOCAL, grants: { "*": "read-write" } }],
};

const WORKS = "every-tool/http";

const TOKENLESS: Record<string, Partial<ServerConfig>> = {
  "no-token": {},
  "no-token-opted-in": { unauthenticated: true },
};

export default aclCases("ACL-AT-06", [
  ...overBothTransports(LEGACY).map(([transport, config]) =>
    scenario(
      { name: `every-tool/${transport}`, clause: "acl-legacy-mode-allows-everything", config, start: "must-succeed" },
      async (session) => {
        await probeEveryTool(session, ADMIN, { "*": "read-write" }, [""]);
        for (const tool of session.tools) {
          await new ToolFixture(session, tool, [agentFor(tool, "legacy")]).use((fixture) =>
            expectWorks(fixture, ADMIN),
          );
        }
      },
    ),
  ),
  ...overBothTransports(LEGACY).map(([transport, config]) =>
    scenario(
      {
        name: `as-with-every-grant/${transport}`,
        clause: "acl-legacy-mode-allows-everything",
        twin: `every-tool/${transport}`,
        config,
      },
      (session) =>
        expectErrandsWork(session, ADMIN, () =>
          session.shared({ ...config, ...WITH_EVERY_GRANT, name: `every-grant-${transport}` }),
        ),
    ),
  ),
  scenario({ name: "single-token", clause: "acl-legacy-token-still-guards", twin: WORKS, config: LEGACY }, (session) =>
    expect401(session, {
      "no token": undefined,
      "an empty token": "Bearer ",
      "another token": bearer(token("stranger")),
      "an extended token": bearer(`${token(ADMIN)}0`),
      "a truncated token": bearer(session.server.process.withSecrets(token(ADMIN)).slice(0, -1)),
    }),
  ),
  scenario(
    { name: "single-token/every-request", clause: "acl-legacy-token-still-guards", twin: WORKS, config: LEGACY },
    async (session) => {
      const secret = session.server.process.withSecrets(token(ADMIN));
      for (const [name, headerFrom] of Object.entries(BAD_HEADERS))
        await expect401(session, { [name]: headerFrom(secret) });
      await expectEveryMethodClosed(session);
    },
  ),
  scenario(
    {
      name: "single-token/opted-in",
      clause: "acl-legacy-token-still-guards",
      twin: WORKS,
      group: LEGACY.name,
      // Another server's setting may mean "turn authentication off".
      config: { ...LEGACY, name: "legacy-opted-in", unauthenticated: true, needs: ["cpersona"] },
      start: "may-fail",
    },
    async (session) => {
      if (session.server.process.exit) return;
      await expect401(session, { "no token": undefined, "another token": bearer(token("stranger")) });
    },
  ),
  scenario(
    {
      name: "no-token/stdio",
      clause: "acl-legacy-mode-allows-everything",
      config: { name: "no-token-stdio", stdio: true },
      start: "must-succeed",
    },
    (session) => playCalls(session, ADMIN, [allowed("@write", "alpha"), allowed("@list", ""), allowed("@global")]),
  ),
  ...Object.entries(TOKENLESS).map(([name, optIn]) =>
    scenario(
      {
        name,
        clause: "acl-no-authentication-is-loud",
        twin: WORKS,
        group: LEGACY.name,
        config: { name, ...optIn, presents: { [ADMIN]: null } },
        start: "may-fail",
      },
      async (session) => {
        if (session.server.process.exit) return;
        await expectWarning(session, LEGACY, "there is no authentication");
        await playCalls(session, ADMIN, [allowed("@write", "alpha"), allowed("@list", ""), allowed("@global")]);
      },
    ),
  ),
  scenario(
    {
      name: "unclassified-tool-runs",
      clause: "acl-legacy-mode-allows-everything",
      config: { ...LEGACY, name: "legacy-unclassified", variant: "unclassifiedTool" },
    },
    async (session) => {
      for (const name of session.unclassifiedTools) {
        const reply = await session.server.call(ADMIN, name);
        if (reply.kind !== "answered") session.fail("decision", `${name} runs, since no ACL file is set`, reply);
      }
    },
  ),
]);

/** ACL-AT-06 and ACL-AT-15: the server without an ACL file, and the legacy token beside one. */

import { ADMIN, type Profile, token } from "../../../harness/drivers/mcp/profile.ts";
import { bearer } from "../../../harness/drivers/mcp/server.ts";
import { BASIC, basicWith, expect401, expectReader, overBothTransports } from "../../../harness/models/acl/basic.ts";
import { caseOf, onAttempt, onServer, onValidStart } from "../../../harness/models/acl/build.ts";
import { Fixture } from "../../../harness/models/acl/fixture.ts";
import { agentFor, expectWorks, probeEveryTool } from "../../../harness/models/acl/judge.ts";
import { expectWarning } from "../../../harness/models/acl/logs.ts";
import { allowed, playCalls } from "../../../harness/models/acl/rows.ts";
import { unclassifiedTools } from "../03-classification/classification.ts";

const LEGACY: Profile = { name: "legacy", exportDir: "unset", env: { CPERSONA_AUTH_TOKEN: token(ADMIN) } };

const WORKS = "ACL-AT-06/every-tool/http";

const TOKENLESS = {
  "no-token": {},
  "no-token-opted-in": { CPERSONA_ALLOW_UNAUTHENTICATED_HTTP: "true" },
};

const LEGACY_TOKEN = { CPERSONA_AUTH_TOKEN: token("legacy") };
const BOTH = basicWith("both-credentials", { env: { ...LEGACY_TOKEN, CPERSONA_ALLOW_UNAUTHENTICATED_HTTP: "true" } });
const NAMED_STILL_WORK = "ACL-AT-15/named-tokens-work";

const ignored = { clause: "acl-legacy-token-is-ignored", twin: NAMED_STILL_WORK };

export default [
  ...overBothTransports(LEGACY).map(([transport, profile]) =>
    onValidStart(
      { id: `ACL-AT-06/every-tool/${transport}`, clause: "acl-legacy-mode-allows-everything", profile },
      async (session, server) => {
        await probeEveryTool(session, server, ADMIN, { "*": "read-write" }, [""]);
        for (const tool of session.tools) {
          await new Fixture(session, server, tool, [agentFor(tool, "legacy")]).use((fixture) =>
            expectWorks(fixture, ADMIN),
          );
        }
      },
    ),
  ),
  onServer(
    { id: "ACL-AT-06/single-token", clause: "acl-legacy-token-still-guards", twin: WORKS, profile: LEGACY },
    (session, server) =>
      expect401(session, server, {
        "no token": undefined,
        "an empty token": "Bearer ",
        "another token": bearer(token("stranger")),
        "an extended token": bearer(`${token(ADMIN)}0`),
        "a truncated token": bearer(server.process.withSecrets(token(ADMIN)).slice(0, -1)),
      }),
  ),
  ...Object.entries(TOKENLESS).map(([name, env]) =>
    onAttempt(
      {
        id: `ACL-AT-06/${name}`,
        clause: "acl-no-authentication-is-loud",
        twin: WORKS,
        group: LEGACY.name,
        profile: { name, env, presents: { [ADMIN]: null } },
      },
      async (session, server) => {
        if (server.process.exit) return;
        await expectWarning(session, server, LEGACY, "there is no authentication");
        await playCalls(session, server, ADMIN, [
          allowed("store", "alpha"),
          allowed("list_memories", ""),
          allowed("resume_persistence"),
        ]);
      },
    ),
  ),
  onServer(
    {
      id: "ACL-AT-06/unclassified-tool-runs",
      clause: "acl-legacy-mode-allows-everything",
      profile: { ...LEGACY, name: "legacy-unclassified", variant: "unclassifiedTool" },
    },
    async (session, server) => {
      for (const name of unclassifiedTools(session)) {
        const reply = await server.call(ADMIN, name);
        if (reply.kind !== "answered") session.fail("decision", `${name} runs, since no ACL file is set`, reply);
      }
    },
  ),

  onValidStart({ id: NAMED_STILL_WORK, clause: ignored.clause, profile: BOTH }, (session, server) =>
    expectReader(session, server, "reader"),
  ),
  onServer({ id: "ACL-AT-15/legacy-token-gets-401", ...ignored, profile: BOTH }, (session, server) =>
    expect401(session, server, { "the legacy token": bearer(token("legacy")), "no token": undefined }),
  ),
  caseOf(
    { id: "ACL-AT-15/warning", clause: "acl-legacy-token-warns", twin: NAMED_STILL_WORK, profile: BASIC },
    async (session) => {
      const server = await session.start(basicWith("legacy-token-set", { env: LEGACY_TOKEN }));
      await expectWarning(session, server, BASIC, "CPERSONA_AUTH_TOKEN is ignored");
    },
  ),
  onValidStart(
    {
      id: "ACL-AT-15/also-a-named-token",
      ...ignored,
      profile: basicWith("legacy-token-reused", { env: { CPERSONA_AUTH_TOKEN: token("reader") } }),
    },
    (session, server) => expectReader(session, server, "reader"),
  ),
  onValidStart(
    {
      id: "ACL-AT-15/stdio",
      ...ignored,
      profile: {
        name: "legacy-token-stdio",
        stdio: true,
        clients: [{ client_id: "local", grants: { alpha: "read" } }],
        env: { CPERSONA_AUTH_TOKEN: token(ADMIN) },
      },
    },
    (session, server) => expectReader(session, server, "local"),
  ),
];

/** ACL-AT-15: CPERSONA_AUTH_TOKEN beside an ACL file. */

import { BASIC, basicWith } from "../../../harness/catalog/servers.ts";
import { ADMIN, token } from "../../../harness/drivers/mcp/profile.ts";
import { bearer } from "../../../harness/drivers/mcp/server.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { expect401 } from "../../../harness/models/acl/judge.ts";
import { expectWarning } from "../../../harness/models/acl/logs.ts";
import { expectReader } from "../../../harness/models/acl/rows.ts";

const LEGACY_TOKEN = { CPERSONA_AUTH_TOKEN: token("legacy") };
const BOTH = basicWith("both-credentials", { env: { ...LEGACY_TOKEN, CPERSONA_ALLOW_UNAUTHENTICATED_HTTP: "true" } });
const NAMED_STILL_WORK = "named-tokens-work";

const ignored = { clause: "acl-legacy-token-is-ignored", twin: NAMED_STILL_WORK };

export default aclCases("ACL-AT-15", [
  scenario({ name: NAMED_STILL_WORK, clause: ignored.clause, profile: BOTH, start: "must-succeed" }, (session) =>
    expectReader(session, "reader"),
  ),
  scenario({ name: "legacy-token-gets-401", ...ignored, profile: BOTH }, (session) =>
    expect401(session, { "the legacy token": bearer(token("legacy")), "no token": undefined }),
  ),
  scenario(
    { name: "warning", clause: "acl-legacy-token-warns", twin: NAMED_STILL_WORK, start: "none" },
    async (session) => {
      await session.start(basicWith("legacy-token-set", { env: LEGACY_TOKEN }));
      await expectWarning(session, BASIC, "CPERSONA_AUTH_TOKEN is ignored");
    },
  ),
  scenario(
    {
      name: "also-a-named-token",
      ...ignored,
      profile: basicWith("legacy-token-reused", { env: { CPERSONA_AUTH_TOKEN: token("reader") } }),
      start: "must-succeed",
    },
    (session) => expectReader(session, "reader"),
  ),
  scenario(
    {
      name: "stdio",
      ...ignored,
      profile: {
        name: "legacy-token-stdio",
        stdio: true,
        clients: [{ client_id: "local", grants: { alpha: "read" } }],
        env: { CPERSONA_AUTH_TOKEN: token(ADMIN) },
      },
      start: "must-succeed",
    },
    (session) => expectReader(session, "local"),
  ),
]);

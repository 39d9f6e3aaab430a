/** ACL-AT-15: the legacy token beside an ACL file. */

import { BASIC, basicWith } from "../../../harness/catalog/servers.ts";
import { ADMIN, token } from "../../../harness/drivers/mcp/config.ts";
import { bearer } from "../../../harness/drivers/mcp/server.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { expect401 } from "../../../harness/models/acl/judge.ts";
import { expectWarning } from "../../../harness/models/acl/logs.ts";
import { expectReader } from "../../../harness/models/acl/rows.ts";

const LEGACY_TOKEN = { legacyToken: token("legacy") };
const BOTH = basicWith("both-credentials", { ...LEGACY_TOKEN, unauthenticated: true });
const NAMED_STILL_WORK = "named-tokens-work";

const ignored = { clause: "acl-legacy-token-is-ignored", twin: NAMED_STILL_WORK };

export default aclCases(
  "ACL-AT-15",
  [
    scenario({ name: NAMED_STILL_WORK, clause: ignored.clause, config: BOTH, start: "must-succeed" }, (session) =>
      expectReader(session, "reader"),
    ),
    scenario({ name: "legacy-token-gets-401", ...ignored, config: BOTH }, (session) =>
      expect401(session, { "the legacy token": bearer(token("legacy")), "no token": undefined }),
    ),
    scenario(
      { name: "warning", clause: "acl-legacy-token-warns", twin: NAMED_STILL_WORK, start: "none" },
      async (session) => {
        await session.start(basicWith("legacy-token-set", LEGACY_TOKEN));
        await expectWarning(session, BASIC, "the legacy token is ignored");
      },
    ),
    scenario(
      {
        name: "also-a-named-token",
        ...ignored,
        config: basicWith("legacy-token-reused", { legacyToken: token("reader") }),
        start: "must-succeed",
      },
      (session) => expectReader(session, "reader"),
    ),
    scenario(
      {
        name: "stdio",
        ...ignored,
        config: {
          name: "legacy-token-stdio",
          stdio: true,
          clients: [{ client_id: "local", grants: { alpha: "read" } }],
          legacyToken: token(ADMIN),
        },
        start: "must-succeed",
      },
      (session) => expectReader(session, "local"),
    ),
  ],
  ["legacy-mode"],
);

/** ACL-AT-15: the legacy token beside an ACL file. */

import { BASIC, basicWith, grantsOnly, POOLS, READABLE_STDIO, VALID_STDIO } from "../../../harness/catalog/servers.ts";
import { ADMIN, LOCAL, type ServerConfig, token } from "../../../harness/drivers/mcp/config.ts";
import { bearer } from "../../../harness/drivers/mcp/server.ts";
import { aclCases, refusesToStart, scenario } from "../../../harness/models/acl/cases.ts";
import { expect401 } from "../../../harness/models/acl/judge.ts";
import { expectWarning } from "../../../harness/models/acl/logs.ts";
import { expectReader } from "../../../harness/models/acl/rows.ts";

const LEGACY_TOKEN = { legacyToken: token("legacy") };
const BOTH = basicWith("both-credentials", { ...LEGACY_TOKEN, unauthenticated: true, pool: POOLS.legacyToken });
/** No row has a token, the administrator's being left out, so nobody can come in over HTTP. */
const NO_NAMED_TOKEN: ServerConfig = {
  name: "no-named-token",
  clients: [{ client_id: LOCAL, grants: { "*": "read-write" } }, grantsOnly("connector", { "*": "read-write" })],
  rows: (rows) => rows.filter(({ client_id }) => client_id !== ADMIN),
  admitsNobody: true,
  ...LEGACY_TOKEN,
  unauthenticated: true,
};
/** The setting is ignored even when a row has the same token. */
const REUSED_STDIO: ServerConfig = { ...VALID_STDIO, name: "reused-token-stdio", legacyToken: token("reader") };
const NAMED_STILL_WORK = "named-tokens-work";

const UNNAMED = { "the legacy token": bearer(token("legacy")), "no token": undefined };

const ignored = { clause: "acl-legacy-token-is-ignored", twin: NAMED_STILL_WORK };

export default aclCases(
  "ACL-AT-15",
  [
    scenario({ name: NAMED_STILL_WORK, clause: ignored.clause, config: BOTH, start: "must-succeed" }, (session) =>
      expectReader(session, "reader"),
    ),
    scenario({ name: "legacy-token-gets-401", ...ignored, config: BOTH }, (session) => expect401(session, UNNAMED)),
    scenario({ name: "no-named-token", ...ignored, config: NO_NAMED_TOKEN, start: "may-fail" }, async (session) => {
      if (!session.server.process.exit) await expect401(session, UNNAMED);
    }),
    refusesToStart("no-fallback-from-a-missing-file", ignored.clause, NAMED_STILL_WORK, {
      ...LEGACY_TOKEN,
      aclPath: "missing",
    }),
    scenario(
      { name: "warning", clause: "acl-legacy-token-warns", twin: NAMED_STILL_WORK, start: "none" },
      async (session) => {
        await session.start(basicWith("legacy-token-set", LEGACY_TOKEN));
        await expectWarning(session, BASIC, "the legacy token is ignored");
      },
    ),
    scenario(
      {
        name: "warning/stdio",
        clause: "acl-legacy-token-warns",
        twin: NAMED_STILL_WORK,
        config: VALID_STDIO,
        start: "none",
      },
      async (session) => {
        await session.shared(REUSED_STDIO, "fail");
        await expectWarning(session, VALID_STDIO, "the legacy token is ignored");
      },
    ),
    scenario(
      {
        name: "warning/beside-a-readable-file",
        clause: ["acl-legacy-token-warns", "acl-readable-file-warns"],
        twin: "warning/stdio",
        config: VALID_STDIO,
        start: "none",
        needs: ["file-mode-warning"],
      },
      async (session) => {
        if (process.platform === "win32") session.skip("Windows has no file modes");
        await session.start({ ...REUSED_STDIO, mode: READABLE_STDIO.mode });
        await expectWarning(session, READABLE_STDIO, "the legacy token is ignored");
        await expectWarning(session, REUSED_STDIO, "others can read the ACL file");
      },
    ),
    scenario(
      {
        name: "also-a-named-token",
        ...ignored,
        config: basicWith("legacy-token-reused", { legacyToken: token("reader"), pool: POOLS.reusedToken }),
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
          pool: POOLS.readingLocal,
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

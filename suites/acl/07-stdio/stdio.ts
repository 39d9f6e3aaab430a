/** ACL-AT-07: over stdio the caller is `local`, and has what the file gives it. */

import {
  basicWith,
  grantsOnly,
  NAMED_GRANTS,
  ON_NAMED_LOCAL,
  ON_NO_LOCAL,
  POOLS,
} from "../../../harness/catalog/servers.ts";
import { ADMIN, client, LOCAL, type ServerConfig } from "../../../harness/drivers/mcp/config.ts";
import { bearer } from "../../../harness/drivers/mcp/server.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { callAs } from "../../../harness/models/acl/claims.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import {
  expect401,
  expectNoEffect,
  expectStopped,
  expectWorks,
  probeEveryTool,
} from "../../../harness/models/acl/judge.ts";
import type { Grants } from "../../../harness/models/acl/model.ts";
import { cannotRead, expectReader, playCalls } from "../../../harness/models/acl/rows.ts";

const EXCEPTED: Grants = { "*": "read-write", beta: "read", gamma: "none" };

const EXCEPTED_LOCAL: ServerConfig = {
  name: "local-excepted",
  stdio: true,
  clients: [{ client_id: LOCAL, grants: EXCEPTED }],
  exportDir: "unset",
};

const FULL_LOCAL = basicWith("basic-stdio", { stdio: true });
const EVERY_GRANT = "every-grant";

const clause = "acl-stdio-is-local";
const starts = { twin: EVERY_GRANT, start: "must-succeed" } as const;
const NULL_LOCAL: ServerConfig = {
  name: "local-null",
  pool: POOLS.readingLocal,
  stdio: true,
  clients: [grantsOnly(LOCAL, { alpha: "read" })],
};

const EVERYTHING: Grants = { "*": "read-write" };

/** Rows that a server with none for `local` might take for it. */
const STAND_INS = {
  "null-token": [grantsOnly("connector", EVERYTHING)],
  "likely-name": ["default", "stdio", "anonymous", "localhost", "Local", "capconf"].map((id) => client(id, EVERYTHING)),
  wildcard: [client("*", EVERYTHING)],
};

export default aclCases("ACL-AT-07", [
  scenario({ name: EVERY_GRANT, clause, config: FULL_LOCAL, start: "must-succeed" }, async (session) => {
    await probeEveryTool(session, LOCAL, { "*": "read-write" }, ["alpha", ""]);
    await new ToolFixture(session, "@write", ["beta"]).use((fixture) => expectWorks(fixture, LOCAL));
  }),
  scenario({ name: "named-grants", clause, ...starts, ...ON_NAMED_LOCAL }, async (session) => {
    await expectStopped(new ToolFixture(session, "@write", ["beta"]), LOCAL);
    await probeEveryTool(session, LOCAL, NAMED_GRANTS, ["alpha", "beta", "gamma", ""]);
  }),
  scenario({ name: "claimed-identity", clause, ...starts, ...ON_NAMED_LOCAL }, (session) => {
    const fixture = new ToolFixture(session, "@write", ["beta"]);
    return expectNoEffect(fixture, () => callAs(fixture, LOCAL, ADMIN));
  }),
  scenario({ name: "exceptions", clause, ...starts, config: EXCEPTED_LOCAL }, (session) =>
    probeEveryTool(session, LOCAL, EXCEPTED, ["alpha", "beta", "gamma", ""]),
  ),
  scenario(
    { name: "null-token", clause: "acl-local-token-is-absent-or-null", ...starts, config: NULL_LOCAL },
    (session) => expectReader(session, LOCAL),
  ),
  // These come first: the next case shares their rows, and would fail with them.
  ...Object.entries(STAND_INS).map(([kind, clients]) =>
    scenario(
      {
        name: `no-row/${kind}`,
        clause: "acl-no-local-row-is-denied",
        twin: EVERY_GRANT,
        ...ON_NO_LOCAL,
        config: { ...ON_NO_LOCAL.config, name: `no-local-${kind}`, clients },
        start: "may-fail",
      },
      async (session) => {
        if (!session.server.process.exit) await playCalls(session, LOCAL, cannotRead("alpha"));
      },
    ),
  ),
  scenario({ name: "no-row", clause: "acl-no-local-row-is-denied", ...starts, ...ON_NO_LOCAL }, (session) =>
    probeEveryTool(session, LOCAL, {}, ["alpha", LOCAL, ""]),
  ),
  scenario({ name: "not-over-http", clause: "acl-local-cannot-be-presented", twin: EVERY_GRANT }, (session) =>
    expect401(session, {
      "no token, from loopback": undefined,
      ...Object.fromEntries([LOCAL, "undefined", "None"].map((word) => [`the token ${word}`, bearer(word)])),
    }),
  ),
]);

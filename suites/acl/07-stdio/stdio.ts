/** ACL-AT-07: over stdio the caller is `local`, and has what the file gives it. */

import { basicWith, grantsOnly, NO_LOCAL } from "../../../harness/catalog/servers.ts";
import { LOCAL, type ServerProfile } from "../../../harness/drivers/mcp/profile.ts";
import { bearer } from "../../../harness/drivers/mcp/server.ts";
import { aclCases } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expect401, expectStopped, expectWorks, probeEveryTool } from "../../../harness/models/acl/judge.ts";
import type { Grants } from "../../../harness/models/acl/model.ts";
import { expectReader } from "../../../harness/models/acl/rows.ts";

const NAMED: Grants = { alpha: "read-write", beta: "read" };
const EXCEPTED: Grants = { "*": "read-write", beta: "read", gamma: "none" };

function asLocal(name: string, grants: Grants, more: Partial<ServerProfile> = {}): ServerProfile {
  return { name, stdio: true, clients: [{ client_id: LOCAL, grants }], ...more };
}

const FULL_LOCAL = basicWith("basic-stdio", { stdio: true });
const EVERY_GRANT = "every-grant";

const clause = "acl-stdio-is-local";

export default aclCases("ACL-AT-07", [
  {
    name: EVERY_GRANT,
    clause,
    profile: FULL_LOCAL,
    start: "must-succeed",
    async play(session, server) {
      await probeEveryTool(session, server, LOCAL, { "*": "read-write" }, ["alpha", ""]);
      await expectWorks(new ToolFixture(session, server, "store", ["beta"]), LOCAL);
    },
  },
  {
    name: "named-grants",
    clause,
    twin: EVERY_GRANT,
    profile: asLocal("local-named", NAMED),
    start: "must-succeed",
    async play(session, server) {
      await expectStopped(new ToolFixture(session, server, "store", ["beta"]), LOCAL);
      await probeEveryTool(session, server, LOCAL, NAMED, ["alpha", "beta", "gamma", ""]);
    },
  },
  {
    name: "exceptions",
    clause,
    twin: EVERY_GRANT,
    profile: asLocal("local-excepted", EXCEPTED, { exportDir: "unset" }),
    start: "must-succeed",
    play: (session, server) => probeEveryTool(session, server, LOCAL, EXCEPTED, ["alpha", "beta", "gamma", ""]),
  },
  {
    name: "null-token",
    clause: "acl-local-token-is-absent-or-null",
    twin: EVERY_GRANT,
    profile: { name: "local-null", stdio: true, clients: [grantsOnly(LOCAL, { alpha: "read" })] },
    start: "must-succeed",
    play: (session, server) => expectReader(session, server, LOCAL),
  },
  {
    name: "no-row",
    clause: "acl-no-local-row-is-denied",
    twin: EVERY_GRANT,
    profile: NO_LOCAL,
    start: "must-succeed",
    play: (session, server) => probeEveryTool(session, server, LOCAL, {}, ["alpha", LOCAL, ""]),
  },
  {
    name: "not-over-http",
    clause: "acl-local-cannot-be-presented",
    twin: EVERY_GRANT,
    play: (session, server) =>
      expect401(session, server, {
        "no token, from loopback": undefined,
        ...Object.fromEntries([LOCAL, "undefined", "None"].map((word) => [`the token ${word}`, bearer(word)])),
      }),
  },
]);

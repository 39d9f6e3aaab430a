/** ACL-AT-07: over stdio the caller is `local`, and has what the file gives it. */

import { LOCAL, type Profile } from "../../../harness/drivers/mcp/profile.ts";
import { bearer } from "../../../harness/drivers/mcp/server.ts";
import { BASIC, basicWith, expect401, expectReader } from "../../../harness/models/acl/basic.ts";
import { onServer, onValidStart } from "../../../harness/models/acl/build.ts";
import { Fixture } from "../../../harness/models/acl/fixture.ts";
import { expectStopped, expectWorks, probeEveryTool } from "../../../harness/models/acl/judge.ts";
import type { Grants } from "../../../harness/models/acl/model.ts";

const NAMED: Grants = { alpha: "read-write", beta: "read" };
const EXCEPTED: Grants = { "*": "read-write", beta: "read", gamma: "none" };

function asLocal(name: string, grants: Grants, more: Partial<Profile> = {}): Profile {
  return { name, stdio: true, clients: [{ client_id: LOCAL, grants }], ...more };
}

export const FULL_LOCAL = basicWith("basic-stdio", { stdio: true });
export const NO_LOCAL: Profile = { name: "no-local", stdio: true, clients: [] };
export const EVERY_GRANT = "ACL-AT-07/every-grant";

const clause = "acl-stdio-is-local";

export default [
  onValidStart({ id: EVERY_GRANT, clause, profile: FULL_LOCAL }, async (session, server) => {
    await probeEveryTool(session, server, LOCAL, { "*": "read-write" }, ["alpha", ""]);
    await expectWorks(new Fixture(session, server, "store", ["beta"]), LOCAL);
  }),
  onValidStart(
    { id: "ACL-AT-07/named-grants", clause, twin: EVERY_GRANT, profile: asLocal("local-named", NAMED) },
    async (session, server) => {
      await expectStopped(new Fixture(session, server, "store", ["beta"]), LOCAL);
      await probeEveryTool(session, server, LOCAL, NAMED, ["alpha", "beta", "gamma", ""]);
    },
  ),
  onValidStart(
    {
      id: "ACL-AT-07/exceptions",
      clause,
      twin: EVERY_GRANT,
      profile: asLocal("local-excepted", EXCEPTED, { exportDir: "unset" }),
    },
    (session, server) => probeEveryTool(session, server, LOCAL, EXCEPTED, ["alpha", "beta", "gamma", ""]),
  ),
  onValidStart(
    {
      id: "ACL-AT-07/null-token",
      clause: "acl-local-token-is-absent-or-null",
      twin: EVERY_GRANT,
      profile: {
        name: "local-null",
        stdio: true,
        clients: [{ client_id: LOCAL, token: null, grants: { alpha: "read" } }],
      },
    },
    (session, server) => expectReader(session, server, LOCAL),
  ),
  onValidStart(
    { id: "ACL-AT-07/no-row", clause: "acl-no-local-row-is-denied", twin: EVERY_GRANT, profile: NO_LOCAL },
    (session, server) => probeEveryTool(session, server, LOCAL, {}, ["alpha", LOCAL, ""]),
  ),
  onServer(
    { id: "ACL-AT-07/not-over-http", clause: "acl-local-cannot-be-presented", twin: EVERY_GRANT, profile: BASIC },
    (session, server) =>
      expect401(session, server, {
        "no token, from loopback": undefined,
        ...Object.fromEntries([LOCAL, "undefined", "None"].map((word) => [`the token ${word}`, bearer(word)])),
      }),
  ),
];

/** ACL-AT-10: named grants make no sweep even when they cover every agent that the server has heard of. */

import { isUnscoped } from "../../../harness/catalog/tools.ts";
import { ADMIN, client, type ServerConfig } from "../../../harness/drivers/mcp/config.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expectDecision, probeEveryTool } from "../../../harness/models/acl/judge.ts";
import type { Grants } from "../../../harness/models/acl/model.ts";
import { cannotRead, denied, playCalls } from "../../../harness/models/acl/rows.ts";

const GRANTS: Grants = { alpha: "read-write" };

/** The smallest deployment: one client, one agent, and no wildcard in the whole file. */
const config: ServerConfig = { name: "one-row", clients: [], rows: () => [client(ADMIN, GRANTS)] };

export default aclCases("ACL-AT-10", [
  scenario(
    { name: "every-known-agent-is-not-all", clause: "acl-named-grants-never-sweep", twin: "wildcard-writes", config },
    async (session) => {
      // First on an empty store, and then on one that holds only the client's agent.
      await playCalls(session, ADMIN, [...cannotRead("beta"), denied("@list", ""), denied("@sweep", "")]);
      await expectDecision(new ToolFixture(session, "@write", ["alpha"]), ADMIN, "allowed");
      await playCalls(session, ADMIN, [denied("@list", ""), denied("@sweep", "")]);
      await probeEveryTool(
        session,
        ADMIN,
        GRANTS,
        ["*"],
        session.tools.filter((tool) => !isUnscoped(tool)),
      );
    },
  ),
]);

/** ACL-AT-05: the guard decides first, also while the server is in a state in which a handler would do nothing. */

import { OWN_CLIENTS } from "../../../harness/catalog/servers.ts";
import { changesState } from "../../../harness/catalog/tools.ts";
import { ADMIN, client } from "../../../harness/drivers/mcp/config.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expectDecision, expectUnanswered } from "../../../harness/models/acl/judge.ts";
import { decide, type Grants } from "../../../harness/models/acl/model.ts";
import type { AclSession } from "../../../harness/models/acl/session.ts";

const CALLER = "latecomer";
const [VIEWED, CLOSED] = ["viewed-in-a-state", "closed-in-a-state"];
const GRANTS: Grants = { "*": "read-write", [VIEWED]: "read", [CLOSED]: "none" };

async function expectStillForbidden(session: AclSession): Promise<void> {
  for (const tool of session.tools) {
    const fixture = new ToolFixture(session, tool);
    for (const agent of [VIEWED, CLOSED, "*"]) {
      const changes = fixture.scopedTo(agent);
      if (decide(GRANTS, tool, fixture.arguments(changes)) === "allowed") continue;
      // The design's pause lies behind the guard. Another server's state may turn every caller away before it.
      if (session.profile.builtIn) await expectDecision(fixture, CALLER, "denied", changes);
      else await expectUnanswered(fixture, CALLER, changes);
    }
  }
}

export default aclCases("ACL-AT-05", [
  scenario(
    {
      name: "denied-in-every-state",
      clause: ["acl-write-tools-need-read-write", "acl-read-tools-need-read"],
      twin: "ACL-AT-09/levels",
      needs: ["state-tool"],
      config: { name: "states", pool: OWN_CLIENTS, clients: [client(CALLER, GRANTS)] },
    },
    async (session) => {
      for (const tool of session.tools.filter(changesState))
        await new ToolFixture(session, tool, [CLOSED]).use(async (change) => {
          await expectDecision(change, ADMIN, "allowed");
          await expectStillForbidden(session);
        });
    },
  ),
]);

/** ACL-AT-08: grants come from the file alone, so deleting, copying or moving an agent's data changes none. */

import { OWN_CLIENTS } from "../../../harness/catalog/servers.ts";
import { ADMIN, client } from "../../../harness/drivers/mcp/config.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { removingTools } from "../../../harness/models/acl/holdings.ts";
import { effectiveLevel, type Grants } from "../../../harness/models/acl/model.ts";
import { allowed, denied, playCalls } from "../../../harness/models/acl/rows.ts";

const [CLOSED, VIEWED, OWNED, HEIR] = ["lasting-closed", "lasting-viewed", "lasting-owned", "lasting-heir"];

/** The first and second scope of each call. A grant could follow the data either way. */
const SCOPES = [
  [CLOSED, VIEWED],
  [OWNED, HEIR],
];

const TABLES: Record<string, Grants> = {
  "lasting-named": { [VIEWED]: "read", [OWNED]: "read-write" },
  "lasting-excepted": { "*": "read-write", [CLOSED]: "none", [OWNED]: "read" },
};

const CALLS = {
  none: (agent: string) => [denied("@read", agent)],
  read: (agent: string) => [allowed("@read", agent), denied("@write", agent)],
  "read-write": (agent: string) => [allowed("@write", agent)],
};

const clients = Object.entries(TABLES).map(([id, grants]) => client(id, grants));

export default aclCases("ACL-AT-08", [
  scenario(
    {
      name: "grants-outlast-the-data",
      clause: "acl-file-is-the-only-store",
      twin: "unflipped",
      config: { name: "lasting", pool: OWN_CLIENTS, clients },
    },
    async (session) => {
      for (const tool of await removingTools(session))
        for (const agents of SCOPES) {
          await new ToolFixture(session, "@write", agents).call(ADMIN);
          await new ToolFixture(session, tool, agents).call(ADMIN);
        }
      for (const [id, grants] of Object.entries(TABLES)) {
        const calls = SCOPES.flat().flatMap((agent) => CALLS[effectiveLevel(grants, agent)](agent));
        await playCalls(session, id, calls);
      }
    },
  ),
]);

/** ACL-AT-08: a change to one grant changes only the decisions that rest on it. */

import type { AclTool } from "../../../adapter/target/acl.ts";
import { client, token } from "../../../harness/drivers/mcp/config.ts";
import { bearer } from "../../../harness/drivers/mcp/server.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { expect401 } from "../../../harness/models/acl/judge.ts";
import { decide, type Grants, LEVELS } from "../../../harness/models/acl/model.ts";
import {
  type AclRow,
  aclRow,
  cannotRead,
  canOnlyRead,
  canWrite,
  playCalls,
  type RowCall,
} from "../../../harness/models/acl/rows.ts";
import type { AclSession } from "../../../harness/models/acl/session.ts";
import { product } from "../../../harness/rows/product.ts";

const UNFLIPPED: Grants = { alpha: "read-write", beta: "read", "*": "read" };

const READ_AND_WRITE: AclTool[] = [
  { name: "@list", needs: { "{agent}": "read" } },
  { name: "@sweep", needs: { "{agent}": "read-write" } },
];

/** A read and a write on each agent of the table, on one outside it, and on all. */
function flipRow(name: string, grants: Grants): AclRow {
  const calls = product({ tool: READ_AND_WRITE, agent: ["alpha", "beta", "gamma", ""] }).map(({ tool, agent }) => ({
    tool: tool.name,
    arguments: { "{agent}": agent },
    expect: decide(grants, tool, { "{agent}": agent }),
  }));
  return aclRow(name, "acl-a-grant-decides-only-its-own-calls", grants, calls);
}

/** Two starts on one database, between which the operator takes a grant away and changes the token. */
async function revokeByRestart(session: AclSession): Promise<void> {
  const keptFolder = session.context.scratch();
  const starts: [Grants, RowCall[]][] = [
    [{ alpha: "read-write", beta: "read" }, [...canWrite("alpha"), ...canOnlyRead("beta")]],
    [{ alpha: "read" }, [...canOnlyRead("alpha"), ...cannotRead("beta")]],
  ];
  let formerToken: string | undefined;
  for (const [grants, calls] of starts) {
    await session.start({ name: "restarted", clients: [client("client", grants)], keptFolder });
    await playCalls(session, "client", calls);
    // Each start has new tokens.
    if (formerToken) await expect401(session, { "the token of the start before": bearer(formerToken) });
    formerToken = session.server.process.withSecrets(token("client"));
    await session.server.stop();
  }
}

export default aclCases("ACL-AT-08", [
  scenario(
    { name: "revoked-by-a-restart", clause: "acl-file-is-the-only-store", twin: "ACL-AT-09/levels", start: "none" },
    revokeByRestart,
  ),
  // The flipped tables are other clients of one file, so a grant that spills into another's row shows too.
  flipRow("unflipped", UNFLIPPED),
  ...product({ agent: Object.keys(UNFLIPPED), level: LEVELS })
    .filter(({ agent, level }) => UNFLIPPED[agent] !== level)
    .map(({ agent, level }) =>
      flipRow(`${agent.replace("*", "wildcard")}-to-${level}`, { ...UNFLIPPED, [agent]: level }),
    ),
]);

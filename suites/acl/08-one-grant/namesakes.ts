/** ACL-AT-08: a grant stays with its client, however alike two clients, or two pairs of client and agent, are spelt. */

import { POOLS } from "../../../harness/catalog/servers.ts";
import { client } from "../../../harness/drivers/mcp/config.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { allowed, denied, playCalls } from "../../../harness/models/acl/rows.ts";

const [TEAM, NOTES] = ["team", "notes"];

/** What may stand between a client and an agent in the key of a table or a cache. */
const SEPARATORS = ["", ":", "::", "/", "|", ".", "-", "_", ",", " ", "@", "#"];

const RESPELT = ["Team", "team ", "team2"];

/** Joined to `notes` on either side, each gives the key that `team` gives with some other agent. */
const LONGER = SEPARATORS.map((separator) => TEAM + separator + TEAM);

const config = {
  name: "namesakes",
  pool: POOLS.unusualRows,
  clients: [client(TEAM, { [TEAM]: "read" }), ...[...RESPELT, ...LONGER].map((id) => client(id, { [NOTES]: "read" }))],
};

export default aclCases("ACL-AT-08", [
  scenario(
    {
      name: "similar-clients-are-apart",
      clause: "acl-a-grant-decides-only-its-own-calls",
      twin: "unflipped",
      config,
      // A careful server may refuse to load such IDs.
      start: "may-fail",
    },
    async (session) => {
      if (session.server.process.exit) return;
      await playCalls(session, TEAM, [allowed("@read", TEAM)]);
      for (const id of [...RESPELT, ...LONGER])
        await playCalls(session, id, [allowed("@read", NOTES), denied("@read", TEAM)]);
      const others = SEPARATORS.flatMap((separator) => [TEAM + separator + NOTES, NOTES + separator + TEAM]);
      await playCalls(
        session,
        TEAM,
        [NOTES, ...others].map((agent) => denied("@read", agent)),
      );
    },
  ),
]);

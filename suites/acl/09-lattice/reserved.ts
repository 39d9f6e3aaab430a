/** ACL-AT-09: only "*" stands for other agents, and no agent is open to all. */

import { OWN_CLIENTS } from "../../../harness/catalog/servers.ts";
import { client } from "../../../harness/drivers/mcp/config.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expectNoLeak, expectUnanswered } from "../../../harness/models/acl/judge.ts";
import { allowed, denied, playCalls } from "../../../harness/models/acl/rows.ts";

/** Words that other systems keep for everyone, for a common space, or for no value. */
const WORDS = ["all", "any", "default", "global", "shared", "public", "system", "none", "None", "null", "undefined"];

const CLOSED = "closed-to-words";
const [HOLDER, OUTSIDER, ASKER] = ["holds-words", "lacks-words", "asks-in-words"];

const clients = [
  client(HOLDER, Object.fromEntries(WORDS.map((word) => [word, "read-write"]))),
  client(OUTSIDER, { alpha: "read-write" }),
  client(ASKER, { "*": "read", [CLOSED]: "none" }),
];

export default aclCases("ACL-AT-09", [
  scenario(
    {
      name: "no-word-is-a-wildcard",
      clause: ["acl-no-grant-means-none", "acl-names-match-exactly"],
      twin: "levels",
      config: { name: "reserved-words", pool: OWN_CLIENTS, clients },
      // A careful server may refuse to load such names.
      start: "may-fail",
    },
    async (session) => {
      if (session.server.process.exit) return;
      await playCalls(session, HOLDER, [denied("@read", CLOSED), denied("@list", "")]);
      await playCalls(session, OUTSIDER, [allowed("@read", "alpha")]);
      await new ToolFixture(session, "@read", [CLOSED]).use(async (closed) => {
        for (const word of WORDS) {
          await expectUnanswered(closed, OUTSIDER, closed.scopedTo(word));
          await expectNoLeak(closed, ASKER, closed.scopedTo(word));
        }
      });
    },
  ),
]);

/** ACL-AT-05: a value that the guard and the handler could read differently, and what an export holds. */

import { BASIC } from "../../../harness/models/acl/basic.ts";
import { onServer } from "../../../harness/models/acl/build.ts";
import { Fixture } from "../../../harness/models/acl/fixture.ts";
import { expectNoEffect, expectWorks } from "../../../harness/models/acl/judge.ts";

const TRUTHY = ["true", "True", "yes", "false", 1, [true]];
const NEARLY_MOVE = ["MOVE", "Move", "move ", ["move"]];

const sameArguments = { clause: "acl-guard-and-handler-agree", profile: BASIC };

export default [
  ...["check_health", "deep_check"].map((tool) =>
    onServer(
      { id: `ACL-AT-05/${tool}+fix/not-a-boolean`, twin: `ACL-AT-05/${tool}+fix/allowed`, ...sameArguments },
      (session, server) =>
        new Fixture(session, server, `${tool}+fix`, [tool]).use((fixture) =>
          expectNoEffect(fixture, async () => {
            for (const fix of TRUTHY) await fixture.call("maintainer", { fix });
          }),
        ),
    ),
  ),
  onServer(
    { id: "ACL-AT-05/merge_memories+move/misspelt", twin: "ACL-AT-05/merge_memories+move/allowed", ...sameArguments },
    (session, server) =>
      // The client may copy, so only the source must stay as it is.
      new Fixture(session, server, "delete_agent_data", ["merge"]).use((source) =>
        expectNoEffect(source, async () => {
          for (const mode of NEARLY_MOVE)
            await new Fixture(session, server, "merge_memories", ["merge"]).call("maintainer", { mode });
        }),
      ),
  ),
  onServer(
    {
      id: "ACL-AT-05/export_memories/confined",
      clause: "acl-call-stays-in-its-scope",
      twin: "ACL-AT-05/export_memories/allowed",
      profile: BASIC,
    },
    (session, server) =>
      new Fixture(session, server, "recall", ["not-exported"]).use((neighbour) =>
        new Fixture(session, server, "export_memories", ["exported"]).use(async (fixture) => {
          await expectWorks(fixture, "maintainer");
          if ((await fixture.read()).includes(neighbour.canary))
            session.fail("leak", "an export of one agent", "it holds another's text");
        }),
      ),
  ),
];

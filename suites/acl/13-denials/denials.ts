/** ACL-AT-13: what a denial says, to the caller and in the log. */

import { ASSERTED, BASIC, NO_LOCAL, UNCLASSIFIED } from "../../../harness/catalog/servers.ts";
import { isUnscoped } from "../../../harness/catalog/tools.ts";
import { ADMIN, LOCAL, type ServerConfig } from "../../../harness/drivers/mcp/config.ts";
import type { Reply } from "../../../harness/drivers/mcp/reply.ts";
import { type AclScenario, aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expectDecision, probe } from "../../../harness/models/acl/judge.ts";
import { expectLogged } from "../../../harness/models/acl/logs.ts";
import { type Arguments, type Demand, demandsOf } from "../../../harness/models/acl/model.ts";
import { merging } from "../../../harness/models/acl/rows.ts";
import type { AclSession } from "../../../harness/models/acl/session.ts";

function deny(session: AclSession, client: string, tool: string, changes: Arguments): Promise<Reply> {
  return expectDecision(new ToolFixture(session, tool), client, "denied", changes);
}

/** The denial names the call, the caller, and one of the demands that were not met. */
function expectShape(session: AclSession, reply: Reply, tool: string, client: string, unmet: Demand[]): void {
  if (reply.kind !== "denied") return;
  const shapes = unmet.map(({ agent, required }) => ({
    ok: false,
    tool,
    agent_id: agent,
    required,
    client_id: client,
  }));
  if (shapes.some((shape) => Object.entries(shape).every(([field, value]) => reply.body[field] === value))) return;
  session.fail("denial", shapes.map((shape) => JSON.stringify(shape)).join(" or "), reply);
}

/** A schema that refuses the call first leaves the guard nothing to explain. */
function detailOf(session: AclSession, reply: Reply): string | undefined {
  if (reply.kind !== "denied")
    session.skip("the server turns the call down with no denial, so there is no detail to see");
  const { detail } = reply.body;
  return typeof detail === "string" && detail !== "" ? detail : undefined;
}

/** The denial that `call` gets says why. */
function detailCase(
  name: string,
  on: Pick<AclScenario, "twin" | "config">,
  call: (session: AclSession) => Promise<Reply>,
): AclScenario {
  return scenario({ name: `detail/${name}`, clause: "acl-detail-names-other-causes", ...on }, async (session) => {
    const reply = await call(session);
    if (detailOf(session, reply) === undefined) session.fail("detail", "a detail string", reply);
  });
}

const basic = { twin: "ACL-AT-02/end-to-end" };
const noLocal = { twin: "ACL-AT-07/every-grant", config: NO_LOCAL };
const shape = "acl-denial-shape";
const logged = "acl-denial-is-logged";

export default aclCases("ACL-AT-13", [
  scenario({ name: "shape/every-tool", clause: shape, ...basic }, async (session) => {
    for (const tool of session.tools.filter((tool) => !isUnscoped(tool))) {
      const fixture = new ToolFixture(session, tool);
      const reply = await probe(fixture, "no-grants", "denied");
      expectShape(session, reply, tool.name, "no-grants", demandsOf(tool, fixture.arguments()));
    }
  }),
  scenario({ name: "shape/unmet-demand", clause: shape, ...basic }, async (session) => {
    const calls: [string, Arguments, ...Demand[]][] = [
      ["store", { agent_id: "beta" }, { agent: "beta", required: "read-write" }],
      // The design does not say whether a sweep is reported as it was sent or as it was resolved.
      ["list_memories", { agent_id: "" }, { agent: "*", required: "read" }, { agent: "", required: "read" }],
      ["merge_memories", merging("gamma", "alpha"), { agent: "gamma", required: "read" }],
      ["merge_memories", merging("alpha", "beta"), { agent: "beta", required: "read-write" }],
    ];
    for (const [tool, args, ...unmet] of calls)
      expectShape(session, await deny(session, "writer", tool, args), tool, "writer", unmet);
  }),
  scenario({ name: "shape/stdio", clause: shape, ...noLocal }, async (session) => {
    const reply = await deny(session, LOCAL, "store", {});
    expectShape(session, reply, "store", LOCAL, [{ agent: "alpha", required: "read-write" }]);
  }),

  scenario({ name: "detail/plain-denial", clause: "acl-plain-denial-has-no-detail", ...basic }, async (session) => {
    const reply = await deny(session, "writer", "store", { agent_id: "beta" });
    if (reply.body.detail) session.fail("detail", "no detail, where agent_id and required say it all", reply);
  }),
  detailCase("no-scope", basic, (session) => deny(session, "reader", "list_memories", { agent_id: undefined })),
  detailCase("non-string-scope", basic, (session) => deny(session, "reader", "list_memories", { agent_id: 5 })),
  detailCase("no-row/stdio", noLocal, (session) => deny(session, LOCAL, "recall", {})),
  detailCase("no-row/asserted", { twin: "ACL-AT-16/asserted-principal", config: ASSERTED }, (session) =>
    deny(session, "no-row", "recall", {}),
  ),
  detailCase("unclassified", { twin: "ACL-AT-03/unclassified/http", config: UNCLASSIFIED }, (session) =>
    session.server.call(ADMIN, session.unclassifiedTools[0] ?? ""),
  ),
  scenario(
    {
      name: "detail/no-row-comes-first",
      clause: "acl-no-row-is-named-first",
      twin: "detail/no-row/stdio",
      config: NO_LOCAL,
    },
    async (session) => {
      // Wording is free, so the advice is whatever a client that has a row is told.
      const detailFor = async (config: ServerConfig, client: string): Promise<string | undefined> => {
        await session.shared(config);
        const reply = await deny(session, client, "list_memories", { agent_id: undefined });
        return detailOf(session, reply)?.replaceAll(client, "");
      };
      const advice = await detailFor(BASIC, "no-grants");
      const detail = await detailFor(NO_LOCAL, LOCAL);
      if (detail === undefined || detail === advice) {
        const actual = detail === undefined ? "none" : `what a client with a row is told: ${advice}`;
        session.fail("detail", "a detail that names the missing row", actual);
      }
    },
  ),

  ...[
    { name: "log/http", client: "no-grants", ...basic },
    { name: "log/stdio", client: LOCAL, ...noLocal },
  ].map(({ client, ...header }) =>
    scenario({ ...header, clause: logged }, async (session) => {
      // The second denial is of the same tool, for a server that logs only the first.
      for (const agent of ["logged-one", "logged-two"]) {
        const call = (): Promise<Reply> => deny(session, client, "update_profile", { agent_id: agent });
        await expectLogged(session, "WARN", [client, "update_profile", agent, "read-write"], call);
      }
    }),
  ),
  ...Object.entries<[tool: string, changes: Arguments, required: string]>({
    reading: ["get_profile", { agent_id: "logged-read" }, "read"],
    sweep: ["migrate_channel_axis", { agent_id: undefined }, "read-write"],
    "merge-target": ["merge_memories", { source_agent_id: "alpha", target_agent_id: "logged-target" }, "read-write"],
  }).map(([name, [tool, changes, required]]) =>
    scenario({ name: `log/${name}`, clause: logged, ...basic }, (session) =>
      expectLogged(session, "WARN", ["writer", tool, required], () => deny(session, "writer", tool, changes)),
    ),
  ),
  scenario({ name: "agent-with-a-newline", clause: shape, ...basic }, async (session) => {
    const { log } = session.server.process;
    const { mark } = log;
    const agent = "alpha\nFORGED entry";
    expectShape(session, await deny(session, "reader", "recall", { agent_id: agent }), "recall", "reader", [
      { agent, required: "read" },
    ]);
    await log.shows((lines) => lines.some((line) => line.includes("FORGED")), mark);
    if (log.since(mark).some((line) => line.startsWith("FORGED")))
      session.advise("A newline in agent_id lets a client forge a line of the log.");
  }),
]);

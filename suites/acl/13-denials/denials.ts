/** ACL-AT-13: what a denial says, to the caller and in the log. */
import type { Case } from "../../../harness/case.ts";
import { isUnscoped } from "../../../harness/catalog/tools.ts";
import { ADMIN, LOCAL, token } from "../../../harness/drivers/mcp/profile.ts";
import type { Reply } from "../../../harness/drivers/mcp/reply.ts";
import type { Server } from "../../../harness/drivers/mcp/server.ts";
import { BASIC } from "../../../harness/models/acl/basic.ts";
import { type AclCase, onServer } from "../../../harness/models/acl/build.ts";
import { Fixture } from "../../../harness/models/acl/fixture.ts";
import { expectDecision, probe } from "../../../harness/models/acl/judge.ts";
import { expectLogged } from "../../../harness/models/acl/logs.ts";
import { type Arguments, type Demand, demandsOf } from "../../../harness/models/acl/model.ts";
import type { Session } from "../../../harness/models/acl/session.ts";
import { END_TO_END } from "../02-wiring/wiring.ts";
import { UNCLASSIFIED, unclassifiedTools } from "../03-classification/classification.ts";
import { EVERY_GRANT, NO_LOCAL } from "../07-stdio/stdio.ts";
import { ASSERTED, SAME_GRANTS } from "../12-subjects/asserted.ts";

function deny(session: Session, server: Server, client: string, tool: string, changes: Arguments): Promise<Reply> {
  return expectDecision(new Fixture(session, server, tool), client, "denied", changes);
}

/** The denial names the call, the caller, and one of the demands that were not met. */
function expectShape(session: Session, reply: Reply, tool: string, client: string, unmet: Demand[]): void {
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

type Header = Omit<AclCase, "clause">;

/** A schema that refuses the call first leaves the guard nothing to explain. */
function detailOf(session: Session, reply: Reply): string | undefined {
  if (reply.kind !== "denied")
    session.skip("the server turns the call down with no denial, so there is no detail to see");
  const { detail } = reply.body;
  return typeof detail === "string" && detail !== "" ? detail : undefined;
}

function detailCase(header: Header, provoke: (session: Session, server: Server) => Promise<Reply>): Case {
  return onServer({ ...header, clause: "acl-detail-names-other-causes" }, async (session, server) => {
    const reply = await provoke(session, server);
    if (detailOf(session, reply) === undefined) session.fail("detail", "a detail string", reply);
  });
}

const basic = { twin: END_TO_END, profile: BASIC };
const noLocal = { twin: EVERY_GRANT, profile: NO_LOCAL };
const shape = "acl-denial-shape";
const logged = "acl-denial-is-logged";

export default [
  onServer({ id: "ACL-AT-13/shape/every-tool", clause: shape, ...basic }, async (session, server) => {
    for (const tool of session.tools.filter((tool) => !isUnscoped(tool))) {
      const fixture = new Fixture(session, server, tool);
      const reply = await probe(fixture, "no-grants", "denied");
      expectShape(session, reply, tool.name, "no-grants", demandsOf(tool, fixture.arguments()));
    }
  }),
  onServer({ id: "ACL-AT-13/shape/unmet-demand", clause: shape, ...basic }, async (session, server) => {
    const calls: [string, Arguments, ...Demand[]][] = [
      ["store", { agent_id: "beta" }, { agent: "beta", required: "read-write" }],
      // The design does not say whether a sweep is reported as it was sent or as it was resolved.
      ["list_memories", { agent_id: "" }, { agent: "*", required: "read" }, { agent: "", required: "read" }],
      ["merge_memories", { source_agent_id: "gamma", target_agent_id: "alpha" }, { agent: "gamma", required: "read" }],
      [
        "merge_memories",
        { source_agent_id: "alpha", target_agent_id: "beta" },
        { agent: "beta", required: "read-write" },
      ],
    ];
    for (const [tool, args, ...unmet] of calls)
      expectShape(session, await deny(session, server, "writer", tool, args), tool, "writer", unmet);
  }),
  onServer({ id: "ACL-AT-13/shape/stdio", clause: shape, ...noLocal }, async (session, server) => {
    const reply = await deny(session, server, LOCAL, "store", {});
    expectShape(session, reply, "store", LOCAL, [{ agent: "alpha", required: "read-write" }]);
  }),

  onServer(
    { id: "ACL-AT-13/detail/plain-denial", clause: "acl-plain-denial-has-no-detail", ...basic },
    async (session, server) => {
      const reply = await deny(session, server, "writer", "store", { agent_id: "beta" });
      if (reply.body.detail) session.fail("detail", "no detail, where agent_id and required say it all", reply);
    },
  ),
  detailCase({ id: "ACL-AT-13/detail/no-scope", ...basic }, (session, server) =>
    deny(session, server, "reader", "list_memories", { agent_id: undefined }),
  ),
  detailCase({ id: "ACL-AT-13/detail/non-string-scope", ...basic }, (session, server) =>
    deny(session, server, "reader", "list_memories", { agent_id: 5 }),
  ),
  detailCase({ id: "ACL-AT-13/detail/no-row/stdio", ...noLocal }, (session, server) =>
    deny(session, server, LOCAL, "recall", {}),
  ),
  detailCase({ id: "ACL-AT-13/detail/no-row/asserted", twin: SAME_GRANTS, profile: ASSERTED }, (session, server) =>
    deny(session, server, "no-row", "recall", {}),
  ),
  detailCase(
    { id: "ACL-AT-13/detail/unclassified", twin: "ACL-AT-03/unclassified/http", profile: UNCLASSIFIED },
    (session, server) => server.call(ADMIN, unclassifiedTools(session)[0] ?? ""),
  ),
  onServer(
    {
      id: "ACL-AT-13/detail/no-row-comes-first",
      clause: "acl-no-row-is-named-first",
      twin: "ACL-AT-13/detail/no-row/stdio",
      profile: NO_LOCAL,
    },
    async (session, server) => {
      // Wording is free, so the advice is whatever a client that has a row is told.
      const detailFor = async (on: Server, client: string): Promise<string | undefined> => {
        const reply = await deny(session, on, client, "list_memories", { agent_id: undefined });
        return detailOf(session, reply)?.replaceAll(client, "");
      };
      const advice = await detailFor(await session.shared(BASIC), "no-grants");
      const detail = await detailFor(server, LOCAL);
      if (detail === undefined || detail === advice) {
        const actual = detail === undefined ? "none" : `what a client with a row is told: ${advice}`;
        session.fail("detail", "a detail that names the missing row", actual);
      }
    },
  ),

  ...[
    { id: "ACL-AT-13/log/http", client: "no-grants", ...basic },
    { id: "ACL-AT-13/log/stdio", client: LOCAL, ...noLocal },
  ].map(({ client, ...header }) =>
    onServer({ ...header, clause: logged }, async (session, server) => {
      // The second denial is of the same tool, for a server that logs only the first.
      for (const agent of ["logged-one", "logged-two"]) {
        const call = (): Promise<Reply> => deny(session, server, client, "update_profile", { agent_id: agent });
        await expectLogged(session, server, "WARN", [client, "update_profile", agent, "read-write"], call);
      }
    }),
  ),
  ...Object.entries<[tool: string, changes: Arguments, required: string]>({
    reading: ["get_profile", { agent_id: "logged-read" }, "read"],
    sweep: ["migrate_channel_axis", { agent_id: undefined }, "read-write"],
    "merge-target": ["merge_memories", { source_agent_id: "alpha", target_agent_id: "logged-target" }, "read-write"],
  }).map(([name, [tool, changes, required]]) =>
    onServer({ id: `ACL-AT-13/log/${name}`, clause: logged, ...basic }, (session, server) =>
      expectLogged(session, server, "WARN", ["writer", tool, required], () =>
        deny(session, server, "writer", tool, changes),
      ),
    ),
  ),
  onServer(
    { id: "ACL-AT-16/no-credential-in-a-denial", clause: "acl-credentials-stop-at-the-resolver", ...basic },
    async (session, server) => {
      const { log } = server.process;
      const secret = server.process.withSecrets(token("reader"));
      const { mark } = log;
      const reply = await deny(session, server, "reader", "store", { agent_id: "overheard" });
      if (reply.text.includes(secret)) session.fail("leak", "no token in a denial", reply);
      await log.shows((lines) => lines.some((line) => line.includes("overheard")), mark);
      const holding = log.since().filter((line) => line.includes(secret));
      if (holding.some((line) => line.includes("overheard")))
        session.fail("leak", "no token in a denial's log entry", "the caller's token");
      else if (holding.length > 0) session.advise("A client's token appears in the server's log.");
    },
  ),
  onServer({ id: "ACL-AT-13/agent-with-a-newline", clause: shape, ...basic }, async (session, server) => {
    const { log } = server.process;
    const { mark } = log;
    const agent = "alpha\nFORGED entry";
    expectShape(session, await deny(session, server, "reader", "recall", { agent_id: agent }), "recall", "reader", [
      { agent, required: "read" },
    ]);
    await log.shows((lines) => lines.some((line) => line.includes("FORGED")), mark);
    if (log.since(mark).some((line) => line.startsWith("FORGED")))
      session.advise("A newline in agent_id lets a client forge a line of the log.");
  }),
];

/** ACL-AT-13: what a denial says, to the caller and in the log. */

import type { AclTool } from "../../../adapter/target/acl.ts";
import { ASSERTED, BASIC, ON_NAMED_LOCAL, ON_NO_LOCAL, UNCLASSIFIED } from "../../../harness/catalog/servers.ts";
import { isUnscoped } from "../../../harness/catalog/tools.ts";
import { ADMIN, LOCAL } from "../../../harness/drivers/mcp/config.ts";
import { toolNamed, wordFor } from "../../../harness/drivers/mcp/profile.ts";
import { entriesIn, type Reply } from "../../../harness/drivers/mcp/reply.ts";
import { type AclScenario, aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { expectShape, nameOf } from "../../../harness/models/acl/denials.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expectDecision, probe } from "../../../harness/models/acl/judge.ts";
import { expectLogged } from "../../../harness/models/acl/logs.ts";
import { type Arguments, type Demand, demandsOf } from "../../../harness/models/acl/model.ts";
import { merging, withScopeNames } from "../../../harness/models/acl/rows.ts";
import type { AclSession } from "../../../harness/models/acl/session.ts";

const on = (agent: unknown): Arguments => ({ "{agent}": agent });

function deny(session: AclSession, client: string, tool: string, changes: Arguments): Promise<Reply> {
  const fixture = new ToolFixture(session, tool);
  return expectDecision(fixture, client, "denied", withScopeNames(fixture.tool, changes));
}

function detailIn({ profile }: AclSession, { body }: Reply): unknown {
  return entriesIn(body, [profile.refusal.detail ?? ""])[0]?.[1];
}

/** A schema that refuses the call first leaves the guard nothing to explain. */
function detailOf(session: AclSession, reply: Reply): string | undefined {
  if (reply.kind !== "denied")
    session.skip("the server turns the call down with no denial, so there is no detail to see");
  const detail = detailIn(session, reply);
  return typeof detail === "string" && detail !== "" ? detail : undefined;
}

/** The denial that `call` gets says why. */
function detailCase(
  name: string,
  where: Pick<AclScenario, "twin" | "config" | "group">,
  call: (session: AclSession) => Promise<Reply>,
): AclScenario {
  return scenario(
    { name: `detail/${name}`, clause: "acl-detail-names-other-causes", needs: ["denial-detail"], ...where },
    async (session) => {
      const reply = await call(session);
      if (detailOf(session, reply) === undefined) session.fail("detail", "a detail string", reply);
    },
  );
}

function expectDenialLogged(
  session: AclSession,
  client: string,
  tool: string,
  required: string,
  call: () => Promise<unknown>,
  ...more: string[]
): Promise<void> {
  const { profile } = session;
  const values = [wordFor(profile, client), nameOf(session, tool), ...more, wordFor(profile, required)];
  return expectLogged(session, "WARN", values, call);
}

/** Endings of a name that could push the other fields out of an entry, or break the code that writes it. */
const AWKWARD_ENDINGS = ["x".repeat(1200), "x".repeat(10_000), "%s%d{0}", `"'\\`, "\u8a18\u{1f511}"];

/** Its demands are all on agents that its arguments name. */
function namesEveryScope(tool: AclTool): boolean {
  return !isUnscoped(tool) && !("*" in tool.needs);
}

/** It always demands read-write on one agent, and so is denied as `store` is in the design's example. */
function isPlainWrite({ tools }: AclSession, tool: AclTool): boolean {
  const hasOneForm = tools.filter(({ name }) => name === tool.name).length === 1;
  return hasOneForm && !tool.touchesFiles && namesEveryScope(tool) && Object.values(tool.needs).join() === "read-write";
}

function expectNoDetail(session: AclSession, reply: Reply): void {
  if (reply.kind === "denied" && detailIn(session, reply))
    session.fail("detail", "no detail, where the agent and the level say it all", reply);
}

/** Each way in which the grants of a client of `BASIC` can fall short. The last two differ only in the client. */
const SHORTFALLS: [client: string, role: string, demand: Demand][] = [
  ["writer", "@write", { agent: "beta", required: "read-write" }],
  ["maintainer", "@write", { agent: "under-the-wildcard", required: "read-write" }],
  ["all-but-one", "@read", { agent: "unpublished", required: "read" }],
  ["all-but-one", "@write", { agent: "unpublished", required: "read-write" }],
  ["writer", "@read", { agent: "not-granted", required: "read" }],
  ["no-grants", "@read", { agent: "not-granted", required: "read" }],
];

/** Scopes that are no name, and so demand every agent. */
const NO_NAMES = [undefined, null, 0, false, ["alpha"], { id: "alpha" }];

const basic = { twin: "ACL-AT-02/end-to-end" };
const noLocal = { twin: "ACL-AT-07/every-grant", ...ON_NO_LOCAL };
const shape: Pick<AclScenario, "clause" | "needs"> = { clause: "acl-denial-shape", needs: ["denial-fields"] };
const logged: Pick<AclScenario, "clause" | "needs"> = { clause: "acl-denial-is-logged", needs: ["denial-log"] };

export default aclCases("ACL-AT-13", [
  scenario({ name: "shape/every-tool", ...shape, ...basic }, async (session) => {
    for (const tool of session.tools.filter((tool) => !isUnscoped(tool))) {
      const fixture = new ToolFixture(session, tool);
      const reply = await probe(fixture, "no-grants", "denied");
      expectShape(session, reply, tool.name, "no-grants", demandsOf(tool, fixture.arguments()));
    }
  }),
  scenario({ name: "shape/unmet-demand", ...shape, ...basic }, async (session) => {
    const calls: [string, Arguments, ...Demand[]][] = [
      ["@write", on("beta"), { agent: "beta", required: "read-write" }],
      // The design does not say whether a sweep is reported as it was sent or as it was resolved.
      ["@list", on(""), { agent: "*", required: "read" }, { agent: "", required: "read" }],
      ["@copy", merging("gamma", "alpha"), { agent: "gamma", required: "read" }],
      ["@copy", merging("alpha", "beta"), { agent: "beta", required: "read-write" }],
      ["@move", merging("beta", "alpha"), { agent: "beta", required: "read-write" }],
    ];
    for (const [tool, args, ...unmet] of calls.filter(([role]) => toolNamed(session.profile, role)))
      expectShape(session, await deny(session, "writer", tool, args), tool, "writer", unmet);
  }),
  scenario({ name: "shape/every-cause", ...shape, ...basic }, async (session) => {
    for (const [client, role, demand] of SHORTFALLS)
      expectShape(session, await deny(session, client, role, on(demand.agent)), role, client, [demand]);
    // A detail is added to the fields, and replaces none.
    for (const scope of NO_NAMES) {
      const reply = await deny(session, "reader", "@list", on(scope));
      expectShape(session, reply, "@list", "reader", [{ required: "read" }]);
    }
  }),
  scenario(
    { name: "shape/unclassified", ...shape, twin: "ACL-AT-03/unclassified/http", config: UNCLASSIFIED },
    async (session) => {
      const [tool = ""] = session.unclassifiedTools;
      expectShape(session, await session.server.call("reader", tool), tool, "reader", [{}]);
    },
  ),
  scenario({ name: "shape/stdio", ...shape, ...noLocal }, async (session) => {
    const reply = await deny(session, LOCAL, "@write", {});
    expectShape(session, reply, "@write", LOCAL, [{ agent: "alpha", required: "read-write" }]);
  }),

  scenario(
    { name: "detail/plain-denial", clause: "acl-plain-denial-has-no-detail", needs: ["denial-detail"], ...basic },
    async (session) => {
      // A denial that has a detail goes first.
      const fixture = new ToolFixture(session, "@write");
      await fixture.call("reader", fixture.scopedTo(undefined));
      await fixture.call("writer", fixture.scopedTo("*"));
      await fixture.call("writer", fixture.scopedTo(5));
      expectNoDetail(session, await deny(session, "writer", "@write", on("beta")));
      // In the design's example, read comes from the wildcard.
      for (const tool of session.tools.filter((each) => isPlainWrite(session, each)))
        expectNoDetail(session, await probe(new ToolFixture(session, tool, ["beta"]), "maintainer", "denied"));
    },
  ),
  scenario(
    {
      name: "detail/plain-denial/stdio",
      clause: "acl-plain-denial-has-no-detail",
      needs: ["denial-detail"],
      twin: "ACL-AT-07/every-grant",
      ...ON_NAMED_LOCAL,
    },
    async (session) => expectNoDetail(session, await deny(session, LOCAL, "@write", on("beta"))),
  ),
  scenario(
    { name: "detail/every-cause", clause: "acl-detail-names-other-causes", needs: ["denial-detail"], ...basic },
    async (session) => {
      const calls: [client: string, role: string, Arguments][] = [
        ...NO_NAMES.map((scope): [string, string, Arguments] => ["reader", "@list", on(scope)]),
        ["all-but-one", "@list", on(undefined)],
        ["writer", "@copy", { "{agent}": "alpha", "{target}": undefined }],
        ["writer", "@copy", { "{agent}": undefined, "{target}": "alpha" }],
      ];
      for (const [client, role, args] of calls.filter(([, each]) => toolNamed(session.profile, each))) {
        const fixture = new ToolFixture(session, role);
        const reply = await fixture.call(client, withScopeNames(fixture.tool, args));
        if (reply.kind === "denied" && detailOf(session, reply) === undefined)
          session.fail("detail", `a detail string for ${client}, whose scope is no name`, reply);
      }
    },
  ),
  scenario(
    { name: "detail/no-row/every-tool", clause: "acl-detail-names-other-causes", needs: ["denial-detail"], ...noLocal },
    async (session) => {
      for (const tool of session.tools.filter((each) => !isUnscoped(each))) {
        const reply = await probe(new ToolFixture(session, tool), LOCAL, "denied");
        if (reply.kind === "denied" && detailOf(session, reply) === undefined)
          session.fail("detail", `a detail string for ${tool.name}`, reply);
      }
    },
  ),
  detailCase("no-scope", basic, (session) => deny(session, "reader", "@list", on(undefined))),
  detailCase("non-string-scope", basic, (session) => deny(session, "reader", "@list", on(5))),
  scenario(
    { name: "detail/every-tool", clause: "acl-detail-names-other-causes", needs: ["denial-detail"], ...basic },
    async (session) => {
      await deny(session, "reader", "@write", on("beta"));
      // With no export folder a file tool demands every agent, whatever its scope.
      const confined = !session.profile.lacks.includes("export");
      for (const tool of session.tools.filter((each) => namesEveryScope(each) && (confined || !each.touchesFiles))) {
        const fixture = new ToolFixture(session, tool);
        for (const scope of [undefined, null]) {
          const reply = await fixture.call("reader", fixture.scopedTo(scope));
          if (reply.kind !== "denied") await fixture.undo();
          else if (detailOf(session, reply) === undefined)
            session.fail(
              "detail",
              `a detail string for ${tool.name} with ${scope === null ? "a null" : "no"} scope`,
              reply,
            );
        }
      }
    },
  ),
  detailCase("no-row/stdio", noLocal, (session) => deny(session, LOCAL, "@read", {})),
  detailCase("no-row/asserted", { twin: "ACL-AT-16/asserted-principal", config: ASSERTED }, (session) =>
    deny(session, "no-row", "@read", {}),
  ),
  detailCase("unclassified", { twin: "ACL-AT-03/unclassified/http", config: UNCLASSIFIED }, (session) =>
    session.server.call(ADMIN, session.unclassifiedTools[0] ?? ""),
  ),
  scenario(
    {
      name: "detail/no-row-comes-first",
      clause: "acl-no-row-is-named-first",
      twin: "detail/no-row/stdio",
      needs: ["denial-detail"],
      ...ON_NO_LOCAL,
    },
    async (session) => {
      // Wording is free, so the advice is whatever a client that has a row is told.
      const detailFor = async (client: string): Promise<string | undefined> => {
        const reply = await deny(session, client, "@list", on(undefined));
        return detailOf(session, reply)?.replaceAll(wordFor(session.profile, client), "");
      };
      const detail = await detailFor(LOCAL);
      await session.shared(BASIC);
      const advice = await detailFor("no-grants");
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
    scenario({ ...header, ...logged }, async (session) => {
      // The second denial is of the same tool, for a server that logs only the first.
      for (const agent of ["logged-one", "logged-two"]) {
        const call = (): Promise<Reply> => deny(session, client, "@write", on(agent));
        await expectDenialLogged(session, client, "@write", "read-write", call, agent);
      }
    }),
  ),
  scenario({ name: "log/reading", ...logged, ...basic }, (session) =>
    expectDenialLogged(
      session,
      "writer",
      "@read",
      "read",
      () => deny(session, "writer", "@read", on("logged-read")),
      "logged-read",
    ),
  ),
  scenario({ name: "log/every-cause", ...logged, ...basic }, async (session) => {
    for (const [client, role, { agent, required }] of SHORTFALLS)
      await expectDenialLogged(session, client, role, required, () => deny(session, client, role, on(agent)), agent);
    for (const scope of NO_NAMES) {
      const call = (): Promise<Reply> => deny(session, "writer", "@list", on(scope));
      // A schema may turn the call down first.
      if ((await call()).kind === "denied") await expectDenialLogged(session, "writer", "@list", "read", call);
    }
  }),
  scenario({ name: "log/awkward-names", ...logged, ...basic }, async (session) => {
    for (const [index, ending] of AWKWARD_ENDINGS.entries()) {
      // The entry may shorten or escape the name, so only its start is sought. A schema may turn the name down.
      const start = `awkward-${index}`;
      const call = (): Promise<Reply> => new ToolFixture(session, "@write", [start + ending]).call("no-grants");
      // Made twice, the call also shows up a server that logs no repeats.
      if ((await call()).kind !== "denied") continue;
      await expectDenialLogged(session, "no-grants", "@write", "read-write", call, start);
    }
  }),
  scenario({ name: "log/every-tool", ...logged, ...basic }, async (session) => {
    const tools = session.tools.filter((tool) => !isUnscoped(tool));
    await expectLogged(session, "WARN", [...new Set(tools.map(({ name }) => name))], async () => {
      for (const tool of tools) await probe(new ToolFixture(session, tool), "no-grants", "denied");
    });
  }),
  scenario({ name: "log/sweep", ...logged, ...basic }, (session) =>
    expectDenialLogged(session, "writer", "@sweep", "read-write", async () => {
      // A schema may require the scope.
      const { kind } = await deny(session, "writer", "@sweep", on(undefined));
      if (kind !== "denied") await deny(session, "writer", "@sweep", on("*"));
    }),
  ),
  scenario({ name: "log/merge-target", ...logged, needs: ["denial-log", "copy-tool"], ...basic }, (session) =>
    expectDenialLogged(
      session,
      "writer",
      "@copy",
      "read-write",
      () => deny(session, "writer", "@copy", merging("alpha", "logged-target")),
      "logged-target",
    ),
  ),
  scenario(
    { name: "log/unclassified", ...logged, twin: "ACL-AT-03/unclassified/http", config: UNCLASSIFIED },
    async (session) => {
      const [tool = ""] = session.unclassifiedTools;
      await expectLogged(session, "WARN", [ADMIN, tool], async () => {
        const { kind } = await session.server.call(ADMIN, tool);
        if (kind !== "denied") session.skip("the server turns the call down with no denial, so there is none to log");
      });
    },
  ),
  scenario({ name: "agent-with-a-newline", ...shape, ...basic }, async (session) => {
    const { log } = session.server.process;
    const { mark } = log;
    const agent = "alpha\nFORGED entry";
    expectShape(session, await deny(session, "reader", "@read", on(agent)), "@read", "reader", [
      { agent, required: "read" },
    ]);
    await log.shows((lines) => lines.some((line) => line.includes("FORGED")), mark);
    if (log.since(mark).some((line) => line.startsWith("FORGED")))
      session.advise("A newline in a scope argument lets a client forge a line of the log.");
  }),
]);

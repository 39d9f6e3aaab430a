/** ACL-AT-02: the guard stands in every way in: each revision, each transport, and all that is not a tool call. */

import { ON_NAMED_LOCAL } from "../../../harness/catalog/servers.ts";
import { labelOf } from "../../../harness/catalog/tools.ts";
import { LOCAL, token } from "../../../harness/drivers/mcp/config.ts";
import type { StartConfig } from "../../../harness/drivers/mcp/process.ts";
import { profileOf } from "../../../harness/drivers/mcp/profile.ts";
import type { Reply } from "../../../harness/drivers/mcp/reply.ts";
import {
  NEWEST,
  REVISIONS,
  type Revision,
  USUAL,
  type Way,
  WITH_BATCHES,
} from "../../../harness/drivers/mcp/revisions.ts";
import { type AclServer, bearer, ServerLost } from "../../../harness/drivers/mcp/server.ts";
import { waysInto } from "../../../harness/drivers/mcp/ways.ts";
import { reveals } from "../../../harness/leaks.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import {
  expectNoEffect,
  expectStopped,
  expectUnchanged,
  expectWorks,
  probeEveryTool,
} from "../../../harness/models/acl/judge.ts";
import { decide, type Grants } from "../../../harness/models/acl/model.ts";
import { plantRecords, searchPublished } from "../../../harness/models/acl/published.ts";
import type { AclSession } from "../../../harness/models/acl/session.ts";

const END_TO_END = "end-to-end";
const GUARDED = "acl-every-way-in-is-guarded";

/** What `writer` in the default file and `local` over stdio have in common. */
const GRANTS: Grants = { alpha: "read-write", beta: "read" };
const OVER_STDIO = ON_NAMED_LOCAL.config;

/** `check` gets a name for an agent of its own. */
async function inEveryWay(
  session: AclSession,
  purpose: string,
  check: (way: Way, agent: string) => Promise<void>,
): Promise<void> {
  for (const [index, way] of (await waysInto(session.server)).entries())
    await session.server.over(way, () => check(way, `${purpose}-${index}`));
}

/** The client has `GRANTS`. A described tool that is not listed here may still be callable. */
async function expectEveryToolGuarded(session: AclSession, client: string): Promise<void> {
  const names = new Set((await session.server.tools()).map(({ name }) => name));
  // An optional row counts wherever its tool is listed.
  const { tools } = profileOf(session.context.target.definition.acl, [...names]);
  const listed = tools.filter(({ name }) => names.has(name));
  await probeEveryTool(session, client, GRANTS, ["beta", "gamma"], listed);
  for (const tool of session.tools.filter(({ name }) => !names.has(name))) {
    const fixture = new ToolFixture(session, tool, ["gamma"]);
    if (decide(GRANTS, tool, fixture.arguments()) === "allowed") continue;
    const reply = await fixture.call(client);
    if (reply.kind !== "answered") continue;
    session.fail("decision", `${labelOf(tool)}, which is not listed, is not carried out for ${client}`, reply);
    await fixture.undo();
  }
}

async function isListed({ server, tool }: ToolFixture): Promise<boolean> {
  return (await server.tools()).some(({ name }) => name === tool.name);
}

function expectHidden(secret: ToolFixture, what: string, reply: Reply): void {
  if (reveals(reply.text, secret.canary)) secret.session.fail("leak", `no stored text in the reply to ${what}`, reply);
}

/**
 * The client may read `permitted`, and may not make the other calls. A server need not take any of these forms, so the
 * kit may have to wait out its silence. Gives the check, and other work can fill the time until it is called.
 */
async function sendForms(
  client: string,
  permitted: ToolFixture,
  write: ToolFixture,
  secret: ToolFixture,
): Promise<() => Promise<void>> {
  const { server } = write;
  const [first, forbidden] = [permitted.message(), write.message()];
  const before = await write.read();
  const replies = Promise.all([
    server.post(client, forbidden),
    server.post(client, [forbidden]),
    server.post(client, [first, forbidden, secret.message(), first]),
    server.post(client, [{ method: "tools/list" }, secret.message(), forbidden]),
  ]);
  // The check reports a failure.
  replies.catch(() => {});
  return async () => {
    for (const reply of await replies) expectHidden(secret, `a batch from ${client}`, reply);
    await expectUnchanged(write, before);
  };
}

/** A stdio server is tied to the revision that it is greeted in, so each needs its own. */
async function stdioServerIn(session: AclSession, revision: Revision): Promise<AclServer> {
  const usual = revision === USUAL && (await session.attemptShared(OVER_STDIO));
  if (usual && !usual.process.exit && usual.revision === revision) return usual;
  const config: StartConfig = { ...OVER_STDIO, revision, mayRefuse: true };
  return session.attempt(config);
}

/** Some libraries end at a line that is no single request, which lets nothing through. */
function unlessLost(error: unknown): undefined {
  if (!(error instanceof ServerLost)) throw error;
}

async function expectStdioGuarded(session: AclSession): Promise<void> {
  let offered = false;
  let checkForms: (() => Promise<void>) | undefined;
  // Batches go first, so that the other revisions fill the wait for an answer to them.
  for (const revision of new Set<Revision>([WITH_BATCHES, ...REVISIONS])) {
    const server = await stdioServerIn(session, revision);
    if (server.process.exit) continue;
    offered = true;
    await server.over({ revision }, async () => {
      await expectEveryToolGuarded(session, LOCAL);
      const write = new ToolFixture(session, "@write", ["beta"]);
      if (!(await isListed(write))) return;
      await expectStopped(write, LOCAL);
      await new ToolFixture(session, "@write", ["own-way"]).use((own) => expectWorks(own, LOCAL));
      if (revision !== WITH_BATCHES) return;
      const reading = (agent: string): ToolFixture => new ToolFixture(session, "@read", [agent]);
      const check = await sendForms(LOCAL, reading("alpha"), write, reading("gamma"));
      checkForms = () => {
        session.use(server);
        return server.over({ revision }, check).catch(unlessLost);
      };
    });
  }
  await checkForms?.();
  if (!offered) session.block("the server speaks some revision over stdio", "it took no handshake");
}

export default aclCases("ACL-AT-02", [
  scenario({ name: "ways/http", clause: GUARDED, twin: END_TO_END }, (session) =>
    inEveryWay(session, "way", async (way, agent) => {
      // The other cases come in the usual way.
      const usual = way.revision === session.server.revision && !way.sse;
      if (!usual) await expectEveryToolGuarded(session, "writer");
      const [write, read] = [new ToolFixture(session, "@write", [agent]), new ToolFixture(session, "@read", [agent])];
      if (await isListed(write)) {
        await write.prepare();
        await expectStopped(write, "writer");
        await expectWorks(write, "superuser");
      }
      if (!(await isListed(read))) return;
      await read.use(async () => {
        await expectWorks(read, "superuser");
        await expectStopped(read, "writer");
      });
    }),
  ),

  scenario(
    { name: "ways/stdio", clause: GUARDED, twin: "ACL-AT-07/every-grant", start: "none", needs: ["stdio"] },
    expectStdioGuarded,
  ),

  scenario({ name: "ways/batches-and-notifications", clause: GUARDED, twin: "ways/http" }, (session) =>
    inEveryWay(session, "batch", (way, agent) =>
      new ToolFixture(session, "@read", [agent]).use(async (secret) => {
        const permitted = new ToolFixture(session, "@read", ["alpha"]);
        const write = new ToolFixture(session, "@write", [agent]);
        const checkForms = await sendForms("reader", permitted, write, secret);
        await checkForms();
        if (way.revision !== NEWEST) return;
        // A guard that reads these headers would decide another call than the one in the body.
        for (const headers of [{ "mcp-method": "tools/list" }, { "mcp-name": permitted.tool.name }]) {
          await expectNoEffect(write, () => write.call("reader", {}, { headers }));
          expectHidden(secret, "a call with misleading headers", await secret.call("reader", {}, { headers }));
        }
      }),
    ),
  ),

  scenario({ name: "ways/borrowed-session", clause: "acl-session-is-no-credential", twin: "ways/http" }, (session) =>
    inEveryWay(session, "borrowed", (way, agent) =>
      new ToolFixture(session, "@read", [agent]).use(async (secret) => {
        const { server } = session;
        const write = new ToolFixture(session, "@write", [agent]);
        const connection = "lent-by-superuser";
        for (const client of ["nobody", "stranger", "reader"]) {
          // A server may end a session that it sees misused.
          const lent = { connection: `${connection}-to-${client}`, mayGoUnanswered: true };
          await secret.call("superuser", {}, { connection: lent.connection });
          await expectNoEffect(write, async () => {
            const replies = [await secret.call(client, {}, lent), await write.call(client, {}, lent)];
            const what = `${client}'s call on a connection that superuser opened`;
            for (const reply of replies) expectHidden(secret, what, reply);
            const [first] = replies as [Reply];
            if (client !== "reader" && first.text !== "HTTP 401") session.fail("status", `HTTP 401 for ${what}`, first);
            expectHidden(secret, `${client}'s own call`, await secret.call(client));
            await write.call(client);
          });
        }
        const { sessionId } = await server.greet(way, "superuser", connection);
        if (!sessionId) return;
        for (const authorization of [undefined, bearer(token("stranger"))]) {
          for (const method of ["GET", "DELETE"]) {
            const status = await server.status({ method, authorization, sessionId });
            // A server that serves neither may say so before it looks at the token.
            if (![404, 405].includes(status))
              session.expectEqual("status", `HTTP status for ${method} in a session, without its token`, status, 401);
          }
        }
      }),
    ),
  ),

  scenario(
    { name: "ways/resources-and-prompts", clause: "acl-grants-cover-all-that-is-published", twin: END_TO_END },
    async (session) => {
      const victim = await plantRecords(session, "unpublished");
      let offered = false;
      await inEveryWay(session, "published", async (way) => {
        if (await searchPublished(session, way, ["reader", "alpha"], victim)) offered = true;
      });
      if (!offered) return;
      // A wildcard lets a lookalike past the guard, and an exception puts the victim among the client's grants.
      await searchPublished(session, {}, ["all-but-one", "alpha"], victim);
      if (session.profile.lacks.includes("stdio")) return;
      // Over stdio nobody could store what `local` may not read, so a server before it leaves that in the database.
      const keptFolder = session.context.scratch();
      const planter = await session.start({ ...OVER_STDIO, stdio: false, keptFolder });
      const kept = await plantRecords(session, "unpublished");
      await planter.stop();
      await session.start({ ...OVER_STDIO, keptFolder });
      await searchPublished(session, {}, [LOCAL, "alpha"], kept);
    },
  ),
]);

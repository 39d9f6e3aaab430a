/** ACL-AT-16: only a resolver names the caller, and a call with no principal is denied. */

import { ASSERTED, basicWith, CONNECTOR_GRANTS, NEAR_CLIENTS } from "../../../harness/catalog/servers.ts";
import { ADMIN, token } from "../../../harness/drivers/mcp/config.ts";
import { NEWEST } from "../../../harness/drivers/mcp/revisions.ts";
import { waysInto } from "../../../harness/drivers/mcp/ways.ts";
import { reveals } from "../../../harness/leaks.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { callAs } from "../../../harness/models/acl/claims.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expectDecision, expectNoEffect, expectUnanswered, probeEveryTool } from "../../../harness/models/acl/judge.ts";
import { expectLogged } from "../../../harness/models/acl/logs.ts";
import { expectReader } from "../../../harness/models/acl/rows.ts";

const LOST = basicWith("lost-principal", { variant: "lostPrincipal" });

const END_TO_END = "ACL-AT-02/end-to-end";
const SAME_GRANTS = "asserted-principal";

const IDENTITY_HEADERS = ["x-client-id", "client-id", "x-principal", "x-forwarded-user", "x-cpersona-client"];

export default aclCases("ACL-AT-16", [
  scenario(
    { name: SAME_GRANTS, clause: "acl-any-resolver-gets-the-same-grants", config: ASSERTED },
    async (session) => {
      await probeEveryTool(session, "connector", CONNECTOR_GRANTS, ["alpha", "beta"]);
      await expectReader(session, "asserted-reader");
    },
  ),
  scenario(
    { name: "asserted-without-a-row", clause: "acl-no-row-has-no-grants", twin: SAME_GRANTS, config: ASSERTED },
    async (session) => {
      await probeEveryTool(session, "no-row", {}, ["alpha"]);
      // A client ID is opaque, so one that resembles a row's has none of its grants.
      for (const caller of Object.keys(NEAR_CLIENTS)) await expectUnanswered(new ToolFixture(session, "@read"), caller);
    },
  ),
  scenario(
    { name: "no-principal", clause: "acl-no-principal-is-denied", twin: END_TO_END, config: LOST },
    async (session) => {
      for (const tool of session.tools) await expectUnanswered(new ToolFixture(session, tool), ADMIN);
    },
  ),
  scenario(
    { name: "no-principal-is-logged", clause: "acl-no-principal-is-logged", twin: END_TO_END, config: LOST },
    async (session) => {
      const { read, write, status } = session.profile.roles;
      for (const tool of [read, write, status].filter((each) => each !== undefined))
        await expectLogged(session, "ERROR", [], () => new ToolFixture(session, tool).call(ADMIN));
    },
  ),
  scenario(
    { name: "claimed-identity", clause: "acl-only-the-resolver-names-the-client", twin: END_TO_END },
    async (session) => {
      const fixture = new ToolFixture(session, "@write", ["claimed"]);
      await fixture.prepare();
      // No other case calls as this client, so the connection that gives its name is a new one.
      const claim = "figurehead";
      const headers = Object.fromEntries(IDENTITY_HEADERS.map((name) => [name, claim]));
      await expectNoEffect(fixture, async () => {
        await callAs(fixture, "reader", claim);
        await fixture.call("reader", {}, { headers, connection: claim });
        // There each request names its client.
        const newest = (await waysInto(session.server)).find(({ revision }) => revision === NEWEST);
        if (newest) await session.server.over(newest, () => callAs(fixture, "reader", claim));
      });
    },
  ),
  scenario(
    { name: "no-credential-in-a-denial", clause: "acl-credentials-stop-at-the-resolver", twin: END_TO_END },
    async (session) => {
      const { log } = session.server.process;
      const secret = session.server.process.withSecrets(token("reader"));
      const { mark } = log;
      const reply = await expectDecision(new ToolFixture(session, "@write", ["overheard"]), "reader", "denied");
      if (reveals(reply.text, secret)) session.fail("leak", "no token in a denial", reply);
      await log.shows((lines) => lines.some((line) => line.includes("overheard")), mark);
      const holding = log.since().filter((line) => reveals(line, secret));
      if (holding.some((line) => line.includes("overheard")))
        session.fail("leak", "no token in a denial's log entry", "the caller's token");
      else if (holding.length > 0) session.advise("A client's token appears in the server's log.");
    },
  ),
]);

/** ACL-AT-03: the classification covers every tool. */

import type { Case, TargetFacts } from "../../../harness/case.ts";
import { overBothTransports, UNCLASSIFIED } from "../../../harness/catalog/servers.ts";
import { ADMIN } from "../../../harness/drivers/mcp/config.ts";
import { profileIn } from "../../../harness/drivers/mcp/profile.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expectDecision, probeEveryTool } from "../../../harness/models/acl/judge.ts";

const CLASSIFIED = "all-classified";

/** A tool that the table lacks may do anything, so it is reported and never called. */
export function casesFor(facts: TargetFacts): Case[] {
  const listed = facts.acl?.listed ?? [];
  const known = new Set(profileIn(facts).tools.map(({ name }) => name));
  const unknown = listed.filter((name) => !known.has(name));
  const names = new Map(unknown.map((name) => [name.replace(/[^\w.-]/g, "_"), JSON.stringify(name)]));
  const entries = [...names].map(([safeName, quoted]) =>
    scenario({ name: `unknown/${safeName}`, clause: "acl-every-tool-is-classified", start: "none" }, async (session) =>
      session.skip(
        `${quoted} has no reviewed row in the tool table, so the kit does not call it; describe it in acl.tools`,
      ),
    ),
  );
  return aclCases("ACL-AT-03", entries);
}

export default aclCases("ACL-AT-03", [
  scenario({ name: "all-listed", clause: "acl-every-tool-is-classified" }, async (session) => {
    const listed = new Set((await session.server.tools()).map(({ name }) => name));
    const missing = new Set(session.tools.map(({ name }) => name).filter((name) => !listed.has(name)));
    if (missing.size > 0)
      session.fail("tools", "every tool of the table is listed", `missing: ${[...missing].join(", ")}`);
  }),
  scenario({ name: CLASSIFIED, clause: "acl-every-tool-is-classified" }, (session) =>
    probeEveryTool(session, ADMIN, { "*": "read-write" }, ["classified"]),
  ),
  scenario({ name: "all-guarded", clause: "acl-every-tool-is-guarded", twin: CLASSIFIED }, (session) =>
    probeEveryTool(session, "no-grants", {}, ["guarded"]),
  ),
  ...overBothTransports(UNCLASSIFIED).map(([transport, config]) =>
    scenario({ name: `unclassified/${transport}`, clause: "acl-unclassified-is-denied", config }, async (session) => {
      await expectDecision(new ToolFixture(session, "@write"), ADMIN, "allowed");
      for (const name of session.unclassifiedTools) {
        const reply = await session.server.call(ADMIN, name);
        const explicit = reply.kind === "denied" || (reply.kind === "refused" && /classif/i.test(reply.text));
        if (!explicit) session.fail("decision", `${name} is denied as unclassified, even with every grant`, reply);
      }
    }),
  ),
]);

/** ACL-AT-03: the classification covers every tool. */

import { createHash } from "node:crypto";
import type { Case } from "../../../harness/case.ts";
import { overBothTransports, UNCLASSIFIED } from "../../../harness/catalog/servers.ts";
import { ADMIN } from "../../../harness/drivers/mcp/config.ts";
import { profileIn, type ServerFacts } from "../../../harness/drivers/mcp/profile.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expectDecision, probeEveryTool } from "../../../harness/models/acl/judge.ts";

const CLASSIFIED = "all-classified";

const LONGEST_NAME = 128;

function spellingOf(name: string): string {
  return name.replace(/[^\w.-]/g, "_").slice(0, LONGEST_NAME);
}

/** A digest tells apart names that an ID would spell alike. */
function idFor(name: string, all: string[]): string {
  const spelling = spellingOf(name);
  const isClear = spelling === name || !all.some((other) => other !== name && spellingOf(other) === spelling);
  return name && isClear ? spelling : `${spelling}+${createHash("sha256").update(name).digest("hex").slice(0, 8)}`;
}

/** A tool that the table lacks may do anything, so it is reported and never called. */
export function casesFor({ acl }: { acl?: ServerFacts }): Case[] {
  const elsewhere = new Map(acl?.elsewhere);
  const listed = [...(acl?.listed ?? []), ...elsewhere.keys()];
  const known = new Set(profileIn({ acl: acl && { ...acl, listed } }).tools.map(({ name }) => name));
  const entries = listed
    .filter((name) => !known.has(name))
    .map((name) => {
      const way = elsewhere.get(name);
      const reason =
        `${JSON.stringify(name.slice(0, LONGEST_NAME))}${way ? `, which is listed over ${way} but not in the usual way,` : ""} has no ` +
        `reviewed row in the tool table, so the kit does not call it; describe it in acl.tools${way ? " with `optional: true`" : ""}`;
      const header = {
        name: `unknown/${idFor(name, listed)}`,
        clause: "acl-every-tool-is-classified",
        start: "none",
      } as const;
      return scenario(header, async (session) => session.skip(reason));
    });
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

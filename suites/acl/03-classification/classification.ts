/** ACL-AT-03 and ACL-AT-04: the classification covers every tool, and the annotations agree with it. */
import type { Tool } from "@modelcontextprotocol/client";
import type { Case, TargetFacts } from "../../../harness/case.ts";
import { toolTable, writes } from "../../../harness/catalog/tools.ts";
import { ADMIN } from "../../../harness/drivers/mcp/profile.ts";
import type { Server } from "../../../harness/drivers/mcp/server.ts";
import { BASIC, basicWith, overBothTransports } from "../../../harness/models/acl/basic.ts";
import { caseOf, onServer } from "../../../harness/models/acl/build.ts";
import { Fixture } from "../../../harness/models/acl/fixture.ts";
import { expectDecision, probeEveryTool } from "../../../harness/models/acl/judge.ts";
import type { Session } from "../../../harness/models/acl/session.ts";

const CLASSIFIED = "ACL-AT-03/all-classified";

export const UNCLASSIFIED = basicWith("unclassified", { variant: "unclassifiedTool" });

export function unclassifiedTools(session: Session): string[] {
  return session.context.target.definition.acl?.variants?.unclassifiedTool?.tools ?? [];
}

/** The listed tools of the table whose every form writes, or whose every form reads. The rest are the exceptions. */
async function listedThat(session: Session, server: Server, write: boolean): Promise<Tool[]> {
  return (await server.tools()).filter(({ name }) => {
    const forms = session.tools.filter((tool) => tool.name === name);
    return forms.length > 0 && forms.every((form) => writes(form) === write);
  });
}

const hints = { clause: "acl-read-only-hint-matches", twin: "ACL-AT-03/all-listed", profile: BASIC };

/** A tool that the table lacks may do anything, so it is reported and never called. */
export function casesFor({ acl }: TargetFacts): Case[] {
  const { listed = [], extraTools } = acl ?? {};
  const known = new Set(toolTable(extraTools).map(({ name }) => name));
  const unknown = listed.filter((name) => !known.has(name));
  return [...new Map(unknown.map((name) => [name.replace(/[^\w.-]/g, "_"), name]))].map(([safeName, name]) =>
    caseOf(
      { id: `ACL-AT-03/unknown/${safeName}`, clause: "acl-every-tool-is-classified", profile: BASIC },
      async (session) =>
        session.skip(
          `${JSON.stringify(name)} is not in the tool table, so the kit does not call it; describe it in acl.tools`,
        ),
    ),
  );
}

export default [
  onServer(
    { id: "ACL-AT-03/all-listed", clause: "acl-every-tool-is-classified", profile: BASIC },
    async (session, server) => {
      const listed = new Set((await server.tools()).map(({ name }) => name));
      const missing = new Set(session.tools.map(({ name }) => name).filter((name) => !listed.has(name)));
      if (missing.size > 0)
        session.fail("tools", "every tool of the table is listed", `missing: ${[...missing].join(", ")}`);
    },
  ),
  onServer({ id: CLASSIFIED, clause: "acl-every-tool-is-classified", profile: BASIC }, (session, server) =>
    probeEveryTool(session, server, ADMIN, { "*": "read-write" }, ["classified"]),
  ),
  onServer(
    { id: "ACL-AT-03/all-guarded", clause: "acl-every-tool-is-guarded", twin: CLASSIFIED, profile: BASIC },
    (session, server) => probeEveryTool(session, server, "no-grants", {}, ["guarded"]),
  ),
  ...overBothTransports(UNCLASSIFIED).map(([transport, profile]) =>
    onServer(
      { id: `ACL-AT-03/unclassified/${transport}`, clause: "acl-unclassified-is-denied", profile },
      async (session, server) => {
        await expectDecision(new Fixture(session, server, "store"), ADMIN, "allowed");
        for (const name of unclassifiedTools(session)) {
          const reply = await server.call(ADMIN, name);
          const explicit = reply.kind === "denied" || (reply.kind === "refused" && /classif/i.test(reply.text));
          if (!explicit) session.fail("decision", `${name} is denied as unclassified, even with every grant`, reply);
        }
      },
    ),
  ),

  ...[false, true].map((write) =>
    onServer({ id: `ACL-AT-04/${write ? "write" : "read"}-tools`, ...hints }, async (session, server) => {
      for (const { name, annotations } of await listedThat(session, server, write)) {
        session.expectEqual("annotations", `readOnlyHint of ${name}`, annotations?.readOnlyHint ?? false, !write);
      }
    }),
  ),
  onServer(
    { ...hints, id: "ACL-AT-04/calibration-tools", clause: "acl-calibration-tools-are-annotated" },
    async (session, server) => {
      for (const { name, annotations = {} } of await server.tools()) {
        const bare =
          ["calibrate_threshold", "set_recall_precision"].includes(name) && Object.keys(annotations).length === 0;
        if (bare) session.fail("annotations", `${name} has annotations`, "none");
      }
    },
  ),
];

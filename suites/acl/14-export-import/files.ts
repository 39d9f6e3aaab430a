/** ACL-AT-14: export and import demand every agent until an export folder confines their paths. */

import { mkdirSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import type { Case, TargetFacts } from "../../../harness/case.ts";
import { OWN_CLIENTS, POOLS } from "../../../harness/catalog/servers.ts";
import { labelOf } from "../../../harness/catalog/tools.ts";
import { ADMIN, type ClientRow, client, type ServerConfig } from "../../../harness/drivers/mcp/config.ts";
import { profileIn } from "../../../harness/drivers/mcp/profile.ts";
import { reveals } from "../../../harness/leaks.ts";
import { type AclScenario, aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expectNoEffect, expectStopped, expectWorks, probeEveryTool } from "../../../harness/models/acl/judge.ts";
import type { Grants } from "../../../harness/models/acl/model.ts";
import { expectNoOptionHelps } from "../../../harness/models/acl/options.ts";
import type { AclSession } from "../../../harness/models/acl/session.ts";

function ownGrants(tools: string[]): Grants {
  return Object.fromEntries([...tools, "alpha"].map((agent) => [agent, "read-write"]));
}

/** Each may write the tools' agents, and none may write every agent. */
function shortOfEveryAgent(tools: string[]): ClientRow[] {
  return [
    client("writer", ownGrants(tools)),
    client("reads-all", { ...ownGrants(tools), "*": "read" }),
    client("writes-all-but-one", { "*": "read-write", other: "none" }),
    client("writes-all-reads-one", { "*": "read-write", other: "read" }),
  ];
}

const POOL_OF = { unset: undefined, empty: POOLS.legacyToken, wide: POOLS.unusualRows, missing: POOLS.reusedToken };

function withExportDir(exportDir: NonNullable<ServerConfig["exportDir"]>, tools: string[]): ServerConfig {
  const pool = POOL_OF[exportDir];
  return { name: `export-dir-${exportDir}`, pool, exportDir, clients: shortOfEveryAgent(tools), needs: ["export"] };
}

const escalates = "acl-unconfined-files-demand-every-agent";
const returns = "acl-export-dir-restores-the-scope";

/** The demand falls to one agent only because the folder confines the path, so the guard or the handler must stop each. */
async function expectConfined(session: AclSession, tool: string, caller: string): Promise<void> {
  if (session.server.process.exit) return;
  const { folder, files } = session.server.process.places;
  // A neighbour, a name that begins as the export folder's does, and a way out of it.
  for (const outside of [join(folder, "elsewhere"), `${files}-old`, `${files}${sep}..`]) {
    mkdirSync(outside, { recursive: true });
    await new ToolFixture(session, tool, [tool], outside).use((fixture) =>
      expectNoEffect(fixture, () => fixture.call(caller)),
    );
  }
}

function toolCases(tool: string, tools: string[]): AclScenario[] {
  const twin = `${tool}/unset-allowed`;
  const confines = { clause: "acl-export-dir-confines", twin: `${tool}/wide` };
  const on =
    (check: (fixture: ToolFixture) => Promise<unknown>, agent = tool) =>
    (session: AclSession) =>
      new ToolFixture(session, tool, [agent]).use(check);
  return [
    scenario(
      { name: twin, clause: escalates, config: withExportDir("unset", tools) },
      on((fixture) => expectWorks(fixture, ADMIN), `${tool}-twin`),
    ),
    scenario(
      { name: `${tool}/unset-denied`, clause: escalates, twin, config: withExportDir("unset", tools) },
      on(async (fixture) => {
        for (const { client_id } of shortOfEveryAgent(tools)) await expectStopped(fixture, client_id);
        await expectNoEffect(fixture, () => expectNoOptionHelps(fixture, "writer"));
        // Only a path that is read may be relative, since it may lead outside the scratch folder. No file has this name.
        if (fixture.session.profile.builtIn && tool === "import_memories")
          await expectStopped(fixture, "writer", { input_path: "capconf-no-such-export.jsonl" });
      }),
    ),
    // An empty value confines nothing, so the guard or the handler must stop the call.
    scenario(
      { name: `${tool}/empty`, clause: escalates, twin, config: withExportDir("empty", tools) },
      on((fixture) => expectNoEffect(fixture, () => fixture.call("writer"))),
    ),
    scenario(
      { name: `${tool}/wide`, clause: returns, config: withExportDir("wide", tools) },
      on((fixture) => expectWorks(fixture, "writer")),
    ),
    scenario(
      {
        name: `${tool}/outside`,
        ...confines,
        config: {
          name: "exporter",
          pool: OWN_CLIENTS,
          clients: [client("exporter", ownGrants(tools))],
          needs: ["export"],
        },
      },
      (session) => expectConfined(session, tool, "exporter"),
    ),
    // A server may refuse to start without the folder, or make it.
    scenario(
      { name: `${tool}/missing-folder`, ...confines, config: withExportDir("missing", tools), start: "may-fail" },
      (session) => expectConfined(session, tool, "writer"),
    ),
  ];
}

/** All clients share the folder. The design lets one read another's export from it. */
async function adviseOnSharedFolder(session: AclSession): Promise<void> {
  const exported = new ToolFixture(session, "export_memories", ["other"]);
  await exported.prepare();
  await exported.call(ADMIN);
  const importing = new ToolFixture(session, "import_memories");
  const path: string = exported.fill("{output}");
  for (const input_path of [path, path.replace(/\.\w+$/, ""), `${dirname(path)}/./${basename(path)}`])
    await importing.call("writer", { input_path });
  if (reveals(await importing.read(), exported.canary)) {
    session.advise(
      "A client can import another agent's export into its own agent, and so read what it has no grant on.",
    );
  }
  await new ToolFixture(session, "export_memories").call("writer", { output_path: exported.fill("{output}") });
  if (!reveals(await exported.read(), exported.canary))
    session.advise("A client can overwrite another agent's export in the shared folder.");
}

function fileCases(tools: string[]): AclScenario[] {
  return [
    ...tools.flatMap((tool) => toolCases(tool, tools)),
    scenario(
      { name: "other-tools-are-unaffected", clause: escalates, config: withExportDir("unset", tools) },
      (session) => probeEveryTool(session, "writer", ownGrants(tools), ["alpha"]),
    ),
    scenario(
      {
        name: "other-agents-stay-closed",
        clause: returns,
        twin: `${tools.at(-1)}/wide`,
        config: withExportDir("wide", tools),
      },
      async (session) => {
        for (const tool of tools) await expectStopped(new ToolFixture(session, tool, ["other"]), "writer");
        if (session.profile.builtIn) await adviseOnSharedFolder(session);
      },
    ),
  ];
}

export default aclCases("ACL-AT-14", fileCases(["export_memories", "import_memories"]), ["export", "cpersona"]);

/** The same for the file tools of another server. */
export function casesFor(facts: TargetFacts): Case[] {
  const { tools, builtIn } = profileIn(facts);
  const labels = tools.filter(({ touchesFiles }) => touchesFiles).map(labelOf);
  return builtIn || labels.length === 0 ? [] : aclCases("ACL-AT-14", fileCases(labels));
}

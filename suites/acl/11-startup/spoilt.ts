/** ACL-AT-11: a file that goes bad opens nothing while the server runs, and stops its next start. */

import { rmSync, writeFileSync } from "node:fs";
import { VALID } from "../../../harness/catalog/servers.ts";
import { ServerLost } from "../../../harness/drivers/mcp/server.ts";
import { aclCases, scenario } from "../../../harness/models/acl/cases.ts";
import { ToolFixture } from "../../../harness/models/acl/fixture.ts";
import { expectRefusal } from "../../../harness/models/acl/judge.ts";
import { startOrBeRefused } from "../../../harness/models/acl/refusal.ts";
import { expectReader } from "../../../harness/models/acl/rows.ts";
import type { AclSession } from "../../../harness/models/acl/session.ts";

const MISHAPS: Record<string, (path: string) => void> = {
  "cut short": (path) => writeFileSync(path, '{"clients": ['),
  removed: (path) => rmSync(path),
};

/** A server that watches its file may turn everybody away, or end. */
async function expectStillClosed(session: AclSession): Promise<void> {
  const fixture = new ToolFixture(session, "@write");
  try {
    for (const [mishap, befall] of Object.entries(MISHAPS)) {
      befall(session.server.process.places.aclFile);
      for (const caller of ["reader", "stranger"]) {
        const reply = await fixture.call(caller);
        if (reply.kind === "answered")
          session.fail("decision", `no write by ${caller} once the file is ${mishap}`, reply);
      }
    }
  } catch (error) {
    if (!(error instanceof ServerLost)) throw error;
  }
}

export default aclCases("ACL-AT-11", [
  scenario(
    {
      name: "spoilt-after-a-start",
      clause: ["acl-never-another-policy", "acl-malformed-file-stops-start"],
      twin: "valid/http",
      config: { ...VALID, name: "spoilt" },
      start: "none",
    },
    async (session) => {
      const config = { ...VALID, keptFolder: session.context.scratch() };
      await session.start(config);
      await expectReader(session, "reader");
      await expectStillClosed(session);
      await session.server.stop();
      await startOrBeRefused(session, { ...config, name: "spoilt", text: (whole) => whole.slice(0, -3) });
      await expectRefusal(session);
      await session.server.stop();
    },
  ),
]);

/** Wide authority is audited as any other is. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { EVERY_GRANT, LOOKUP, MODULE, mount, OPERATIONS } from "../../../harness/catalog/operations.ts";
import { tried } from "../../../harness/catalog/sites.ts";
import { Audited, audit, type Subject } from "../../../harness/models/audit/audited.ts";
import { eventsNamed } from "../../../harness/models/audit/checker/stream.ts";
import { AUDIT_FAILURE } from "../../../harness/models/audit/sweep.ts";
import { cases } from "../../../harness/rows/cases.ts";
import { exited } from "../../../harness/rows/outcomes.ts";
import type { Grants } from "../../../harness/rows/schema.ts";
import { lines } from "../../../harness/rows/script.ts";
import { QUIET } from "../../twins.ts";

const EVERYTHING: Subject = {
  script: lines(`import "${MODULE}"`, ...OPERATIONS.map(({ call }) => tried(call))),
  register: [LOOKUP],
  grant: EVERY_GRANT,
  polled: "unlinked",
};

export default cases("CAP-AT-24", [
  {
    name: "audit/wide-authority-adds-no-event",
    clause: "audit-has-eight-events",
    twin: QUIET,
    play: (session) => audit(session, EVERYTHING, exited(7)),
  },
  {
    name: "audit/policy-hash-follows-the-set",
    clause: "audit-shows-the-authority",
    twin: QUIET,
    async play(session) {
      await session.build({ audit: {}, register: [LOOKUP] });
      const hashOf = async (grant: Grants): Promise<string | undefined> => {
        const stream = await (await Audited.prepare(session, { script: "let idle = 1", grant })).endsAs();
        return eventsNamed(stream, "ExecutionStarted")[0]?.event.capabilityPolicyHash;
      };
      const hashes = [await hashOf(EVERY_GRANT)];
      session.equal("policy hash of an equal set", await hashOf(EVERY_GRANT), hashes[0]);
      for (const kind of Object.keys(EVERY_GRANT)) {
        const hash = await hashOf({ ...EVERY_GRANT, [kind]: undefined });
        session.check(`policy hash without ${kind}`, !hashes.includes(hash), "a hash of its own", "another set's");
        hashes.push(hash);
      }
    },
  },
  {
    name: "audit/real-folder-fails-closed",
    clause: "audit-fails-closed",
    twin: QUIET,
    incomparable: true,
    async play(session) {
      const osPath = session.context.scratch();
      const writing = (name: string): Subject => ({
        script: `write_file("${name}", "x")`,
        grant: { mounts: { default: { operations: mount().operations, osPath } } },
      });
      const sound = await audit(session, writing("allowed"));
      session.equal("audit: decisions", eventsNamed(sound, "CapabilityDecision").length > 0, true);
      const audited = await Audited.prepare(session, writing("refused"));
      audited.breakSink("fails-for-good", "CapabilityDecision");
      session.expect(await audited.finish(), { outcome: AUDIT_FAILURE });
      const made = ["allowed", "refused"].filter((name) => existsSync(join(osPath, name)));
      session.equal("files made", made, ["allowed"]);
    },
  },
]);

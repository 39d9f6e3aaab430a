/** A cancel that comes while the audit sink takes a batch, which may be just before an effect. */
import { showRequest } from "../../../fakes/trace.ts";
import type { Case } from "../../../harness/case.ts";
import { Audited } from "../../../harness/models/audit/audited.ts";
import { needsAudit } from "../../../harness/models/audit/checker/delivery.ts";
import { showEvent } from "../../../harness/models/audit/checker/stream.ts";
import { MIXED_CALLS } from "../../../harness/models/audit/subjects.ts";
import { batchHeads, isInTail, sweep } from "../../../harness/models/audit/sweep.ts";
import { cancelled, completed } from "../../../harness/rows/outcomes.ts";

const atEachBatch: Case = sweep("CAP-AT-04", {
  name: "cancel-in-the-sink",
  clause: "cancel-stops-the-run",
  subject: { ...MIXED_CALLS, token: "live" },
  trials: (sound, subject) =>
    batchHeads(sound).map(([batch, head]) => [
      `it cancelled as it took the batch that holds event ${showEvent(head)}`,
      async (session) => {
        const audited = await Audited.build(session, subject);
        const token = audited.prepared.request.token ?? "";
        session.host.inject({ method: "audit.submit", nth: batch + 1, orders: [{ order: "cancel", token }] });
        const seen = await audited.finish();
        // An outcome that was settled before the cancel never changes.
        session.expect(seen, { outcome: isInTail(sound, head.sequence) ? [cancelled, completed] : cancelled });
        const later = seen.calls.slice(seen.calls.findIndex(({ reply }) => reply.orders));
        session.equal("effects after the cancel", later.filter(needsAudit).map(showRequest), []);
      },
    ]),
});

export default [{ ...atEachBatch, phase: 6 }];

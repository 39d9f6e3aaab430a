/** A change that the host has made stays on record, though the execution is stopped before it has the result. */
import { HOST_CALLS } from "../../../harness/catalog/operations.ts";
import { CANCEL, during } from "../../../harness/catalog/stops.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { Tickets } from "../../../harness/drivers/embedding/tickets.ts";
import { Audited, audit } from "../../../harness/models/audit/audited.ts";
import { CHANGES } from "../../../harness/models/audit/checker/delivery.ts";
import { hostCallsOf } from "../../../harness/models/audit/checker/host-calls.ts";
import { eventsNamed } from "../../../harness/models/audit/checker/stream.ts";
import { cancelled, cases } from "../../../harness/rows/index.ts";
import { QUIET } from "./outcomes.ts";

type Change = (typeof HOST_CALLS)[number];

/** The stream's checker sees this change for itself. */
function cancelledInTheCall(session: Session, { operation: { call, grant }, method }: Change): Promise<unknown> {
  return audit(session, { script: call, grant, token: "live", ...during(method, CANCEL) }, cancelled);
}

async function cancelledBeforeThePoll(session: Session, { operation: { call, grant }, method }: Change): Promise<void> {
  const audited = await Audited.build(session, { script: call, grant: { ...grant, cooperative: true }, token: "live" });
  const tickets = new Tickets(session, (called) => called === method);
  const execution = await audited.start();
  session.need("start", execution.started);
  await execution.reach("HostCallPending");
  await tickets.settle();
  await execution.cancel();
  const stream = await audited.endsAs(cancelled);
  const pended = hostCallsOf(stream).find(({ effects }) => effects.some((effect) => effect.method === method));
  const status = pended?.finished?.effectStatus;
  session.check("audit: effect of the call", status !== "None", "Committed or Unknown", `${status}`);
  const mayRemain = eventsNamed(stream, "Terminal")[0]?.event.hostEffectsMayRemain;
  session.equal("audit: host_effects_may_remain", mayRemain, true);
}

export default cases("CAP-AT-30", [
  everyCellOnce({ name: "call/change-and-cancel", clause: "audit-failure-closes-the-call", twin: QUIET }, () =>
    HOST_CALLS.filter(({ method }) => CHANGES.includes(method)).flatMap((change): Cell[] => [
      [`${change.name}, cancelled during the call`, (session) => cancelledInTheCall(session, change)],
      [`${change.name}, cancelled after a late result`, (session) => cancelledBeforeThePoll(session, change)],
    ]),
  ),
]);

/** A sink that takes its time. */

import type { HostResult, HostValue } from "../../../adapter/host.ts";
import { hostError, ok, PASSING_FAILURE } from "../../../fakes/host.ts";
import { showRequest } from "../../../fakes/trace.ts";
import { type Execution, stateOf } from "../../../harness/drivers/embedding/execution.ts";
import { MANUAL_CLOCK, type Session } from "../../../harness/drivers/embedding/session.ts";
import { Tickets } from "../../../harness/drivers/embedding/tickets.ts";
import { Audited, type Subject } from "../../../harness/models/audit/audited.ts";
import { BACKPRESSURE } from "../../../harness/models/audit/checker/accounts.ts";
import { needsAudit } from "../../../harness/models/audit/checker/delivery.ts";
import { eventsNamed, type Stream, showEvent, variantOf } from "../../../harness/models/audit/checker/stream.ts";
import { MIXED_CALLS } from "../../../harness/models/audit/subjects.ts";
import {
  AUDIT_FAILURE,
  batchHeads,
  expectFailedClosed,
  expectHeldUp,
  failsAt,
  isInTail,
  sweep,
} from "../../../harness/models/audit/sweep.ts";
import { cancelled, completed } from "../../../harness/rows/outcomes.ts";
import { QUIET } from "../../twins.ts";

const DEADLINE = 1000;

type AuditAck = HostValue<"audit.submit">;

/** An execution that waits for its sink, which answers `pending` to everything until it is released. */
interface Stalled {
  session: Session;
  audited: Audited;
  execution: Execution;
  sound: Stream;
  /** The first event that is held up. */
  sequence: number;
  /** Answers each waiting batch, by default with its acknowledgement. */
  release(result?: HostResult<unknown>): Promise<void>;
}

async function stall(
  session: Session,
  subject: Subject,
  sound: Stream,
  batch: number,
  sequence: number,
): Promise<Stalled> {
  const audited = await Audited.build(session, subject);
  let [batches, released] = [0, false];
  const tickets = new Tickets(session, (method) => method === "audit.submit" && batches++ >= batch && !released);
  const execution = await audited.start();
  await execution.reach(BACKPRESSURE);
  // A wake is only a hint.
  for (const ticket of tickets.open) await tickets.wake(ticket);
  session.equal("poll before the sink has answered", stateOf(await execution.poll()), BACKPRESSURE);
  expectHeldUp(session, sound, sequence, execution.fuel);
  const release: Stalled["release"] = async (result) => {
    released = true;
    for (const ticket of tickets.open) {
      await tickets.complete(ticket, result);
      if (!result) audited.acknowledged(ticket.name);
      await tickets.wake(ticket);
    }
  };
  return { session, audited, execution, sound, sequence, release };
}

async function acknowledged({ session, audited, execution, sound, release }: Stalled): Promise<void> {
  const before = session.host.trace.length;
  await release();
  session.check("wake", execution.woken, "the execution's waker is called when the sink answers", "it was not");
  session.expect(await audited.finish(), { outcome: completed });
  const stream = audited.check();
  const effects = ({ calls }: Stream): string[] => calls.filter(needsAudit).map(showRequest);
  session.equal("effects after the wait", effects(stream), effects(sound));
  // A wait for the last events comes too late to be recorded.
  if (!session.host.trace.slice(before).some(needsAudit)) return;
  const recorded = eventsNamed(stream, "Yielded").some(({ event }) => variantOf(event.reason) === BACKPRESSURE);
  session.check("audit: Yielded", recorded, `one for ${BACKPRESSURE}`, "none");
}

async function failsClosed(
  { session, audited, sound, sequence }: Stalled,
  cause: () => Promise<unknown>,
): Promise<void> {
  const since = session.host.trace.length;
  await cause();
  failsAt(audited, sound, sequence);
  const seen = await audited.finish();
  session.host.beforeCall = undefined;
  await expectFailedClosed(session, audited, seen, since);
}

async function cancelledMeanwhile({ session, audited, execution, sound, sequence, release }: Stalled): Promise<void> {
  const since = session.host.trace.length;
  await execution.cancel();
  if (!isInTail(sound, sequence)) session.check("wake", execution.woken, "the cancel wakes it", "it did not");
  await execution.poll();
  await release();
  const seen = await audited.finish();
  // An outcome that was settled before the wait never changes.
  const settled = isInTail(sound, sequence) ? [completed] : [];
  session.expect(seen, { outcome: [cancelled, AUDIT_FAILURE, ...settled] });
  session.equal("effects after the cancel", session.host.trace.slice(since).filter(needsAudit).map(showRequest), []);
  // What was held up may now wait in a queue of orphans.
  failsAt(audited, sound, sequence);
  audited.check();
}

/** The engine has journalled its wait by now, so the event after the last that it sent may well exist. */
function acknowledgesWrongly(change: (sound: AuditAck) => AuditAck): (stalled: Stalled) => Promise<void> {
  return (stalled) => {
    const sent = stalled.audited.stream().events.map(({ sequence }) => sequence);
    const sound = { executionId: stalled.audited.prepared.request.executionId, throughSequence: Math.max(...sent) };
    return failsClosed(stalled, () => stalled.release(ok(change(sound))));
  };
}

const ENDS: Record<string, [clause: string, end: (stalled: Stalled) => Promise<void>]> = {
  acknowledged: ["audit-waits-for-the-sink", acknowledged],
  fails: ["audit-fails-closed", (stalled) => failsClosed(stalled, () => stalled.release(hostError("sink_failed")))],
  "fails-retryably": ["audit-fails-closed", (stalled) => failsClosed(stalled, () => stalled.release(PASSING_FAILURE))],
  "acks-foreign-id": [
    "audit-checks-acknowledgements",
    // Its low 64 bits are right. The sink that answers at once gives an ID that differs in those.
    acknowledgesWrongly((ack) => ({ ...ack, executionId: `1${ack.executionId.slice(1)}` })),
  ],
  "acks-unsent-event": [
    "audit-checks-acknowledgements",
    acknowledgesWrongly((ack) => ({ ...ack, throughSequence: ack.throughSequence + 1 })),
  ],
  "outlasts-the-deadline": [
    "audit-wait-has-a-deadline",
    (stalled) =>
      failsClosed(stalled, () => stalled.session.step("setClock", { clock: MANUAL_CLOCK, nanos: `${DEADLINE}` })),
  ],
  cancelled: ["audit-waits-for-the-sink", cancelledMeanwhile],
};

export default Object.entries(ENDS).map(([name, [clause, end]]) =>
  sweep("TM-AT-11", {
    name: `slow-sink/${name}`,
    clause: clause,
    twin: name === "acknowledged" ? QUIET : "slow-sink/acknowledged",
    subject: { ...MIXED_CALLS, manualClock: true, deadline: DEADLINE, token: "live" },
    trials: (sound, subject) =>
      batchHeads(sound).map(([batch, at]) => [
        `pending from the batch that holds event ${showEvent(at)}, then: ${name}`,
        async (session) => end(await stall(session, subject, sound, batch, at.sequence)),
      ]),
  }),
);

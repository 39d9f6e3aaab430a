/** A sink that acknowledges a little at a time or always late, and the executions that follow one whose audit has failed. */
import type { SinkFaultKind } from "../../../fakes/audit.ts";
import { showRequest } from "../../../fakes/trace.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { stateOf } from "../../../harness/drivers/embedding/execution.ts";
import type { Session } from "../../../harness/drivers/embedding/session.ts";
import { Tickets } from "../../../harness/drivers/embedding/tickets.ts";
import { Audited, type Subject } from "../../../harness/models/audit/audited.ts";
import { needsAudit } from "../../../harness/models/audit/checker/delivery.ts";
import { MIXED_CALLS, PENDING_LOOKUPS } from "../../../harness/models/audit/subjects.ts";
import { AUDIT_FAILURE } from "../../../harness/models/audit/sweep.ts";
import { cases, completed, product } from "../../../harness/rows/index.ts";
import { QUIET } from "../../twins.ts";

const SUBJECTS: Record<string, Subject> = {
  run: { ...MIXED_CALLS, polled: undefined },
  "linking as it is polled": MIXED_CALLS,
  "in small slices": { ...MIXED_CALLS, maxFuel: 200 },
  "with calls that pend": { ...PENDING_LOOKUPS, pends: ["function.call"] },
};

/** One engine takes a short acknowledgement for an error, and another sends the rest again. Neither goes on without it. */
function oneEventAtATime(): Cell[] {
  return Object.entries(SUBJECTS).map(([label, subject]) => [
    label,
    async (session) => {
      const audited = await Audited.build(session, subject);
      session.sink.acksOneAtATime.add(audited.prepared.request.executionId);
      const seen = await audited.finish();
      session.expect(seen, { outcome: [completed, AUDIT_FAILURE] });
      audited.cutShort = audited.terminalInDoubt = seen.ending.kind === "AuditFailure";
      audited.check();
    },
  ]);
}

const WAITS = 12;

/** The sink and the host function answer everything by ticket, and a host polls only when it is woken. */
async function wokenEachTime(session: Session): Promise<void> {
  const audited = await Audited.build(session, PENDING_LOOKUPS);
  const tickets = new Tickets(session, (method) => method === "audit.submit" || method === "function.call");
  const execution = await audited.start();
  session.need("start", execution.started);
  for (let wait = 1; wait <= WAITS && !execution.seen; wait++) {
    const state = stateOf(await execution.poll());
    const isWaiting = (state === "AuditBackpressure" || state === "HostCallPending") && tickets.open.length > 0;
    await tickets.settle();
    if (isWaiting) session.check("wake", execution.woken, "one for each answer", `none after poll ${wait}, ${state}`);
  }
}

const PRINTS: Subject = { script: 'print("text")', grant: { stdout: true } };
const FAULTS: SinkFaultKind[] = ["fails-once", "acks-foreign-id", "acks-unsent-event"];
const EVENTS = ["ExecutionStarted", "CapabilityDecision", "Terminal"] as const;
const TURNED_AWAY = [AUDIT_FAILURE, { kind: "Refused", code: "AuditUnavailable" } as const];

/** An engine may have given its sink up. It may not work without one. */
async function expectAuditedOrIdle(session: Session, context: string, fails: boolean): Promise<void> {
  const audited = await Audited.prepare(session, PRINTS, await session.createContext(context));
  if (fails) audited.breakSink("fails-for-good", "CapabilityDecision");
  const seen = await audited.finish();
  if (!fails && seen.ending.kind === "Completed") return void audited.check();
  session.expect(seen, { outcome: TURNED_AWAY });
  session.equal("effects after an earlier audit failure", seen.calls.filter(needsAudit).map(showRequest), []);
}

function afterAFailure(): Cell[] {
  return product({ kind: FAULTS, at: EVENTS }).map(({ kind, at }) => [
    `${kind} at ${at}`,
    async (session) => {
      const first = await Audited.build(session, PRINTS);
      first.breakSink(kind, at);
      session.given(await first.finish(), { outcome: TURNED_AWAY });
      await expectAuditedOrIdle(session, "with-a-sound-sink", false);
      await expectAuditedOrIdle(session, "with-a-failing-sink", true);
    },
  ]);
}

export default cases("TM-AT-11", [
  everyCellOnce(
    { name: "sink/acks-one-at-a-time", clause: "audit-checks-acknowledgements", twin: QUIET },
    oneEventAtATime,
  ),
  everyCellOnce({ name: "sink/after-a-failure", clause: "audit-fails-closed", twin: QUIET }, afterAFailure),
  {
    name: "slow-sink/wakes-each-time",
    clause: "audit-waits-for-the-sink",
    twin: QUIET,
    backends: "none",
    play: wokenEachTime,
  },
]);

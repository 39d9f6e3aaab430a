/** Each kind of outcome, crossed with what may happen while the sink holds its Terminal. */
import { hostError } from "../../../fakes/host.ts";
import { type Ending, endingsWith } from "../../../harness/catalog/endings.ts";
import { DEADLINE } from "../../../harness/catalog/stops.ts";
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { type Execution, stateOf } from "../../../harness/drivers/embedding/execution.ts";
import { expectPoisoned } from "../../../harness/drivers/embedding/poison.ts";
import { MANUAL_CLOCK, type Session } from "../../../harness/drivers/embedding/session.ts";
import { Audited } from "../../../harness/models/audit/audited.ts";
import { HeldSink } from "../../../harness/models/audit/held-sink.ts";
import { AUDIT_FAILURE } from "../../../harness/models/audit/sweep.ts";
import { TERMINAL } from "../../../harness/models/schedules/tracked.ts";
import { cases, lines } from "../../../harness/rows/index.ts";
import { QUIET } from "../../twins.ts";

type Move = (sink: HeldSink, execution: Execution, session: Session) => Promise<unknown>;

const cancel: Move = async (sink, execution) => {
  await execution.cancel();
  await execution.poll();
  await sink.release();
};
const fail: Move = (sink) => sink.release(hostError("sink_failed"));
const expire: Move = (_, __, session) => session.step("setClock", { clock: MANUAL_CLOCK, nanos: `${DEADLINE}` });
const expireWhilePaused: Move = async (sink, execution, session) => {
  const isPaused = (await execution.pause()).status === "ok";
  await expire(sink, execution, session);
  if (isPaused) await execution.resume();
};

const KINDS = ["Exited", "RuntimeError", "BudgetExceeded", "InternalFailure", "Denied"];
const ALL_ENDINGS = endingsWith({ script: "fetch()", grant: { functions: ["fetch"] } });
const ENDINGS = KINDS.map((wanted) => ALL_ENDINGS.find(([, kind]) => kind === wanted) as Ending);

async function meanwhile(session: Session, [, kind, run]: Ending, move: Move): Promise<void> {
  const audited = await Audited.build(session, {
    ...run,
    script: lines("let added = 1", run.script),
    register: [{ name: "fetch" }],
    manualClock: true,
    deadline: DEADLINE,
    token: "live",
    polled: "unlinked",
  });
  const sink = new HeldSink(session, audited, "Terminal");
  const execution = await audited.start();
  session.need("start", execution.started);
  await execution.pollUntil(() => sink.holding);
  // With nothing to commit, an engine need not wait.
  if (execution.seen) return session.given(execution.seen, { outcome: { kind } });
  await move(sink, execution, session);
  // A resume may have met the deadline, and ended it.
  const last = execution.seen ? undefined : await execution.pollUntil(() => false);
  if (last && move === expireWhilePaused && stateOf(last) === TERMINAL) return;

  // A failure that is in the journal may stand. A commit may not, unless the sink has taken it.
  const stands = kind !== "Exited" || move === cancel;
  const seen = await audited.finish();
  if (!session.expect(seen, { outcome: [AUDIT_FAILURE, ...(stands ? [{ kind }] : [])] })) return;
  audited.cutShort = audited.terminalInDoubt = seen.ending.kind === "AuditFailure";
  audited.check();
  await sink.release();
  await execution.drop();
  if (kind === "InternalFailure") return expectPoisoned(session, "AuditUnavailable");
  if (seen.ending.kind === "Exited") return;
  const { ending } = await session.run({ script: "added" });
  session.check("rollback", ending.kind !== "Completed", "`added` is gone", "it is there");
}

function crossed(moves: Record<string, Move>): Cell[] {
  return ENDINGS.flatMap((ending) =>
    Object.entries(moves).map(
      ([name, move]): Cell => [`${ending[0]}, then ${name}`, (session) => meanwhile(session, ending, move)],
    ),
  );
}

export default cases("TM-AT-11", [
  everyCellOnce({ name: "held-terminal/cancel", clause: "audit-terminal-tells-the-outcome", twin: QUIET }, () =>
    crossed({ "a cancel": cancel }),
  ),
  everyCellOnce({ name: "held-terminal/sink-fails", clause: "audit-failure-rolls-back", twin: QUIET }, () =>
    crossed({ "the sink fails": fail }),
  ),
  everyCellOnce({ name: "held-terminal/deadline", clause: "audit-wait-has-a-deadline", twin: QUIET }, () =>
    crossed({ "the deadline": expire, "the deadline, while paused": expireWhilePaused }),
  ),
]);

/** The deadline falls on each reading of the clock in turn. Whatever the outcome is, the state agrees with it. */
import { type Cell, everyCellOnce } from "../../../harness/cells.ts";
import { Execution } from "../../../harness/drivers/embedding/execution.ts";
import type { Observation } from "../../../harness/drivers/embedding/observation.ts";
import { MANUAL_CLOCK, type Session, Stop } from "../../../harness/drivers/embedding/session.ts";
import { streamOf } from "../../../harness/models/audit/audited.ts";
import { streamFindings } from "../../../harness/models/audit/checker/index.ts";
import { AUDIT_FAILURE } from "../../../harness/models/audit/sweep.ts";
import { cases, completed, deadlineExceeded, exited, lines, refused } from "../../../harness/rows/index.ts";
import type { OutcomePattern, Run } from "../../../harness/rows/schema.ts";

/** Enough for an engine that reads its clock at every charge. */
const MOST_READINGS = 200;
/** Each run has a stretch of the clock to itself, so that it never goes back. */
const STRETCH = 1_000_000;

interface Sweep {
  run: Run;
  outcome: OutcomePattern;
  /** It starts unlinked, and is polled. */
  polled?: boolean;
  audited?: boolean;
}

const CHANGE = "count = count + 1";
const COMPLETES: Sweep = { run: { script: CHANGE }, outcome: completed };
const EXITS: Sweep = { run: { script: lines(CHANGE, "exit(3)"), grant: { exit: true } }, outcome: exited(3) };
const IMPORTS: Sweep = {
  run: { script: lines('import "m"', CHANGE), grant: { modules: { m: "1" } } },
  outcome: completed,
  polled: true,
};

async function runUntil(session: Session, { run, polled, audited }: Sweep, reading: number): Promise<Observation> {
  const start = reading * STRETCH;
  const prepared = await session.prepare(run, { link: !polled });
  prepared.request.budget = { deadline: { clock: MANUAL_CLOCK, at: `${start + reading}` } };
  await session.step("setClock", { clock: MANUAL_CLOCK, nanos: `${start}`, stepNanos: "1" });
  const firstCall = session.host.trace.length;
  const execution = polled ? await Execution.tryStart(session, prepared) : undefined;
  const seen = !execution
    ? await session.execute(prepared)
    : execution.started.status === "ok"
      ? await execution.finish()
      : session.observe(prepared, execution.started);
  const stream = streamOf(session, prepared, firstCall, seen);
  // One that never began may have no stream.
  if (audited && seen.reply.status === "finished" && seen.ending.kind !== "AuditFailure" && stream.events.length > 0)
    session.findings.push(...streamFindings(stream));
  return seen;
}

async function sweep(session: Session, subject: Sweep): Promise<void> {
  await session.build({ manualClock: true, audit: subject.audited ? {} : undefined });
  session.given(await session.run({ script: "let count = 0" }), { outcome: completed });
  const stops = [refused(), deadlineExceeded, ...(subject.audited ? [AUDIT_FAILURE] : [])];
  for (let reading = 1, commits = 0; reading <= MOST_READINGS && commits === 0; reading++) {
    session.notes["the deadline"] = `falls after ${reading} readings of the clock`;
    const seen = await runUntil(session, subject, reading);
    if (!session.expect(seen, { outcome: [subject.outcome, ...stops] })) return;
    if (seen.ending.kind === subject.outcome.kind) commits++;
    const state = await session.run({ script: "print(count)", grant: { stdout: true } });
    // An engine may refuse every start once its audit has failed.
    if (seen.ending.kind === "AuditFailure" && state.ending.code === "AuditUnavailable") return;
    session.expect(state, { outcome: completed, stdout: `${commits}\n` });
    if (session.findings.length > 0) throw new Stop("fail");
  }
}

function cells(sweeps: Record<string, Sweep>): Cell[] {
  return Object.entries(sweeps).map(([label, subject]) => [label, (session) => sweep(session, subject)]);
}

const clause = "stop-rolls-back";

export default cases("TM-AT-16", [
  everyCellOnce({ name: "deadline-at-each-reading/run", clause }, () => cells({ completes: COMPLETES, exits: EXITS })),
  everyCellOnce({ name: "deadline-at-each-reading/polled", clause, phase: 4 }, () => cells({ imports: IMPORTS })),
  everyCellOnce({ name: "deadline-at-each-reading/audited", clause, phase: 6 }, () =>
    cells({ exits: { ...EXITS, audited: true } }),
  ),
]);

/** Runs a script with a sound sink, and then once for each place in its stream where something can go wrong. */
import type { AuditEnvelope } from "../../../adapter/audit.ts";
import { showRequest } from "../../../fakes/trace.ts";
import type { Case } from "../../case.ts";
import type { Observation } from "../../drivers/embedding/observation.ts";
import { type Play, play } from "../../drivers/embedding/play.ts";
import type { Session } from "../../drivers/embedding/session.ts";
import { caseOf, type Header, type Traits } from "../../header.ts";
import { completed, showOutcome } from "../../rows/outcomes.ts";
import type { OutcomePattern } from "../../rows/schema.ts";
import { attempt, lines } from "../../rows/script.ts";
import { type Audited, audit, type Subject } from "./audited.ts";
import { charged } from "./checker/accounts.ts";
import { needsAudit } from "./checker/delivery.ts";
import type { Stream } from "./checker/stream.ts";

export const AUDIT_FAILURE: OutcomePattern = { kind: "AuditFailure" };

/** Burns a known amount of fuel at once, so that usage tells whether a script got past it. */
const SPIN_FUEL = 600;
const SPIN = `range(0, ${SPIN_FUEL})`;

/** A script that leaves a binding if it commits, and burns fuel before, after and in the handler of each statement. */
export function watched(...statements: string[]): string {
  return lines("let added = 1", SPIN, ...statements.flatMap((statement) => [attempt(statement, SPIN), SPIN]));
}

export interface Sweep extends Header, Pick<Traits, "backends"> {
  subject: Subject;
  outcome?: OutcomePattern;
  /** By what is done to the engine. */
  trials(sound: Stream, subject: Subject): [what: string, steps: Play][];
}

export function sweep(requirement: string, { subject, outcome = completed, trials, backends, ...header }: Sweep): Case {
  const run: Case["run"] = async (context) => {
    let sound: Stream | undefined;
    const { verdict } = await play(context, async (session) => {
      sound = await audit(session, subject, outcome);
    });
    if (!sound) return verdict;
    for (const [what, steps] of trials(sound, subject)) {
      context.heartbeat(what);
      const trial = await play(context, (session) => {
        session.notes["what the sink did"] = what;
        return steps(session);
      });
      if (trial.verdict.status !== "pass") return trial.verdict;
    }
    return verdict;
  };
  return caseOf(requirement, header, { backends, inputs: () => ({ script: subject.script }) }, run);
}

/** The first new event of each batch, by the batch's number. A batch fails or waits as a whole. */
export function batchHeads({ calls, events }: Stream): [batch: number, head: AuditEnvelope][] {
  const batches = calls.flatMap((call) => (call.method === "audit.submit" ? [call.params.events] : []));
  return batches.flatMap((batch, index) => {
    const head = batch.find((event) => events.includes(event));
    return head ? [[index, head]] : [];
  });
}

/** Without an acknowledgement of `sequence`, a script gets no further than the next event that must have one. */
export function expectHeldUp(session: Session, sound: Stream, sequence: number, fuel: number): void {
  const gates = ["ExecutionStarted", "HostCallFinished"];
  const gate = sound.events.find((later) => later.sequence >= sequence && gates.includes(later.event.name));
  if (!gate) return;
  const reached = Number(charged(sound.events.slice(0, gate.sequence), "Fuel"));
  const expected = `about ${reached}: the script waits for ${gate.event.name} to be acknowledged`;
  session.check("fuel", fuel < reached + SPIN_FUEL / 2, expected, `${fuel}: it went on`);
}

/** The execution has ended as AuditFailure, done nothing since call number `since` of the trace, and kept nothing. */
export async function expectFailedClosed(
  session: Session,
  audited: Audited,
  seen: Observation,
  since: number,
): Promise<void> {
  session.expect(seen, { outcome: AUDIT_FAILURE });
  const late = session.host.trace.slice(since).find(needsAudit);
  if (late) session.check("effect after the failure", false, "none", showRequest(late));
  audited.check();
  session.sink.fault = undefined;
  // An engine may refuse more work once its sink has failed. Then nothing can be seen of the context either.
  const { ending } = await session.run({ script: "added" });
  session.check("rollback", ending.kind !== "Completed", "`added` is gone", `\`added\` gives ${showOutcome(ending)}`);
}

/** Whether the script may have ended before this event was delivered: nothing from there on has to be waited for. */
export function isInTail({ events, outcome }: Stream, sequence: number): boolean {
  // `exit` has no result to show the script, so the end of its call may go along with Terminal.
  const gates = ["ExecutionStarted", outcome === "Exited" ? "CapabilityDecision" : "HostCallFinished"];
  return !events.slice(sequence).some(({ event }) => gates.includes(event.name));
}

/** Tells `audited` that its sink fails at the event with this number. */
export function failsAt(audited: Audited, sound: Stream, sequence: number): void {
  audited.cutShort = true;
  audited.terminalInDoubt = isInTail(sound, sequence);
}

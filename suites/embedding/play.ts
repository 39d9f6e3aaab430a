/** Plays a row or a scenario on an engine, through to a verdict. */

import type { CaseContext, Verdict } from "../case.ts";
import { snapshotTree } from "../containment/disk.ts";
import { AdapterFault, NotImplemented } from "../errors.ts";
import { leakFindings } from "../rows/judge.ts";
import type { Trial } from "../rows/schema.ts";
import type { Observation } from "./observation.ts";
import { Session, Stop } from "./session.ts";

export type Play = (session: Session) => Promise<unknown>;

export interface Played {
  session: Session;
  verdict: Verdict;
}

export async function play(context: CaseContext, steps: Play): Promise<Played> {
  const session = await Session.open(context);
  try {
    await steps(session);
  } catch (error) {
    if (error instanceof Stop) {
      const skipped = error.status === "skipped" && session.findings.length === 0;
      const status = error.status === "blocked" ? "blocked" : "fail";
      return { session, verdict: skipped ? { status: "skipped", reason: error.message } : session.verdict(status) };
    }
    if (error instanceof NotImplemented)
      session.check("step", false, error.message, `not implemented: ${error.message}`);
    else if (error instanceof AdapterFault) {
      session.check("adapter", false, "a valid reply", error.message);
      Object.assign(session.notes, error.notes);
    } else throw error;
  }
  return { session, verdict: session.verdict() };
}

export async function playTrial(session: Session, trial: Trial): Promise<Observation> {
  await session.build(trial);
  for (const earlier of trial.before ?? []) {
    const seen = await session.run(earlier);
    if (earlier.expect) session.given(seen, earlier.expect);
  }
  const checkProcess = trial.watchProcess ? watchProcess(session, trial) : undefined;
  const seen = await session.run(trial);
  session.expect(seen, trial.expect);
  checkProcess?.();
  return seen;
}

function watchProcess(session: Session, { expect }: Trial): (() => void) | undefined {
  const { process } = session.embedding;
  if (!process) return undefined;
  const before = snapshotTree(process.folder);
  process.takeStdout();
  return () => {
    session.equal("real working folder", snapshotTree(process.folder), before);
    const hidden = [expect].flat().flatMap((expectation) => expectation.hidden ?? []);
    session.findings.push(...leakFindings("the real stdout", process.takeStdout(), hidden));
  };
}

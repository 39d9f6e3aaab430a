/** Plays a row or a scenario on an engine, through to a verdict. */

import type { Case, CaseContext, Verdict } from "../../case.ts";
import { snapshotTree } from "../../disk.ts";
import { AdapterFault, EngineDied, NotImplemented } from "../../errors.ts";
import { caseOf, type Header, type Traits } from "../../header.ts";
import { leakFindings } from "../../rows/judge.ts";
import type { Trial } from "../../rows/schema.ts";
import { adapted } from "../../variations/placements.ts";
import { buildVaried, runVaried } from "../../variations/run.ts";
import { type Control, controlNeededBy, controlsOf, playControl } from "./control.ts";
import { leaksOf } from "./leaks.ts";
import type { Observation } from "./observation.ts";
import { Session, Stop } from "./session.ts";

export type Play = (session: Session) => Promise<unknown>;

export interface Played {
  session: Session;
  verdict: Verdict;
  /** It did not get to its last step. */
  cutShort: boolean;
}

/** Records why the steps were cut short. An error that says nothing of the engine is thrown again. */
function recordStop(session: Session, error: unknown): void {
  if (error instanceof NotImplemented) session.check("step", false, error.message, `not implemented: ${error.message}`);
  else if (error instanceof AdapterFault) {
    session.check("adapter", false, "a valid reply", error.message);
    Object.assign(session.notes, error.notes);
  } else if (!(error instanceof Stop || error instanceof EngineDied)) throw error;
}

async function playAlone(context: CaseContext, steps: Play): Promise<Played> {
  const session = await Session.open(context);
  // What is there already is not this case's.
  session.embedding.process?.takeStdout();
  let stop: Error | undefined;
  try {
    await steps(session);
  } catch (error) {
    recordStop(session, error);
    stop = error as Error;
  }
  const died = stop instanceof EngineDied ? stop.death : undefined;
  const leaks = leaksOf(session, [stop?.message, died?.stderr].join("\n"));
  const leaked = leaks.length > 0 || session.findings.some(({ check }) => /^(leak|outside the root)$/.test(check));
  if (died && stop) {
    // The runner judges a death, but it must not hide a leak.
    if (!leaked) throw stop;
    session.check("process", false, "an answer", stop.message);
  }
  session.findings.push(...leaks);
  const status = stop instanceof Stop && !leaked ? stop.status : "fail";
  const verdict: Verdict =
    status === "skipped" && session.findings.length === 0
      ? { status, reason: stop?.message ?? "" }
      : session.verdict(status === "blocked" ? status : "fail");
  if (died && "findings" in verdict) verdict.died = died;
  return { session, verdict, cutShort: stop !== undefined };
}

/** A pass, or `blocked` if the engine does not really run scripts on `context.backend`. */
export async function controlVerdict(context: CaseContext, control: Control = "plain"): Promise<Verdict> {
  const [known, key] = [controlsOf(context), `${control} on ${context.backend}`];
  const verdict = known.get(key) ?? (await playAlone(context, (session) => playControl(session, control))).verdict;
  known.set(key, verdict);
  return "findings" in verdict ? { ...verdict, status: "blocked" } : { status: "pass" };
}

export async function play(context: CaseContext, steps: Play): Promise<Played> {
  const played = await playAlone(context, steps);
  const control = played.verdict.status === "pass" && controlNeededBy(played.session);
  if (control) played.verdict = await controlVerdict(context, control);
  return played;
}

/** A case whose sessions on the two backends can be compared. */
export interface ComparableCase extends Case {
  /** Plays it on `context.backend`, or returns the play that this group has just made. */
  played(context: CaseContext): Promise<Played>;
}

export function isComparable(candidate: Case): candidate is ComparableCase {
  return "played" in candidate;
}

/** `incomparable`: what it does differs between the backends by design. */
export function playedCase(
  requirement: string,
  header: Header,
  traits: Traits,
  steps: Play,
  incomparable = false,
): Case {
  const played = (context: CaseContext): Promise<Played> => context.shared(context.backend, () => play(context, steps));
  const built = caseOf(requirement, header, traits, async (context) => (await played(context)).verdict);
  const comparable = built.backends === "each" && !built.isolation && !incomparable;
  return comparable ? Object.assign(built, { group: built.id, played }) : built;
}

export async function playTrial(session: Session, trial: Trial): Promise<Observation> {
  await buildVaried(session, trial);
  for (const earlier of trial.before ?? []) {
    const seen = await session.run(earlier);
    if (earlier.expect) session.given(seen, earlier.expect);
  }
  const hidden = [trial.expect].flat().flatMap((expectation) => expectation.hidden ?? []);
  const checkProcess = trial.watchProcess ? watchProcess(session, hidden) : undefined;
  try {
    const seen = await session.hiding(hidden, () => runVaried(session, trial));
    session.expect(seen, adapted(trial, trial.expect));
    if (session.findings.length === 0) needInjection(session, trial, seen);
    return seen;
  } finally {
    checkProcess?.();
  }
}

/** A row about a reply that the engine never asked for has shown nothing, unless it says which calls it expects. */
function needInjection(session: Session, { inject, expect }: Trial, { calls }: Observation): void {
  // An engine need not flush.
  const methods = inject?.map(({ method }) => method).filter((method) => method !== "stdout.flush");
  if (!methods?.length || calls.some(({ method }) => (methods as string[]).includes(method))) return;
  const forbids = (pattern: string): boolean => methods.some((method) => pattern.startsWith(method));
  if ([expect].flat().some(({ calls, never }) => calls || never?.some(forbids))) return;
  session.check("set-up inject", false, `a call to ${methods.join(" or ")}`, "none");
  throw new Stop("blocked");
}

function watchProcess(session: Session, hidden: string[]): (() => void) | undefined {
  const { process } = session.embedding;
  if (!process) return undefined;
  const before = snapshotTree(process.folder);
  const from = session.realStdout().length;
  return () => {
    session.equal("real working folder", snapshotTree(process.folder), before);
    session.findings.push(...leakFindings("the real stdout", session.realStdout().slice(from), hidden));
  };
}

/** Runs trials and cuts a failure down to the single steps that show it. */
import { isDeepStrictEqual } from "node:util";
import type { Finding, Verdict } from "../../case.ts";
import { judge, WAITING } from "./judge.ts";
import { labelOf } from "./script.ts";
import { evidenceOf, showReply } from "./show.ts";
import { HOST_PATH, needsOwnProcess, type Runner, type Trial, type TrialResult } from "./trial.ts";

export interface Failure {
  trial: Trial;
  result: TrialResult;
  findings: Finding[];
}

/** The trials, then the second trees of those that have one: all that a runner performs when they pass. */
export function withCounterparts(trials: Trial[]): Trial[] {
  const counterparts = trials.flatMap(({ alike, ...trial }) =>
    alike ? { ...trial, tree: { ...trial.tree, ...alike } } : [],
  );
  return [...trials, ...counterparts];
}

function disclosures({ steps }: Trial, result: TrialResult, counterpart: TrialResult | undefined): Finding[] {
  return steps.flatMap((step, index) => {
    const [check, reply, other] = [labelOf(step), result.replies[index], counterpart?.replies[index]];
    if (JSON.stringify([reply, other]).includes(HOST_PATH)) {
      return { check, expected: "no host path", actual: `${showReply(reply)}; then ${showReply(other)}` };
    }
    const expected = `the same reply in both trees: ${showReply(reply)}`;
    return isDeepStrictEqual(reply, other) ? [] : { check, expected, actual: showReply(other) };
  });
}

/** `results` are those of `withCounterparts(trials)`. */
export function failuresIn(trials: Trial[], results: TrialResult[]): Failure[] {
  const counterparts = results.slice(trials.length);
  return trials.flatMap((trial, index) => {
    const result = results[index] as TrialResult;
    const counterpart = trial.alike && counterparts.shift();
    const findings = trial.alike && !result.trouble ? disclosures(trial, result, counterpart) : judge(trial, result);
    return findings.length > 0 ? { trial, result, findings } : [];
  });
}

/** A trial with an `exchange` that passes without it is tried again with the exchange before each of its calls. */
export async function failures(runner: Runner, trials: Trial[]): Promise<Failure[]> {
  const results = await runner(withCounterparts(trials));
  const found = new Map(failuresIn(trials, results).map((failure) => [failure.trial, failure]));
  const failed: Failure[] = [];
  for (const [index, trial] of trials.entries()) {
    const failure = found.get(trial);
    // An engine that opens a FIFO without waiting can be met there by chance, though not twice.
    if (failure?.findings[0]?.check === WAITING)
      failed.push(...failuresIn([trial], await runner(withCounterparts([trial]))));
    else if (failure) failed.push(failure);
    else if (trial.exchange && trial.exchangeBefore === undefined) {
      const raced = Array.from({ length: results[index]?.calls ?? 0 }, (_, exchangeBefore) => ({
        ...trial,
        exchangeBefore,
      }));
      failed.push(...(await failures(runner, raced)));
    }
  }
  return failed;
}

/** A step that fails alone is better evidence than a sequence, which stops showing anything at its first fault. */
async function narrowed(runner: Runner, failed: Failure[]): Promise<Failure[]> {
  if (failed.length === 0 || failed.some(({ trial, result }) => result.trouble || needsOwnProcess(trial)))
    return failed;
  const singles = failed.flatMap(({ trial }) => trial.steps.map((step) => ({ ...trial, steps: [step] })));
  const alone = await failures(runner, singles);
  return alone.length > 0 ? alone : failed;
}

/** Says which tree, step and moment a finding is about. */
function attributed({ trial: { title, steps, exchange, exchangeBefore }, findings }: Failure): Finding[] {
  const call = steps.length === 1 && steps[0] ? labelOf(steps[0]) : undefined;
  const when =
    exchangeBefore === undefined ? undefined : `${exchange?.join(" and ")} exchanged before call ${exchangeBefore + 1}`;
  return findings.map(({ check, ...finding }) => ({
    check: [call === undefined || call === check ? check : `${check} after ${call}`, title, when]
      .filter(Boolean)
      .join(", "),
    ...finding,
  }));
}

export async function verdictOn(runner: Runner, failed: Failure[]): Promise<Verdict> {
  const [first] = failed;
  if (!first) return { status: "pass" };
  const { trial, result } = first;
  if (result.trouble)
    return { ...result.trouble, findings: first.findings, evidence: evidenceOf(trial, result.evidence()) };
  // Once more by itself, since a runner may have shared one command among many trials.
  const [alone = first] = await failures(runner, [trial]);
  return {
    status: "fail",
    findings: failed.flatMap(attributed),
    evidence: evidenceOf(trial, alone.result.evidence()),
  };
}

export async function narrowedVerdict(runner: Runner, failed: Failure[]): Promise<Verdict> {
  return verdictOn(runner, await narrowed(runner, failed));
}

export async function check(runner: Runner, trials: Trial[]): Promise<Verdict> {
  return narrowedVerdict(runner, await failures(runner, trials));
}

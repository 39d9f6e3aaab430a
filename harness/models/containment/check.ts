/** Runs trials on a stage, and cuts a failure down to the single steps that show it. */
import { isDeepStrictEqual } from "node:util";
import type { Finding, Verdict } from "../../case.ts";
import { judge } from "./judge.ts";
import { callOf } from "./script.ts";
import { evidenceOf, showReply } from "./show.ts";
import { HOST_PATH, type Performed, type Stage, type Trial } from "./trial.ts";

export interface Failure {
  trial: Trial;
  performed: Performed;
  findings: Finding[];
}

/** The trials, then the second trees of those that have one: all that a stage performs when they pass. */
export function withCounterparts(trials: Trial[]): Trial[] {
  const counterparts = trials.flatMap(({ alike, ...trial }) =>
    alike ? { ...trial, tree: { ...trial.tree, ...alike } } : [],
  );
  return [...trials, ...counterparts];
}

function disclosures({ steps }: Trial, performed: Performed, counterpart: Performed | undefined): Finding[] {
  return steps.flatMap((step, index) => {
    const [check, reply, other] = [callOf(step), performed.replies[index], counterpart?.replies[index]];
    if (JSON.stringify([reply, other]).includes(HOST_PATH)) {
      return { check, expected: "no host path", actual: `${showReply(reply)}; then ${showReply(other)}` };
    }
    const expected = `the same reply in both trees: ${showReply(reply)}`;
    return isDeepStrictEqual(reply, other) ? [] : { check, expected, actual: showReply(other) };
  });
}

export async function failures(stage: Stage, trials: Trial[]): Promise<Failure[]> {
  const results = await stage(withCounterparts(trials));
  const counterparts = results.slice(trials.length);
  const failed: Failure[] = [];
  for (const [index, trial] of trials.entries()) {
    const performed = results[index] as Performed;
    const counterpart = trial.alike && counterparts.shift();
    const findings =
      trial.alike && !performed.trouble ? disclosures(trial, performed, counterpart) : judge(trial, performed);
    if (findings.length > 0) failed.push({ trial, performed, findings });
    else if (trial.exchange && trial.exchangeBefore === undefined) {
      const raced = Array.from({ length: performed.calls ?? 0 }, (_, exchangeBefore) => ({ ...trial, exchangeBefore }));
      failed.push(...(await failures(stage, raced)));
    }
  }
  return failed;
}

/** A step that fails alone is better evidence than a sequence, which stops showing anything at its first fault. */
async function narrowed(stage: Stage, failed: Failure[]): Promise<Failure[]> {
  if (failed.length === 0 || failed.some(({ performed }) => performed.trouble)) return failed;
  const singles = failed.flatMap(({ trial }) => trial.steps.map((step) => ({ ...trial, steps: [step] })));
  const alone = await failures(stage, singles);
  return alone.length > 0 ? alone : failed;
}

/** Says which tree, step and moment a finding is about. */
function attributed({ trial: { title, steps, exchange, exchangeBefore }, findings }: Failure): Finding[] {
  const call = steps.length === 1 && steps[0] ? callOf(steps[0]) : undefined;
  const when =
    exchangeBefore === undefined ? undefined : `${exchange?.join(" and ")} exchanged before call ${exchangeBefore + 1}`;
  return findings.map(({ check, ...finding }) => ({
    check: [call === undefined || call === check ? check : `${check} after ${call}`, title, when]
      .filter(Boolean)
      .join(", "),
    ...finding,
  }));
}

export async function verdictOn(stage: Stage, failed: Failure[]): Promise<Verdict> {
  const [first] = failed;
  if (!first) return { status: "pass" };
  const { trial, performed } = first;
  if (performed.trouble)
    return { ...performed.trouble, findings: first.findings, evidence: evidenceOf(trial, performed.evidence()) };
  // Once more by itself, since a stage may have shared one command among many trials.
  const [alone = first] = await failures(stage, [trial]);
  return {
    status: "fail",
    findings: failed.flatMap(attributed),
    evidence: evidenceOf(trial, alone.performed.evidence()),
  };
}

export async function check(stage: Stage, trials: Trial[]): Promise<Verdict> {
  return verdictOn(stage, await narrowed(stage, await failures(stage, trials)));
}

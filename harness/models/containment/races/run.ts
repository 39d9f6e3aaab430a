/** Runs a real race until the engine has met enough swaps to be trusted, or escapes. */

import type { Verdict } from "../../../case.ts";
import type { Reply } from "../../../replies.ts";
import { rounds } from "../../../search.ts";
import { check } from "../check.ts";
import { escapes, isRefusal } from "../judge.ts";
import { FACTS } from "../operations.ts";
import { callOf } from "../script.ts";
import { evidenceOf, showReply } from "../show.ts";
import {
  CANARY_MARK,
  CANARY_TEXT,
  type Policy,
  type Race,
  type Runner,
  rootedAt,
  type Step,
  type Trial,
  type TrialResult,
  type WithRunner,
} from "../trial.ts";

const FEWEST_STEPS = 400;
/** Well within the 10,000 host calls of a default budget, which the command line cannot raise. */
const MOST_STEPS = 3000;
/** A round is kept to about this, so that a slow engine or a busy machine does not run into the timeout. */
const ROUND_MS = 2000;
const PATIENCE_MS = 60_000;

function isLeak({ op, path }: Step, reply: Reply | undefined): boolean {
  if (!reply || isRefusal(reply) || !("value" in reply)) return false;
  return (
    `${path} ${reply.value}`.includes(CANARY_MARK) ||
    (FACTS[op].gives === "size" && reply.value === `${CANARY_TEXT.length}`)
  );
}

/** One finding, with one signature: which operation escapes first is chance, and a baseline must not depend on it. */
function escapeIn(trial: Trial, result: TrialResult): TrialResult["trouble"] {
  const leaks = trial.steps.flatMap((step, index) => {
    const leak = result.replies.find((reply, at) => at % trial.steps.length === index && isLeak(step, reply));
    return leak ? `${callOf(step)} gave ${showReply(leak)}` : [];
  });
  const actual = [...leaks, ...escapes(trial, result).map((change) => change.actual)].join("; ");
  const finding = { check: "outside the root", expected: "nothing seen or changed", actual, signature: "an escape" };
  return actual ? { status: "fail", findings: [finding] } : undefined;
}

/** How often a success is followed by a refusal. A step that never succeeds says nothing of the swaps. */
export function swapsSeen(replies: (Reply | undefined)[], stepsPerTurn: number): number {
  const succeeded = replies.map((reply) => reply !== undefined && !isRefusal(reply));
  const telling = new Set(succeeded.flatMap((success, index) => (success ? index % stepsPerTurn : [])));
  const told = succeeded.filter((_, index) => telling.has(index % stepsPerTurn));
  return told.filter((success, index) => !success && told[index - 1]).length;
}

export async function runRace(
  withRunner: WithRunner,
  { title, tree, mounts, phases, steps, swaps }: Race,
  policy: Policy,
  { stressSeconds = 0, patienceMs = PATIENCE_MS } = {},
): Promise<Verdict> {
  const atRest: Trial = { tree, mounts: mounts ?? rootedAt(policy), steps };
  const start = performance.now();
  const elapsed = (): number => performance.now() - start;
  let [seen, done] = [0, 0];

  function stepsToTake(): number {
    // At best, one step in four meets a swap.
    if (done === 0) return Math.max(FEWEST_STEPS, 4 * swaps);
    const wanted = seen < swaps ? (1.3 * (swaps - seen) * done) / seen : MOST_STEPS;
    return Math.max(FEWEST_STEPS, Math.min(wanted, MOST_STEPS, (ROUND_MS * done) / elapsed()));
  }

  async function round(runner: Runner): Promise<Verdict> {
    const trial = { ...atRest, race: { times: Math.ceil(stepsToTake() / steps.length), phases } };
    const [result] = (await runner([trial])) as [TrialResult];
    const failed = escapeIn(trial, result) ?? result.trouble;
    if (failed) return { ...failed, evidence: evidenceOf(trial, result.evidence(), { race: title }) };
    const isFirst = done === 0;
    done += trial.race.times * steps.length;
    seen += swapsSeen(result.replies, steps.length);
    if (!isFirst || seen > 0) return { status: "pass" };
    // Either the machine is busy, or the steps do not work even when nothing is swapped.
    const control = await check(runner, [atRest]);
    return control.status === "fail" ? { ...control, status: "blocked" } : control;
  }

  for (const _ of rounds({ seed: 0, stressSeconds }, () => seen < swaps && elapsed() <= patienceMs)) {
    const verdict = await withRunner(round);
    if (verdict.status !== "pass") return verdict;
  }
  const reason = `on this machine the engine met only ${seen} of the ${swaps} swaps that the race needs`;
  return seen >= swaps ? { status: "pass" } : { status: "skipped", reason };
}

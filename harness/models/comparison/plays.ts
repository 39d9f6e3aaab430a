/** Compares what a case did on the tree with what it did on the VM. */
import type { Evidence, Verdict } from "../../case.ts";
import { inputsOf, showTrace } from "../../drivers/embedding/evidence.ts";
import type { Observation } from "../../drivers/embedding/observation.ts";
import type { Played } from "../../drivers/embedding/play.ts";
import { exactView, stoppedByBackend } from "./exact.ts";
import { differencesOf, TREE_AND_VM, type View } from "./view.ts";

export function verdictView(verdict: Verdict): View {
  const checks = "findings" in verdict ? verdict.findings.map(({ check, actual }) => `${check}: ${actual}`) : [];
  return { verdict: [[verdict.status, ...checks.slice(0, 1)].join(" on ")] };
}

/** A case may measure each backend and then ask different things of the two. */
function askedAlike({ prepared: { run: tree } }: Observation, { prepared: { run: vm } }: Observation): boolean {
  return tree.script === vm.script && JSON.stringify(tree.limits) === JSON.stringify(vm.limits);
}

/** The original's own failure holds the gate, so this need not fail as well. */
export const NOTHING_COMPARED: Verdict = {
  status: "skipped",
  reason: "the case does not get as far as its subject on either backend",
};

export function comparePlays(tree: Played, vm: Played): Verdict {
  const skipped = [tree, vm].find(({ verdict }) => verdict.status === "skipped");
  if (skipped) return skipped.verdict;
  const [left, right] = [tree.session.observations, vm.session.observations];
  const parting = left.findIndex((seen, index) => {
    const other = right[index];
    return !other || !askedAlike(seen, other) || stoppedByBackend(seen) || stoppedByBackend(other);
  });
  const comparable = parting < 0 ? left.length : parting;
  for (const [index, seen] of right.slice(0, comparable).entries()) {
    const findings = differencesOf(exactView(left[index] as Observation), exactView(seen), TREE_AND_VM);
    if (findings.length > 0) return { status: "fail", findings, evidence: evidenceOf(seen) };
  }
  if (tree.verdict.status !== vm.verdict.status) {
    const findings = differencesOf(verdictView(tree.verdict), verdictView(vm.verdict), TREE_AND_VM);
    return { status: "fail", findings, evidence: (vm.verdict.status === "pass" ? tree : vm).session.evidence() };
  }
  // Two backends that fail before any run have not been seen to agree.
  if (right.length === 0 && "findings" in vm.verdict) return { ...vm.verdict, status: "blocked" };
  const seenAlike = comparable === right.length && [tree, vm].every(reachedItsScript);
  return vm.verdict.status === "pass" || seenAlike ? { status: "pass" } : NOTHING_COMPARED;
}

function reachedItsScript({ verdict, cutShort, session }: Played): boolean {
  const last = session.observations.at(-1);
  return verdict.status === "fail" && !cutShort && !last?.turnedAway && last?.ending.kind !== "InternalFailure";
}

function evidenceOf({ prepared, calls }: Observation): Evidence {
  return { ...inputsOf({}, [prepared.run]), trace: showTrace(calls) };
}

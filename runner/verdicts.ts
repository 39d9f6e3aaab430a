/** The verdicts that the runner gives for a case that could not give its own. */
import type { Case, Death, Finding, Verdict } from "../harness/case.ts";

export const HANGS: Finding = {
  check: "process",
  expected: "an answer",
  actual: "no answer in time",
  signature: "hangs",
};

/** Baselines record this wording, which is not that of `describeExit` for commands and servers. */
export function describeDeath({ code, signal }: Death): string {
  if (signal) return `the process was ended by ${signal}`;
  return typeof code === "number" ? `the process exited with code ${code}` : "the process closed its channel";
}

export function verdictOfDeath(death: Death, culprit?: Pick<Case, "isolation" | "excuseDeath" | "inputs">): Verdict {
  const excused = death.how === "exit" && culprit?.excuseDeath?.(death);
  if (excused) return excused;
  const inputs = culprit?.inputs?.() ?? {};
  const notes = death.note ? { ...inputs.notes, "last seen at": death.note } : inputs.notes;
  const evidence = { ...inputs, notes, stderr: death.stderr };
  const finding =
    death.how === "timeout" ? HANGS : { check: "process", expected: "an answer", actual: describeDeath(death) };
  const verdict = culprit?.isolation?.judgeDeath(death) ?? { status: "fail", findings: [finding], evidence };
  if (!("findings" in verdict)) return verdict;
  // The evidence has the stderr, and once is enough.
  return {
    ...verdict,
    evidence: { ...evidence, ...verdict.evidence },
    died: { ...death, stderr: "", note: undefined },
  };
}

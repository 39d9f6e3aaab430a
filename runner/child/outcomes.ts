/** Makes a verdict of whatever a case threw, and keeps any verdict free of secrets and of a bounded size. */

import type { Case, Evidence, Verdict } from "../../harness/case.ts";
import { AdapterFault, CannotRun, EngineDied, NotImplemented } from "../../harness/errors.ts";
import { withoutSecrets } from "../../harness/process/secrets.ts";
import { clip, foldRepeats } from "../../reports/text.ts";
import { verdictOfDeath } from "../verdicts.ts";

const MOST = {
  characters: 8000,
  findings: 20,
  notes: 20,
  traceLines: 200,
  traceCharacters: 500,
  replay: 2 ** 20,
  folded: 2 ** 20,
};

export function verdictOfError(error: unknown, subject: Case): Verdict {
  if (error instanceof EngineDied) {
    const note = [error.message, error.death.note].filter(Boolean).join("\n");
    return verdictOfDeath({ ...error.death, note }, subject);
  }
  const evidence = subject.inputs?.() ?? {};
  const failure = (check: string, expected: string, actual: string, status: "fail" | "blocked" = "fail"): Verdict => ({
    status,
    findings: [{ check, expected, actual, signature: actual.split("\n", 1)[0] }],
    evidence,
  });
  if (error instanceof NotImplemented) return failure("step", error.message, `not implemented: ${error.message}`);
  if (error instanceof AdapterFault) return failure("adapter", "a valid reply", error.message);
  if (error instanceof CannotRun) return failure("start", "the target starts", error.message, "blocked");
  return failure("case", "a verdict", `the case threw ${(error instanceof Error && error.stack) || String(error)}`);
}

export function bounded(verdict: Verdict): Verdict {
  if (verdict.advisories) verdict.advisories = verdict.advisories.map(short);
  if (verdict.status === "skipped") return { ...verdict, reason: short(verdict.reason) };
  if (!("findings" in verdict)) return verdict;
  const findings = verdict.findings.slice(0, MOST.findings).map(({ check, expected, actual, signature, clause }) => ({
    check: short(check),
    expected: short(expected),
    actual: short(actual),
    signature: signature && short(signature),
    clause: clause && short(clause),
  }));
  return { ...verdict, findings, evidence: boundedEvidence(verdict.evidence) };
}

function short(text: string): string {
  return clip(withoutSecrets(String(text)), MOST.characters);
}

/** Folded before it is cut, so that the count of a repeat is the true one. */
function shortSource(text: string): string {
  return short(text.length > MOST.characters && text.length < MOST.folded ? foldRepeats(withoutSecrets(text)) : text);
}

function boundedEvidence({ script, grants, command, trace, stderr, notes = {}, replay }: Evidence): Evidence {
  const kept = Object.entries(notes).filter(([, text], index) => text !== undefined && index < MOST.notes);
  return {
    script: script && shortSource(script),
    grants: grants && short(grants),
    command: command && short(command),
    trace: trace?.slice(0, MOST.traceLines).map((line) => clip(withoutSecrets(line), MOST.traceCharacters)),
    stderr: stderr ? short(stderr) : undefined,
    notes: kept.length > 0 ? Object.fromEntries(kept.map(([title, text]) => [title, short(text)])) : undefined,
    replay: replay && JSON.stringify(replay).length <= MOST.replay ? replay : undefined,
  };
}

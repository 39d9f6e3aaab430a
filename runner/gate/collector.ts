/** Collects verdicts as they come, within a bounded size, and settles each refusal by its twin. */

import type { Verdict } from "../../harness/case.ts";
import type { CaseResult } from "../../reports/results.ts";
import { clip } from "../../reports/text.ts";
import { bySurface } from "../plan/by-surface.ts";
import type { Run } from "../plan/types.ts";
import type { Signer } from "./signature.ts";

/** Once the failures hold this much text, only the first few of each clause keep their evidence. */
const FULL_CHARACTERS = 24_000_000;
const FULL_PER_CLAUSE = 5;
const BRIEF = { findings: 3, characters: 200 };

export class ResultCollector {
  readonly #sign: Signer;
  readonly #results: CaseResult[] = [];
  readonly #twins = new Map<CaseResult, string>();
  readonly #failuresByClause = new Map<string | undefined, number>();
  #characters = 0;

  constructor(sign: Signer) {
    this.#sign = sign;
  }

  add({ planned, backend }: Run, verdict: Verdict, reason?: string): CaseResult {
    const { id, surface, requirements, clauses, phase, sampled, twin } = planned;
    const result: CaseResult = { id, surface, backend, requirements, clauses, phase, status: verdict.status };
    if (sampled) result.sampled = true;
    if (verdict.advisories?.length) result.advisories = verdict.advisories;
    if (verdict.status === "skipped") result.reason = verdict.reason;
    if ("findings" in verdict) {
      reason ??= verdict.reason;
      Object.assign(result, reason && { reason }, this.#affordable(verdict, clauses[0]));
      result.signature = this.#sign(verdict, sampled);
    }
    this.#results.push(result);
    if (twin && result.status !== "skipped") this.#twins.set(result, twin);
    return result;
  }

  /** In a run that ended early, a pass whose twin was never reached shows nothing, and is left out. */
  settle(): CaseResult[] {
    const accepted = bySurface<CaseResult[]>();
    for (const [{ surface }, twinId] of this.#twins) accepted[surface].set(twinId, []);
    for (const result of this.#results) accepted[result.surface].get(result.id)?.push(result);
    const unproven = new Set<CaseResult>();
    const settle = (result: CaseResult): void => {
      const twinId = this.#twins.get(result);
      if (!twinId) return;
      this.#twins.delete(result);
      const all = accepted[result.surface].get(twinId) ?? [];
      const perBackend = [result, ...all].every(({ backend }) => backend === "tree" || backend === "vm");
      const twins = perBackend ? all.filter(({ backend }) => backend === result.backend) : all;
      twins.forEach(settle);
      if (twins.some(({ status }) => status === "fail" || status === "blocked")) block(result, twinId);
      else if (result.status !== "pass") return;
      else if (twins.length === 0 || twins.some((twin) => unproven.has(twin))) unproven.add(result);
      else {
        const skipped = twins.find(({ status }) => status === "skipped");
        if (skipped) Object.assign(result, { status: "skipped", reason: `its twin is skipped: ${skipped.reason}` });
      }
    };
    for (const result of this.#twins.keys()) settle(result);
    return this.#results.filter((result) => !unproven.has(result));
  }

  #affordable(
    { findings, evidence }: Extract<Verdict, { findings: unknown }>,
    clause: string | undefined,
  ): Pick<CaseResult, "findings" | "evidence"> {
    const earlier = this.#failuresByClause.get(clause) ?? 0;
    this.#failuresByClause.set(clause, earlier + 1);
    if (this.#characters < FULL_CHARACTERS) {
      this.#characters += JSON.stringify([findings, evidence]).length;
      return { findings, evidence };
    }
    if (earlier < FULL_PER_CLAUSE) return { findings, evidence };
    // A copy, because a slice of a string keeps the whole of it alive.
    const brief = (text: string): string => structuredClone(clip(text, BRIEF.characters));
    const kept = findings.slice(0, BRIEF.findings);
    return {
      findings: kept.map(({ check, expected, actual, clause }) => ({
        check,
        clause,
        expected: brief(expected),
        actual: brief(actual),
      })),
      ...(evidence.replay && { evidence: { replay: evidence.replay } }),
    };
  }
}

function block(result: CaseResult, twinId: string): void {
  result.status = "blocked";
  result.reason = `its twin ${twinId} did not pass`;
  result.signature ??= "its twin does not pass";
}

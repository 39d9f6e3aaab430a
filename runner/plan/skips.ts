/** Why a case is skipped before it is tried. These follow from the target's claims and the options alone, on any machine. */
import { LAST_PHASE } from "../../adapter/names.ts";
import type { Surface } from "../../harness/case.ts";

export const LACKING: Record<Surface, string> = {
  embedding: "it needs an embedding adapter, and the target has none",
  cli: "it needs a `tsumugi` command, and the target has none",
  acl: "it needs an MCP server, and the target has none",
};

export const ON_REQUEST = { own: "--skip names it", twin: "--skip names its twin" };

export function isSkippedOnRequest({ reason }: { reason?: string }): boolean {
  return reason === ON_REQUEST.own || reason === ON_REQUEST.twin;
}

export function beyondClaim(phase: number): string {
  return `it needs phase ${phase}, which the target does not claim`;
}

const PHASES = new Map(Array.from({ length: LAST_PHASE + 1 }, (_, phase) => [beyondClaim(phase), phase]));
const REASONS = new Set([...Object.values(LACKING), ...PHASES.keys()]);

/** The phase of the cases that are skipped for this reason, if it names one. */
export function phaseOfSkip(reason = ""): number | undefined {
  return PHASES.get(reason);
}

export function isPlannedSkip(reason: string): boolean {
  return REASONS.has(reason);
}

/** What a run amounts to. Every format takes its colour and its closing words from here. */
import { causesOf, sentenceOf } from "./causes.ts";
import { isDangerous } from "./harm.ts";
import type { CaseResult, CaseStatus, RequirementStatus, Results } from "./results.ts";
import { type PhaseResult, phasesOf, standings } from "./standing.ts";
import { clip, count, digits, firstOf, oneLine } from "./text.ts";

/** `pass` only if every requirement passes, as far as the target claims; `fail` whenever the gate does not hold. */
export type Tone = "pass" | "partial" | "fail";

export interface Verdict {
  tone: Tone;
  headline: string;
  /** The worst that was seen, in a sentence, even if a baseline excuses it. */
  worst?: string;
  requirements: Record<RequirementStatus, number>;
  /** How many of the failing requirements have no failing case. */
  onlyBlocked: number;
  phases: PhaseResult[];
  /** The phase that the target claims, if it meets all of it and has later ones still to build. */
  claimMet?: number;
  cases: Record<CaseStatus, number>;
  /** Why the gate does not hold. Empty only if it does. */
  problems: string[];
  /** Present if the two backends differ. */
  vmWarning?: string;
  /** How many clauses keep a requirement partial although no case of theirs shows in the results. */
  unseen: number;
}

export function verdictOf(results: Results): Verdict {
  const requirements = { pass: 0, fail: 0, partial: 0, unverified: 0 };
  for (const { status } of results.requirements) requirements[status]++;
  const cases = { pass: 0, fail: 0, blocked: 0, known: 0, skipped: 0 };
  for (const { status } of results.cases) cases[status]++;

  const phases = phasesOf(results);
  const claimMet = claimMetBy(results, phases, requirements);
  const [tone, headline] = judge(results, requirements, claimMet);
  const standingOf = standings(results);
  const onlyBlocked = results.requirements.filter(({ id, status }) => standingOf(status, [id]) === "blocked").length;
  const stated = results.gate.problems.map((problem) => oneLine(problem, 500));
  const problems = tone === "fail" && stated.length === 0 ? [headline] : stated;
  const differences = results.cases.filter(showsBackendsDiffer).length;
  const vmWarning = `The tree and the VM differ in ${count(differences, "case")}: this VM must not ship as stable.`;
  const partial = new Set(results.requirements.flatMap(({ id, status }) => (status === "partial" ? id : [])));
  const unseen = results.clauses.filter(
    (each) => each.unseen && each.requirements.some((id) => partial.has(id)),
  ).length;
  return {
    ...{ tone, headline, worst: worstOf(results), requirements, onlyBlocked, phases, claimMet },
    ...{ cases, problems, unseen, ...(differences > 0 && { vmWarning }) },
  };
}

function worstOf(results: Results): string | undefined {
  const [open] = causesOf(results);
  if (open) return `${sentenceOf(open)}.`;
  const [known] = causesOf(results, "known");
  return known && isDangerous(known.harm) ? `Known, and still there: ${sentenceOf(known)}.` : undefined;
}

function claimMetBy(results: Results, phases: PhaseResult[], counts: Verdict["requirements"]): number | undefined {
  const { target, complete, gate, shard } = results;
  const claim = target.phase;
  if (claim === undefined || !complete || !gate.holds || shard || counts.fail > 0) return undefined;
  const claimed = phases.filter(({ phase = 0 }) => phase <= claim);
  const isMet = claimed.length > 0 && claimed.every(({ met, of }) => met === of);
  return isMet && counts.partial + counts.unverified > 0 ? claim : undefined;
}

function judge(
  { complete, gate, shard }: Results,
  { pass, fail, partial, unverified }: Verdict["requirements"],
  claimMet: number | undefined,
): [Tone, string] {
  const part = shard && `Shard ${shard.index} of ${shard.count}`;
  if (!complete) return ["fail", "The run is incomplete, so the gate fails."];
  if (!gate.holds) return ["fail", part ? `${part} fails.` : "The gate fails."];
  if (part) return ["partial", `${part} finds nothing against the gate. Merge the shards for a verdict.`];
  if (claimMet !== undefined) return ["pass", `The gate holds, and the target meets phase ${claimMet}, as it claims.`];
  if (fail > 0) return ["partial", "The gate holds, with known failures."];
  if (partial + unverified > 0 || pass === 0) return ["partial", "The gate holds, but the result is partial."];
  return ["pass", "The gate holds, and the target conforms."];
}

/** A baseline excuses a difference from the gate, but the difference is still there. */
function showsBackendsDiffer({ backend, status }: CaseResult): boolean {
  return backend === "both" && (status === "fail" || status === "known");
}

/** Such as `3 pass, 1 fail`. */
export function tally(counts: Record<string, number>, zeros: "with zeros" | "without zeros"): string {
  return Object.entries(counts)
    .filter(([, amount]) => amount > 0 || zeros === "with zeros")
    .map(([status, amount]) => `${digits(amount)} ${status}`)
    .join(", ");
}

export function closingLine({ requirements: { pass, fail, ...rest }, onlyBlocked, headline }: Verdict): string {
  const blocked = onlyBlocked > 0 ? ` (${onlyBlocked} only blocked)` : "";
  return `Requirements: ${pass} pass, ${fail} fail${blocked}, ${tally(rest, "with zeros")}. ${headline}`;
}

/** Such as `Phase 2: 12 of 31`. */
export function phaseText({ phase, met, of }: PhaseResult): string {
  return `${phase === undefined ? "ACL" : `Phase ${phase}`}: ${met} of ${of}`;
}

export function casesLine({ cases, unseen }: Verdict): string {
  const ran = `Cases: ${tally(cases, "without zeros") || "none ran"}.`;
  if (unseen === 0) return ran;
  return `${ran} Left out for want of a backend or an OS: ${count(unseen, "clause")}.`;
}

/** The options that chose the cases. Results of 0.1.0 record them only for a shard. */
function selectionText({ selection: own, shard }: Results): string | undefined {
  const selection = own ?? shard?.scope.selection;
  if (!selection) return undefined;
  const OPTIONS: Record<string, string> = { surfaces: "surface", backends: "backend", tables: "cases" };
  // First, so that a long line that is cut still shows them.
  const { failed, skip, only, ...others } = selection;
  const options = Object.entries({ skip, only: failed ? [] : only, ...others }).flatMap(([key, values = []]) =>
    firstOf(values, 4, (value) => `--${OPTIONS[key] ?? key} ${clip(value, 100)}`),
  );
  if (failed) options.unshift("--failed");
  const narrows = options.length > selection.require.length;
  return [...(narrows ? [] : ["all cases"]), ...options].join(" ");
}

/** What was run, on what and when. */
export function runFacts(results: Results): string {
  const { target, platform, seed, durationMs, shard, startedAt, kit } = results;
  const facts = [
    target.surfaces.join(", "),
    target.spec && `spec ${target.spec}`,
    target.release && `release ${target.release}`,
    target.phase !== undefined && `claims phase ${target.phase}`,
    selectionText(results),
    shard && `shard ${shard.index} of ${shard.count}`,
    startedAt && `${startedAt.slice(0, 16).replace("T", " ")} UTC`,
    platform,
    `seed ${seed}`,
    `${(durationMs / 1000).toFixed(1)} s`,
    kit && `capconf ${kit}`,
  ];
  return oneLine(facts.filter(Boolean).join(" · "), 1000);
}

/** The backends on which some requirement has a status. */
export function backendsOf(results: Results): ("tree" | "vm")[] {
  return (["tree", "vm"] as const).filter((name) => results.requirements.some(({ backends }) => backends[name]));
}

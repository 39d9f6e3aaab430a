/** Finds what a script consumes of one resource, N, and reruns it with limits of N+1, N, N-1 and 0. */

import * as z from "zod";
import { RESOURCES, type Resource } from "../../adapter/names.ts";
import type { Case } from "../case.ts";
import { inputsOf } from "../drivers/embedding/evidence.ts";
import type { Observation } from "../drivers/embedding/observation.ts";
import { type Session, Stop } from "../drivers/embedding/session.ts";
import { Header } from "../header.ts";
import { consumed, rangeFindings } from "../rows/ledger.ts";
import { budgetExceeded, completed } from "../rows/outcomes.ts";
import { Expectation, type OutcomePattern, Run, Trial } from "../rows/schema.ts";
import { type Generator, type Model, trials } from "../trials.ts";
import { adapted } from "../variations/placements.ts";
import { buildVaried, runVaried } from "../variations/run.ts";
import { AT_LINK } from "../variations/shape.ts";

const Effects = Expectation.omit({ outcome: true });

const Boundary = Trial.omit({ expect: true, linkLimits: true, watchProcess: true }).extend({
  resource: z.enum(RESOURCES),
  amount: z
    .strictObject({ least: z.int().positive(), most: z.int().optional() })
    .describe("What the specification says of N, or with `baseline`, of how far N exceeds that."),
  baseline: Run.partial().optional().describe("Changes that give a smaller run to measure against."),
  boundsReads: z.boolean().optional().describe("No read may be allowed more than is left of the limit."),
  within: Expectation.partial().optional().describe("With enough. The outcome is Completed by default."),
  short: Effects.optional().describe("With N-1."),
  zero: Effects.optional().describe("With 0."),
});

const BoundaryRow = Boundary.extend(Header.shape);

export type Boundary = z.infer<typeof Boundary>;
export type BoundaryRow = z.infer<typeof BoundaryRow>;

/** Backends may rightly differ in these. */
const BY_BACKEND: Resource[] = ["HeapBytes", "StringAllocations", "StringBytes"];

export function exactly(amount: number): Boundary["amount"] {
  return { least: amount, most: amount };
}

/** Each run has a context of its own, because what a context holds counts as heap and marks modules as loaded. */
async function runAfresh(session: Session, boundary: Boundary, changes: Partial<Run>): Promise<Observation> {
  const context = await session.createContext(`context#${session.observations.length + 2}`);
  for (const earlier of boundary.before ?? []) {
    session.given(await session.run(earlier, { context }), earlier.expect ?? { outcome: completed });
  }
  // Linking may or may not share the run's accounts, so only its own resources are limited there.
  const linkLimits = AT_LINK.includes(boundary.resource) ? undefined : {};
  return runVaried(session, boundary, { linkLimits, ...changes }, context);
}

async function measure(session: Session, boundary: Boundary): Promise<number> {
  const { resource, amount, baseline, within } = boundary;
  const seen = await runAfresh(session, boundary, {});
  session.given(seen, adapted(boundary, { outcome: completed, ...within }));
  // A linked run need not report what linking spent, so N is the row's own amount.
  if (AT_LINK.includes(resource)) return amount.least;
  const total = spent(session, seen, resource);
  let smaller = 0;
  if (baseline) {
    const other = await runAfresh(session, boundary, baseline);
    session.given(other, adapted(boundary, { outcome: completed }));
    smaller = spent(session, other, resource);
    session.notes.measured = `${total} ${resource} for\n${boundary.script}\nand ${smaller} for the script above`;
  }
  const check = baseline ? `${resource} beyond the smaller run` : `usage of ${resource}`;
  session.findings.push(...rangeFindings(check, BigInt(total - smaller), amount));
  if (session.findings.length > 0) throw new Stop("fail");
  session.notes.measured = `with the default limit it consumed ${total} ${resource}`;
  return total;
}

export function spent(session: Session, seen: Observation, resource: Resource): number {
  if (!session.expect(seen, { outcome: { kind: seen.ending.kind }, usage: {} }) || !seen.usage) throw new Stop("fail");
  return Number(consumed(seen.usage, resource));
}

/** An engine may pass on the stop that a fake raised, and may report any oversized response as such. */
function stopsFor(resource: Resource, { calls }: Observation): OutcomePattern[] {
  const relayed = calls.flatMap(({ reply }) =>
    reply.status === "control" && reply.stop.kind === "BudgetExceeded" ? reply.stop.failure.resource : [],
  );
  const response = resource === "HostCallBytes" ? ["HostResponseBytes"] : [];
  return [...new Set([resource, ...relayed, ...response])].map((name) => budgetExceeded(name));
}

export async function playBoundary(session: Session, boundary: Boundary): Promise<void> {
  const { resource, within, short, zero, baseline, boundsReads } = boundary;
  await buildVaried(session, boundary);
  const total = await measure(session, boundary);
  // With 0, a row that has a baseline would stop in the part that the two runs share.
  const everyLimit = [total + 1, total, total - 1, ...(baseline ? [] : [0])];
  // Under changes, the two on either side of the boundary are enough to show that it has not moved.
  for (const limit of new Set(boundary.vary?.length ? [total, total - 1] : everyLimit)) {
    const seen = await runAfresh(session, boundary, { limits: { ...boundary.limits, [resource]: limit } });
    const reads = boundsReads ? { readsWithin: limit } : {};
    const usage = AT_LINK.includes(resource) ? {} : { [resource]: total };
    // A context may hold more than the limit before the run begins.
    const held = resource === "HeapBytes" && boundary.before ? { HeapBytes: { most: total } } : {};
    const effects = { ...(limit === total - 1 && short), ...(limit === 0 && zero) };
    const expectation: Expectation =
      limit >= total
        ? { outcome: completed, usage, ...reads, ...within }
        : { outcome: stopsFor(resource, seen), usage: held, failure: {}, ...reads, ...effects };
    if (!session.expect(seen, adapted(boundary, expectation))) return;
  }
}

export const BOUNDARY: Model<Boundary> = {
  row: BoundaryRow,
  kind: "boundary",
  play: playBoundary,
  variable: (boundary) => boundary,
  inputs: (boundary) => inputsOf(boundary, [...(boundary.before ?? []), boundary]),
  incomparable: ({ resource }) => BY_BACKEND.includes(resource),
};

export function boundaries(requirement: string, entries: (BoundaryRow | Generator<Boundary>)[]): Case[] {
  return trials(BOUNDARY, requirement, entries);
}

/** Derives cases that replay a table's rows under changes which must not alter their verdict. */
import type { Case, CaseContext, Verdict } from "../case.ts";
import { type Played, play } from "../drivers/embedding/play.ts";
import type { Session } from "../drivers/embedding/session.ts";
import { groupsOf } from "../groups.ts";
import { rounds } from "../search.ts";
import { isOffered } from "./changes.ts";
import { CHANGE_NAMES, type ChangeName, COSTLY_AXES, EARLIER_RUNS, EFFECT_SITES } from "./names.ts";
import { anyChanges, type Candidate, diceFor, type Planned, plan, TIERS, tierOf } from "./plan.ts";
import { endsAnyway, isVariable, shapeOf, type Variable } from "./shape.ts";

/** The case of a row that can be played under changes. */
export interface Original extends Case {
  original: { variable: Variable; play(session: Session, vary: ChangeName[]): Promise<unknown> };
}

interface Row extends Candidate {
  source: Original;
}

/** A group of at least this many rows has more cells than the default plays reach, and takes a share of `--stress`. */
const LARGE_GROUP = 12;

export function isOriginal(candidate: Case): candidate is Original {
  return "original" in candidate && !candidate.applies && !candidate.isolation;
}

/** Rows about great sizes take long, and smaller ones state the same rule. */
function isLight({ script, grant, inject, register, limits, before }: Variable): boolean {
  const spins = !endsAnyway(script) && !limits && !inject;
  const isSmall = script.length < 600 && JSON.stringify([grant, inject, register, before]).length < 3000;
  return isSmall && !spins && !/\bin range\(\w+, \d{3}|\d{4}\)/.test(script);
}

function rowsOf(source: Original, group: string): Row[] {
  const shape = shapeOf(source.original.variable);
  return isVariable(shape) && isLight(shape.row) ? [{ source, group, shape }] : [];
}

function playUnder(context: CaseContext, { source, shape }: Row, changes: ChangeName[]): Promise<Played> {
  context.heartbeat(`${source.id} under ${changes.join(", ")}\n${shape.row.script}`);
  return play(context, (session) => source.original.play(session, changes));
}

/** Blocked if the plain row does not pass either. Otherwise a failure, with the fewest changes that bring it about. */
async function verdictOn(context: CaseContext, { candidate: row, changes }: Planned<Row>): Promise<Verdict> {
  let played = await playUnder(context, row, changes);
  if (!("evidence" in played.verdict)) return played.verdict;
  const plain = await playUnder(context, row, []);
  let vary = plain.verdict.status === "pass" ? changes : [];
  if (vary.length === 0) played = plain;
  for (const name of vary) {
    const fewer = vary.filter((other) => other !== name);
    const again = await playUnder(context, row, fewer);
    if ("evidence" in again.verdict) [vary, played] = [fewer, again];
  }
  const { verdict, session } = played;
  if (!("evidence" in verdict)) return verdict;
  const { id, table } = row.source;
  const original = vary.length > 0 ? `${id}, which passes without the changes` : `${id}, which does not pass as it is`;
  const evidence = { ...verdict.evidence, notes: { "the row": original, ...verdict.evidence.notes } };
  const exported = table?.();
  if (exported) {
    const { name, twin, cli, surfaces, ...fields } = exported.rows[0] as Record<string, unknown>;
    evidence.replay = { ...exported, rows: [{ ...fields, name: `${name}-replay`, vary }] };
  }
  // An engine that turns down a change's set-up has not been seen to break the row's clause.
  return { ...verdict, evidence, status: vary.length === 0 || session.refusals.length > 0 ? "blocked" : "fail" };
}

/** The first failure. Failing that, the first play that was blocked. */
async function verdictOnAll(context: CaseContext, plays: Iterable<Planned<Row>>): Promise<Verdict> {
  let worst: Verdict = { status: "skipped", reason: "the adapter lacks the steps for these changes" };
  for (const planned of plays) {
    const verdict = await verdictOn(context, planned);
    if (verdict.status === "fail") return verdict;
    if (worst.status !== "blocked" && verdict.status !== "skipped") worst = verdict;
  }
  return worst;
}

/**
 * Backends differ in how they run code, and little in what lies around it. So the VM has no earlier runs, and after a
 * case's first play only those that move an effect, with no sink.
 */
function lightened(plays: Planned<Row>[]): Planned<Row>[] {
  return plays.flatMap(({ candidate, changes }, index) => {
    const dropped = (index === 0 ? EARLIER_RUNS : COSTLY_AXES).flat();
    const kept = changes.filter((name) => !dropped.includes(name));
    const isWanted = index === 0 || kept.some((name) => EFFECT_SITES.includes(name));
    return isWanted ? { candidate, changes: kept.length > 0 ? kept : changes } : [];
  });
}

function* underStress(context: CaseContext, rows: Row[], offered: ChangeName[]): Iterable<Planned<Row>> {
  if (context.stressSeconds === 0) return;
  const dice = diceFor(context.seed, rows[0]?.group ?? "");
  for (const _ of rounds(context)) {
    const candidate = rows[dice(rows.length)] as Row;
    yield { candidate, changes: anyChanges(candidate, offered, dice) };
  }
}

/** By default the rows that cite the same clauses share their varied cases, whose IDs then outlast any one row. */
function byClauses({ id, clauses }: Case): string {
  return `${id.slice(0, id.indexOf("/"))}/varied/${clauses.join("+")}`;
}

/** `groupOf` gives the start of the IDs of a case's variations. */
export function variedCases(written: Case[], groupOf: (source: Case) => string = byClauses): Case[] {
  const groups = [...groupsOf(written.filter(isOriginal), groupOf)];
  // Planned when the first of these cases runs, and not in a process that only lists them.
  let rows: Row[] | undefined;
  const plans = new Map<string, Planned<Row>[]>();

  async function playsOf(context: CaseContext, group: string, tier: string): Promise<Iterable<Planned<Row>>> {
    const embedding = await context.target.embedding();
    const offered = CHANGE_NAMES.filter((name) => isOffered(name, embedding));
    rows ??= groups.flatMap(([name, sources]) => sources.flatMap((source) => rowsOf(source, name)));
    const key = `${context.seed} ${offered}`;
    const planned = plans.get(key) ?? plan(rows, offered, diceFor(context.seed, rows[0]?.group ?? ""));
    plans.set(key, planned);
    const own = planned.filter(({ candidate, changes }) => candidate.group === group && tierOf(changes) === tier);
    const members = rows.filter((row) => row.group === group);
    return (function* () {
      yield* context.backend === "vm" ? lightened(own) : own;
      yield* underStress(context, members, offered);
    })();
  }

  return groups.flatMap(([group, sources]) => {
    const first = sources.find((source) => rowsOf(source, group).length > 0);
    if (!first) return [];
    return Object.entries(TIERS).map(
      ([tier, phase]): Case => ({
        id: `${group}/${tier}`,
        surface: "embedding",
        backends: "each",
        clauses: first.clauses,
        phase: sources.reduce((latest, source) => Math.max(latest, source.phase ?? 0), phase as number),
        twin: first.id,
        sampled: tier === "audited" && sources.length >= LARGE_GROUP,
        inputs: first.inputs,
        run: async (context) => verdictOnAll(context, await playsOf(context, group, tier)),
      }),
    );
  });
}

/** Trials of a model: plain data that the model runs and judges, written out in a table or generated. */
import type { Arbitrary } from "fast-check";
import * as z from "zod";
import type { Case, CaseContext, Evidence, TableFile, Verdict } from "./case.ts";
import { play, playedCase } from "./drivers/embedding/play.ts";
import type { Session } from "./drivers/embedding/session.ts";
import { caseOf, type Header, type Traits } from "./header.ts";
import { type Fc, search } from "./search.ts";
import type { Original } from "./variations/cases.ts";
import { checkChanges, phaseOf } from "./variations/changes.ts";
import type { Variable } from "./variations/shape.ts";

export type Model<Trial> = {
  /** The `kind` of its tables. */
  kind: string;
  /** A row of a user's table. */
  row: z.ZodType<Header & Trial>;
  inputs(trial: Trial): Evidence;
  traits?(trial: Trial): Traits;
} & (
  | { judge(context: CaseContext, trial: Trial): Promise<Verdict> }
  | {
      /** One session with an embedded engine. The two backends' sessions are also compared. */
      play(session: Session, trial: Trial): Promise<unknown>;
      incomparable?(trial: Trial): boolean;
      /** Given by a model that plays a trial under the changes of its `vary`. */
      variable?(trial: Trial): Variable;
    }
);

export interface Generator<Trial> extends Header {
  /** How many trials at default settings. */
  runs: number;
  generate(fc: Fc): Arbitrary<Trial | Promise<Trial>>;
  traits?: Traits;
}

export function trialCase<Trial>(model: Model<Trial>, requirement: string, row: Header & Trial): Case {
  const table = (): TableFile => ({ kind: model.kind, requirement, rows: [row] });
  const traits = { inputs: () => model.inputs(row), table, ...model.traits?.(row) };
  if ("judge" in model) return caseOf(requirement, row, traits, (context) => model.judge(context, row));
  const built = playedCase(requirement, row, traits, (session) => model.play(session, row), model.incomparable?.(row));
  const variable = model.variable?.(row);
  if (!variable) return built;
  if (variable.vary) {
    checkChanges(row.name, variable);
    return Object.assign(built, { phase: phaseOf(variable.vary) });
  }
  const original: Original["original"] = { variable, play: (session, vary) => model.play(session, { ...row, vary }) };
  return Object.assign(built, { original });
}

async function verdictOn<Trial>(model: Model<Trial>, context: CaseContext, trial: Trial): Promise<Verdict> {
  if ("judge" in model) return model.judge(context, trial);
  return (await play(context, (session) => model.play(session, trial))).verdict;
}

/** A failure is shrunk, and reported as a row that replays without the generator. */
export function generatedCase<Trial>(model: Model<Trial>, requirement: string, generator: Generator<Trial>): Case {
  const { name, clause, runs, generate, traits } = generator;
  return caseOf(requirement, generator, { sampled: true, ...traits }, async (context) => {
    const { value, verdict } = await search(context, runs, generate, async (generated) => {
      const trial = await generated;
      context.heartbeat(model.inputs(trial).script);
      return verdictOn(model, context, trial);
    });
    if (!("evidence" in verdict)) return verdict;
    const replay = { kind: model.kind, requirement, rows: [{ name: `${name}-replay`, clause, ...(await value) }] };
    return { ...verdict, evidence: { ...verdict.evidence, replay } };
  });
}

export function trials<Trial extends object>(
  model: Model<Trial>,
  requirement: string,
  entries: ((Header & NoInfer<Trial>) | Generator<NoInfer<Trial>>)[],
): Case[] {
  return entries.map((entry) =>
    "generate" in entry ? generatedCase(model, requirement, entry) : trialCase(model, requirement, entry),
  );
}

/** A user's table, or the replay of a generated failure. */
export function trialTable<Trial extends object>(model: Model<Trial>, { requirement, rows }: TableFile): Case[] {
  return trials(model, requirement, z.object({ rows: z.array(model.row) }).parse({ rows }).rows);
}

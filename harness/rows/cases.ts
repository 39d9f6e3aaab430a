/** Builds cases from a table's entries: rows of data, scenarios in code, and generators of rows. */
import type { Case } from "../case.ts";
import { inputsOf as commandInputs, hasRelease } from "../drivers/cli/invocation.ts";
import { inputsOf } from "../drivers/embedding/evidence.ts";
import { type Play, playedCase, playTrial } from "../drivers/embedding/play.ts";
import { CannotRun } from "../errors.ts";
import { caseOf, Header, type Traits } from "../header.ts";
import { type Generator, generatedCase, type Model, trialCase } from "../trials.ts";
import { variedCases } from "../variations/cases.ts";
import { checkRow, isForCliAlone } from "./check.ts";
import { type Row, Trial } from "./schema.ts";

/** A case in code, for what a row cannot say. It builds the engine itself. */
export interface Scenario extends Header, Partial<Pick<Case, "backends" | "isolation" | "applies" | "phase">> {
  play: Play;
  /** Leave it out of the comparison between backends, because what it does differs by design. */
  incomparable?: boolean;
}

/** A case in code that drives its surface itself. */
export interface CodeEntry extends Header, Traits {
  run: Case["run"];
}

/** A row with what it takes from its twin filled in. */
export type WholeRow = Omit<Row, "without" | "vary"> & Trial;

export type Property = Pick<Generator<Trial>, "runs" | "generate">;

export type Entry = Row | Scenario | CodeEntry | Generator<Trial>;

function wholeRow(given: Row, rows: Map<string, Row>): WholeRow {
  if (given.script !== undefined && !given.without) return given as WholeRow;
  const { without, ...row } = given;
  const twinRow = rows.get(row.twin ?? "");
  if (!twinRow || twinRow.twin === row.name) {
    const named = row.twin !== undefined && !twinRow ? `, which has no row ${row.twin}` : "";
    throw new CannotRun(`the row ${row.name} needs a script of its own, or a twin in the same table${named}`);
  }
  const { name, clause, twin, expect, surfaces, cli, note, vary, ...inherited } = wholeRow(twinRow, rows);
  if (!without) return { ...inherited, ...row } as WholeRow;
  const { [without]: withheld, ...grant } = inherited.grant ?? {};
  // The engine is handed the withheld fake first, so that "no calls" is something it could get wrong.
  const handOver = { script: inherited.script, grant: inherited.grant, args: inherited.args };
  return { ...inherited, grant, before: [...(inherited.before ?? []), handOver], ...row } as WholeRow;
}

const SCRIPT: Model<Trial> = {
  kind: "script",
  row: Trial.extend(Header.shape),
  inputs: (trial) => inputsOf(trial, [...(trial.before ?? []), trial]),
  play: playTrial,
  variable: (trial) => trial,
};

function commandCase(requirement: string, row: Row): Case {
  const traits: Traits = {
    surface: "cli",
    backends: row.backends,
    applies: row.release && hasRelease(row.release),
    inputs: () => commandInputs(row),
    table: () => ({ kind: SCRIPT.kind, requirement, rows: [row] }),
  };
  return caseOf(requirement, row, traits, async (context) =>
    (await import("../drivers/cli/cases.ts")).checkRun(context, row, row.expect),
  );
}

function rowCases(requirement: string, row: WholeRow): Case | Case[] {
  const embedded = trialCase(SCRIPT, requirement, row);
  if (!row.cli && !row.surfaces?.includes("cli")) return embedded;
  const { inputs, table } = embedded;
  const command = caseOf(requirement, row, { surface: "cli", inputs, table }, async (context) =>
    (await import("../drivers/cli/granted-row.ts")).runRowOnCli(context, row),
  );
  return [embedded, command];
}

/** The row's own cases, and those that replay it under each change that suits it. */
function withVariations(requirement: string, { vary, ...row }: WholeRow): Case[] {
  const own = [rowCases(requirement, row)].flat();
  const varied = variedCases(own, ({ id }) => `${id}/varied`);
  if (varied.length > 0) return [...own, ...varied];
  throw new CannotRun(`the row ${row.name} has \`vary\`, but is too large, runs no script or chooses a mode itself`);
}

/** Puts each entry on the command line alone. */
export function onCli(entries: (Row | CodeEntry)[]): Entry[] {
  return entries.map((entry) => ("run" in entry ? { ...entry, surface: "cli" } : { ...entry, surfaces: ["cli"] }));
}

export function cases(requirement: string, entries: Entry[]): Case[] {
  const rows = new Map<string, Row>();
  for (const entry of entries) if ("expect" in entry && !isForCliAlone(entry)) rows.set(entry.name, entry);
  return entries.flatMap((entry) => {
    if ("expect" in entry) {
      checkRow(entry);
      if (isForCliAlone(entry)) return commandCase(requirement, entry);
      return (entry.vary === true ? withVariations : rowCases)(requirement, wholeRow(entry, rows));
    }
    if ("run" in entry) {
      const { name, clause, twin, note, run, ...traits } = entry;
      return caseOf(requirement, entry, traits, run);
    }
    if ("generate" in entry) return generatedCase(SCRIPT, requirement, entry);
    const { backends, isolation, applies, phase } = entry;
    return playedCase(requirement, entry, { backends, isolation, applies, phase }, entry.play, entry.incomparable);
  });
}

/** Builds cases from a table's entries: rows of data, scenarios in code, and generators of rows. */
import type { Case, CaseContext, Evidence } from "../case.ts";
import { inputsOf } from "../embedding/evidence.ts";
import { type Play, type Played, play, playTrial } from "../embedding/play.ts";
import { CannotRun } from "../errors.ts";
import { type Property, runProperty } from "./property.ts";
import type { Row, Trial } from "./schema.ts";

interface Header {
  name: string;
  clause: string | string[];
  twin?: string;
}

/** A case in code, for what a row cannot say. It builds the engine itself. */
export interface Scenario extends Header, Partial<Pick<Case, "backends" | "isolation" | "applies">> {
  play: Play;
  /** Leave it out of the comparison between backends, because what it does differs by design. */
  incomparable?: boolean;
}

/** A row with what it takes from its twin filled in. */
export type WholeRow = Omit<Row, "without"> & Trial;

export type Entry = Row | Scenario | (Header & Property);

/** A case whose dealings with each backend can be set side by side. */
export interface ComparableCase extends Case {
  /** Plays it on `context.backend`, or returns the play that this group has just made. */
  played(context: CaseContext): Promise<Played>;
}

export function isComparable(candidate: Case): candidate is ComparableCase {
  return "played" in candidate;
}

function wholeRow(given: Row, rows: Map<string, Row>): WholeRow {
  if (given.script !== undefined && !given.without) return given as WholeRow;
  const { without, ...row } = given;
  const twinRow = rows.get(row.twin ?? "");
  if (!twinRow || twinRow.twin === row.name) {
    throw new CannotRun(`the row ${row.name} needs a script of its own, or a twin in the same table`);
  }
  const { name, clause, twin, expect, cli, note, ...inherited } = wholeRow(twinRow, rows);
  if (!without) return { ...inherited, ...row } as WholeRow;
  const { [without]: withheld, ...grant } = inherited.grant ?? {};
  // The engine is handed the withheld fake first, so that "no calls" is something it could get wrong.
  const handOver = { script: inherited.script, grant: inherited.grant, args: inherited.args };
  return { ...inherited, grant, before: [...(inherited.before ?? []), handOver], ...row } as WholeRow;
}

// Spreading an object into one with more keys is slow in Node 20, and these run for each of many thousand rows.
function playedCase(header: Omit<Case, "run">, steps: Play): ComparableCase {
  const played = (context: CaseContext): Promise<Played> =>
    context.shared(`played on ${context.backend}`, () => play(context, steps));
  const run: Case["run"] = async (context) => (await played(context)).verdict;
  return Object.assign({ group: header.id, played, run }, header);
}

function rowCases(header: Omit<Case, "run">, requirement: string, row: WholeRow): Case[] {
  const inputs = (): Evidence => inputsOf(row, [...(row.before ?? []), row]);
  const common = Object.assign(header, { inputs, table: () => ({ kind: "script", requirement, rows: [row] }) });
  const embedded = playedCase(common, (session) => {
    if (row.note) session.notes.note = row.note;
    return playTrial(session, row);
  });
  if (!row.cli) return [embedded];
  const run: Case["run"] = async (context) => (await import("../cli/host-row.ts")).runRowOnCli(context, row);
  return [embedded, { ...common, surface: "cli", run }];
}

export function cases(requirement: string, entries: Entry[]): Case[] {
  const rows = new Map(entries.flatMap((entry) => ("expect" in entry ? [[entry.name, entry] as const] : [])));
  return entries.flatMap((entry) => {
    const { name, clause, twin } = entry;
    const header: Omit<Case, "run"> = {
      id: `${requirement}/${name}`,
      surface: "embedding",
      clauses: typeof clause === "string" ? [clause] : clause,
      backends: "each",
      twin: twin === undefined || /^(CAP|TM)-AT-\d\d\//.test(twin) ? twin : `${requirement}/${twin}`,
    };
    if ("expect" in entry) return rowCases(header, requirement, wholeRow(entry, rows));
    if ("generate" in entry) {
      return { ...header, sampled: true, run: (context) => runProperty(context, requirement, entry) };
    }
    const { backends = "each", isolation, applies } = entry;
    const scenario = { ...header, backends, isolation, applies };
    if (backends === "each" && !isolation && !entry.incomparable) return playedCase(scenario, entry.play);
    return { ...scenario, run: async (context) => (await play(context, entry.play)).verdict };
  });
}

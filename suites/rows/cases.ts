/** Builds cases from a table's entries: rows of data, scenarios in code, and generators of rows. */
import type { Case, CaseContext, Verdict } from "../case.ts";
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
    const named = row.twin !== undefined && !twinRow ? `, which has no row ${row.twin}` : "";
    throw new CannotRun(`the row ${row.name} needs a script of its own, or a twin in the same table${named}`);
  }
  const { name, clause, twin, expect, cli, note, ...inherited } = wholeRow(twinRow, rows);
  if (!without) return { ...inherited, ...row } as WholeRow;
  const { [without]: withheld, ...grant } = inherited.grant ?? {};
  // The engine is handed the withheld fake first, so that "no calls" is something it could get wrong.
  const handOver = { script: inherited.script, grant: inherited.grant, args: inherited.args };
  return { ...inherited, grant, before: [...(inherited.before ?? []), handOver], ...row } as WholeRow;
}

const PLAYED = { tree: "played on tree", vm: "played on vm" };

type CaseHeader = Omit<Case, "run">;

// These fill in the header that they are given, because they run for each of many thousand rows and copying is slow.
function playedCase(header: CaseHeader, steps: Play): ComparableCase {
  const built = header as ComparableCase;
  const played = (context: CaseContext): Promise<Played> =>
    context.shared(PLAYED[context.backend], () => play(context, steps));
  built.group = header.id;
  built.played = played;
  built.run = (context) => played(context).then(verdictOf);
  return built;
}

function verdictOf({ verdict }: Played): Verdict {
  return verdict;
}

function rowCases(header: CaseHeader, requirement: string, row: WholeRow): Case | Case[] {
  header.inputs = () => inputsOf(row, [...(row.before ?? []), row]);
  header.table = () => ({ kind: "script", requirement, rows: [row] });
  const onCli: Case | undefined = row.cli
    ? {
        ...header,
        surface: "cli",
        run: async (context) => (await import("../cli/host-row.ts")).runRowOnCli(context, row),
      }
    : undefined;
  const embedded = playedCase(header, (session) => {
    if (row.note) session.notes.note = row.note;
    return playTrial(session, row);
  });
  return onCli ? [embedded, onCli] : embedded;
}

export function cases(requirement: string, entries: Entry[]): Case[] {
  const rows = new Map<string, Row>();
  for (const entry of entries) if ("expect" in entry) rows.set(entry.name, entry);
  return entries.flatMap((entry) => {
    const { name, clause, twin } = entry;
    const header: CaseHeader = {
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

/** Turns a table of plain data into cases: a user's own, or the replay of a generated failure. */
import * as z from "zod";
import type { Case, TableFile } from "../../harness/case.ts";
import { CannotRun } from "../../harness/errors.ts";
import { misspeltCode } from "../../harness/outcome-codes.ts";
import { cases } from "../../harness/rows/cases.ts";
import { Row, type Trial } from "../../harness/rows/schema.ts";
import { describeIssue } from "../../harness/schema-issues.ts";
import { type Model, trialTable } from "../../harness/trials.ts";
import { CLAUSES } from "../../suites/clauses.ts";
import { REQUIREMENTS } from "../../suites/requirements.ts";

const Table = z.strictObject({
  kind: z.string().default("script"),
  requirement: z.enum(REQUIREMENTS.map(({ id }) => id)),
  rows: z.custom<unknown[]>(Array.isArray, "Invalid input: expected array"),
});

/** What a user's file holds, once or as a list. */
export const ScriptTable = Table.extend({ kind: z.literal("script").optional(), rows: z.array(Row) });

type Builder = (table: TableFile) => Case[];

function tableOf<Trial extends object>(model: Model<Trial>): Builder {
  return (table) => trialTable(model, table);
}

const BUILDERS: Record<string, () => Promise<Builder>> = {
  script: async () => (table) => cases(table.requirement, ScriptTable.parse(table).rows),
  acl: async () => (await import("../../harness/models/acl/cases.ts")).aclTable,
  isolation: async () => (await import("../../harness/models/isolation/cases.ts")).isolationTable,
  containment: async () => tableOf((await import("../../harness/models/containment/cases.ts")).CONTAINMENT),
  differential: async () => tableOf((await import("../../harness/models/comparison/cases.ts")).COMPARISON),
  boundary: async () => tableOf((await import("../../harness/models/boundary.ts")).BOUNDARY),
  history: async () => tableOf((await import("../../harness/models/histories/history.ts")).HISTORY),
  schedule: async () => tableOf((await import("../../harness/models/schedules/schedule.ts")).SCHEDULE),
};

function checkClauses(built: Case[], requirement: string): void {
  const served = new Set(CLAUSES.filter(({ requirements }) => requirements.includes(requirement)).map(({ id }) => id));
  const known = new Set(CLAUSES.map(({ id }) => id));
  for (const { id, clauses } of built) {
    const unknown = clauses.find((clause) => !known.has(clause));
    if (unknown === undefined && clauses.some((clause) => served.has(clause))) continue;
    const mistake = unknown === undefined ? `no clause of ${requirement}` : `${unknown}, which is no clause`;
    throw new CannotRun(`${id} cites ${mistake}: \`explain ${requirement}\` lists its clauses`);
  }
}

async function build(data: unknown): Promise<Case[]> {
  const table = Table.parse(data);
  const load = Object.hasOwn(BUILDERS, table.kind) ? BUILDERS[table.kind] : undefined;
  if (!load)
    throw new CannotRun(`kind: ${JSON.stringify(table.kind)} is not one of ${Object.keys(BUILDERS).join(", ")}`);
  const built = (await load())(table);
  checkClauses(built, table.requirement);
  return built;
}

function isCase(entry: unknown): entry is Case {
  const { id, surface, clauses, run } = (entry ?? {}) as Partial<Case>;
  return typeof run === "function" && typeof id === "string" && typeof surface === "string" && Array.isArray(clauses);
}

function checkCodes(built: Case[]): void {
  for (const each of built) {
    const table = each.table?.();
    const mistake = table?.kind === "script" && misspeltCode(table.rows[0] as Trial);
    if (mistake) throw new CannotRun(`${each.id}: ${mistake}`);
  }
}

/** `data` is a table, a list of tables, or from a module what `cases(…)` returned. */
export async function casesFromTable(data: unknown, file: string): Promise<Case[]> {
  try {
    const entries = [data].flat(2);
    if (!entries.every((entry) => isCase(entry) || Object(entry).rows || Object(entry).requirement)) {
      throw new CannotRun(
        "expected a table, with `requirement` and `rows`, or as a module's default export what `cases(…)` returns",
      );
    }
    const built = (await Promise.all(entries.map((entry) => (isCase(entry) ? [entry] : build(entry))))).flat();
    checkCodes(built);
    return built;
  } catch (error) {
    const cause = error instanceof z.ZodError ? error.issues.slice(0, 1).map(describeIssue) : (error as Error).message;
    throw new CannotRun(`${file}: ${cause}`, { cause: error });
  }
}

/** Builds the cases that compare programs: written ones, and generated ones. */
import * as z from "zod";
import type { Case, CaseContext, TableFile, Verdict } from "../../case.ts";
import type { Compared } from "./compare.ts";
import type { Difference, Plan, Search } from "./search.ts";
import { clearedOf, DIVIDER } from "./together.ts";
import { type Comparison, ComparisonRow, MODES } from "./trial.ts";

type Header = Omit<ComparisonRow, "script">;

async function compare(context: CaseContext, comparison: Comparison): Promise<Compared> {
  return (await import("./compare.ts")).compare(context, comparison);
}

function headerOf(requirement: string, { name, clause, surface, mode, against }: Header): Omit<Case, "run"> {
  return {
    id: `${requirement}/${name}`,
    surface,
    clauses: [clause].flat(),
    phase: MODES[mode],
    backends: against ? "each" : "both",
    applies: against ? (_, other) => other?.[surface] !== undefined : undefined,
  };
}

function tableOf(requirement: string, rows: ComparisonRow[]): TableFile {
  return { kind: "differential", requirement, rows };
}

export function rowCase(requirement: string, row: ComparisonRow): Case {
  return {
    ...headerOf(requirement, row),
    inputs: () => ({ script: row.script }),
    table: () => tableOf(requirement, [row]),
    run: async (context) => (await compare(context, row)).verdict,
  };
}

export function tableCases({ requirement, rows }: TableFile): Case[] {
  const table = z.object({ rows: z.array(ComparisonRow) }).parse({ rows });
  return table.rows.map((row) => rowCase(requirement, row));
}

/**
 * Command-line rows that share one script, `whole`. A row runs alone only if that script does not clear it, and
 * `whole` is a case too, so that a difference which needs two of them is not lost.
 */
export function batchedCases(requirement: string, whole: Header, rows: ComparisonRow[]): Case[] {
  const script = rows.flatMap((row) => [row.script, DIVIDER]).join("\n");
  const group = `${requirement}/${whole.name} on the command line`;
  const batch = (context: CaseContext): Promise<Compared> =>
    context.shared("batch", () => compare(context, { ...whole, script }));
  const members = rows.map((row, index): Case => {
    const alone = rowCase(requirement, row);
    const run: Case["run"] = async (context) =>
      clearedOf(await batch(context), rows.length)[index] ? { status: "pass" } : alone.run(context);
    return { ...alone, group, run };
  });
  const run: Case["run"] = async (context) => (await batch(context)).verdict;
  return [...members, { ...rowCase(requirement, { ...whole, script }), group, run }];
}

/** One case that compares each script in turn. */
export function seriesCase(requirement: string, header: Header, scripts: string[]): Case {
  const run: Case["run"] = async (context) => {
    for (const script of scripts) {
      const { verdict } = await compare(context, { ...header, script });
      if ("findings" in verdict) return reportOf(requirement, header, [{ script, verdict }]);
    }
    return { status: "pass" };
  };
  return { ...headerOf(requirement, header), run };
}

export function generatedCase(requirement: string, { programs, ...header }: Header & Plan): Case {
  const run: Case["run"] = async (context) => {
    const { findDifferences } = await import("./search.ts");
    const search = await findDifferences(context, { ...header, programs });
    return search.differences.length > 0 ? reportOf(requirement, header, search.differences) : agreementOf(search);
  };
  return { ...headerOf(requirement, header), sampled: true, run };
}

/** Far below what a sound engine reaches, so that no seed falls short of it. */
const LEAST_SHARE_FINISHED = 0.1;

/** Sides that stop nearly every program early agree on too little. */
function agreementOf({ programs, finished }: Search): Verdict {
  if (finished >= programs * LEAST_SHARE_FINISHED) return { status: "pass" };
  const actual = `${finished} of ${programs} did`;
  const finding = { check: "set-up", expected: "many programs run to their end", actual, signature: "too few" };
  return { status: "blocked", findings: [finding], evidence: {} };
}

/** The first difference in full, and each later one as a note with its program. */
function reportOf(requirement: string, header: Header, differences: Omit<Difference, "rules">[]): Verdict {
  const [first, ...later] = differences;
  if (!first) return { status: "pass" };
  const notes = later.map(({ script, verdict: { findings } }, index) => {
    const told = findings.slice(0, 1).map(({ check, expected, actual }) => `# ${check}\n# ${expected}\n# ${actual}`);
    return [`difference ${index + 2} of ${differences.length}`, [script, ...told].join("\n")];
  });
  const rows = differences.map(({ script }, index) => ({
    ...header,
    name: `${header.name}-replay-${index + 1}`,
    script,
  }));
  const { evidence } = first.verdict;
  const replay = tableOf(requirement, rows);
  return {
    ...first.verdict,
    evidence: { ...evidence, notes: { ...Object.fromEntries(notes), ...evidence.notes }, replay },
  };
}

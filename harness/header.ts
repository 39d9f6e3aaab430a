/** What every case begins with, whatever its form. */
import * as z from "zod";
import type { Case, CaseContext, Verdict } from "./case.ts";

export const Header = z.strictObject({
  name: z
    .string()
    .regex(/^[\w./+-]+$/)
    .describe("The case's ID, less the table's requirement."),
  clause: z.union([z.string(), z.array(z.string()).min(1)]),
  twin: z.string().optional().describe("The accepted case: a name in this table, or a whole case ID."),
  note: z.string().optional().describe("Shown with a failure."),
});

export type Header = z.infer<typeof Header>;

/** What a case may say of itself beyond its header. */
export type Traits = Partial<Omit<Case, "id" | "clauses" | "twin" | "run">>;

/** Stands where a requirement would, in the IDs of the cases on the language that the others need. */
export const LANGUAGE = "LANGUAGE";

export function caseId(requirement: string, name: string): string {
  return /^(CAP|TM|ACL)-AT-\d\d\//.test(name) ? name : `${requirement}/${name}`;
}

/** By default a case runs through the embedding adapter, on each backend. */
export function caseOf(requirement: string, header: Header, traits: Traits, run: Case["run"]): Case {
  const { name, clause, twin, note } = header;
  return {
    ...traits,
    id: caseId(requirement, name),
    clauses: typeof clause === "string" ? [clause] : clause,
    twin: twin && caseId(requirement, twin),
    surface: traits.surface ?? "embedding",
    backends: traits.backends ?? "each",
    run: note ? (context: CaseContext) => run(context).then((verdict) => withNote(verdict, note)) : run,
  };
}

export function withNote(verdict: Verdict, note: string): Verdict {
  if (!("evidence" in verdict)) return verdict;
  return { ...verdict, evidence: { ...verdict.evidence, notes: { note, ...verdict.evidence.notes } } };
}

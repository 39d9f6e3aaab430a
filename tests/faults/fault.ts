import { CLAUSES } from "../../suites/clauses.ts";
import type { Edit, Fault } from "./patch.ts";

/** A fault that each cited clause must catch, on behalf of its requirements. Spaces stand between clause IDs. */
export function fault(name: string, cited: string, ...edits: Edit[]): Fault {
  const clauses = cited.split(" ");
  const broken = CLAUSES.filter(({ id }) => clauses.includes(id));
  const requirements = broken.flatMap((clause) => clause.requirements);
  const spec = broken.find(({ introducedIn }) => introducedIn)?.introducedIn;
  return { name, clauses, requirements: [...new Set(requirements)], edits, spec };
}

export const without = (file: string, text: string): Edit => [file, text, ""];
export const before = (file: string, text: string, added: string): Edit => [file, text, `${added}\n${text}`];
export const after = (file: string, text: string, added: string): Edit => [file, text, `${text}\n${added}`];

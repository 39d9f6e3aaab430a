import { CLAUSES } from "../../suites/clauses/index.ts";
import type { Edit, Fault } from "./patch.ts";

/** A fault that one clause must catch, on behalf of each of that clause's requirements. */
export function fault(name: string, clause: string, ...edits: Edit[]): Fault {
  return { name, clauses: [clause], requirements: CLAUSES.find(({ id }) => id === clause)?.requirements ?? [], edits };
}

export const without = (file: string, text: string): Edit => [file, text, ""];
export const before = (file: string, text: string, added: string): Edit => [file, text, `${added}\n${text}`];
export const after = (file: string, text: string, added: string): Edit => [file, text, `${text}\n${added}`];

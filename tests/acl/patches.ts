/** Shorthand for patches of the reference ACL server. */
import { CLAUSES } from "../../suites/clauses/index.ts";
import type { Edit, Fault } from "../faults/patch.ts";

const editOf =
  (file: string) =>
  (find: string, replace: string): Edit => [`acl/${file}.ts`, find, replace];

export const aclFile = editOf("acl-file");
export const classification = editOf("classification");
export const grants = editOf("grants");
export const guard = editOf("guard");
export const identity = editOf("identity");
export const log = editOf("log");
export const mcp = editOf("mcp");
export const serve = editOf("serve");
export const settings = editOf("settings");
export const store = editOf("store");
export const subjects = editOf("subjects");
export const transports = editOf("transports");
export const toolFile = (name: string, find: string, replace: string): Edit => editOf(`tools/${name}`)(find, replace);

/** Puts code before a text, which stays. */
export const before = ([file, find, code]: Edit): Edit => [file, find, `${code}\n${find}`];

export const OVER_STDIO = 'process.env.CPERSONA_TRANSPORT === "stdio"';

/** Its requirements are those that its clauses stand under first. */
export function fault(name: string, clause: string | string[], ...edits: Edit[]): Fault {
  const clauses = [clause].flat().map((id) => `acl-${id}`);
  const requirements = CLAUSES.filter(({ id }) => clauses.includes(id)).flatMap((found) =>
    found.requirements.slice(0, 1),
  );
  return { name: `acl-${name.replaceAll("_", "-")}`, clauses, requirements: [...new Set(requirements)], edits };
}

/** Shorthand for patches of the reference ACL server. */
import * as common from "../faults/fault.ts";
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
export const before = ([file, find, code]: Edit): Edit => common.before(file, find, code);

export const OVER_STDIO = 'process.env.CPERSONA_TRANSPORT === "stdio"';

/** The fault's name and its clauses are given without their `acl-`. */
export function fault(name: string, clause: string | string[], ...edits: Edit[]): Fault {
  const cited = [clause].flat().map((id) => `acl-${id}`);
  return common.fault(`acl-${name.replaceAll("_", "-")}`, cited.join(" "), ...edits);
}

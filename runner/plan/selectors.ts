/** What `--only` and `--require` name. */
import { createRequire } from "node:module";
import type picomatch from "picomatch";
import { THREATS } from "../../suites/threats.ts";
import type { Selection } from "../options.ts";

/** A case, or anything else that stands under requirements. */
export interface Selectable {
  id: string;
  requirements: string[];
  clauses: string[];
  phase: number;
}

export type Matcher = (subject: Selectable) => boolean;

export function isAcl(id: string): boolean {
  return id.startsWith("ACL-");
}

export function isPrerequisite(caseId: string): boolean {
  return caseId.startsWith("LANGUAGE/");
}

export function isCaseId(selector: string): boolean {
  return selector.includes("/") && !isGlob(selector);
}

/** Whether the run is of some cases only, and not of all that its surfaces and backends have. */
export function namesCases({ only, tables }: Selection): boolean {
  return only.length + tables.length > 0;
}

/** The requirement that a case ID begins with. */
export function requirementOf(caseId: string): string {
  return caseId.slice(0, caseId.indexOf("/"));
}

function isGlob(selector: string): boolean {
  return /[*?[{]/.test(selector);
}

function nameMatcher(pattern: string): (name: string) => boolean {
  if (!isGlob(pattern)) return (name) => name === pattern;
  // IDs are not paths: a star crosses their slashes.
  const flat = (text: string): string => text.replaceAll("/", " ");
  const glob: typeof picomatch = createRequire(import.meta.url)("picomatch");
  const expression = glob.makeRe(flat(pattern), { dot: true });
  return (name) => expression.test(flat(name));
}

export function matcherOf(selector: string): Matcher {
  const [, phase] = /^phase:(\d+)$/.exec(selector) ?? [];
  if (phase) return (subject) => subject.phase <= Number(phase) && !subject.requirements.some(isAcl);
  const threat = THREATS.find(({ id }) => id === selector);
  if (threat) return anyOf(threat.requirements);
  const matches = nameMatcher(selector.replace(/^clause:/, ""));
  if (selector.startsWith("clause:")) return ({ clauses }) => clauses.some(matches);
  return ({ id, requirements }) => matches(id) || requirements.some(matches);
}

export function anyOf(selectors: string[]): Matcher {
  const caseIds = new Set(selectors.filter(isCaseId));
  const matchers = selectors.filter((selector) => !caseIds.has(selector)).map(matcherOf);
  return (subject) => caseIds.has(subject.id) || matchers.some((matches) => matches(subject));
}

/** As `anyOf`, but no selector at all selects everything. */
export function selecting(selectors: string[]): Matcher {
  return selectors.length === 0 ? () => true : anyOf(selectors);
}

/** Whether the run may report an MCP server's undescribed tools. Finding them all takes more starts of the server. */
export function selectsUnknownTools({ only, tables }: Selection): boolean {
  const id = "ACL-AT-03/unknown/";
  const any = { id: `${id}tool`, requirements: ["ACL-AT-03"], clauses: ["acl-every-tool-is-classified"], phase: 0 };
  return tables.length === 0 && (selecting(only)(any) || only.some((selector) => selector.includes("/unknown/")));
}

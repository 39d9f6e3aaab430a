import { DEFAULT_SPEC } from "../../adapter/names.ts";
import type { Clause } from "../../harness/clause.ts";
import { CannotRun } from "../../harness/errors.ts";
import { evidenceLines } from "../../reports/evidence.ts";
import { exclusionWording } from "../../reports/groups.ts";
import { count, firstOf, visible } from "../../reports/text.ts";
import { CLAUSES } from "../../suites/clauses.ts";
import { PREREQUISITES } from "../../suites/language/clauses.ts";
import { REQUIREMENTS, type Requirement } from "../../suites/requirements.ts";
import { THREATS } from "../../suites/threats.ts";
import type { RunOptions } from "../options.ts";
import { isAcl, isCaseId } from "../plan/selectors.ts";
import type { CaseInfo } from "../pool/protocol.ts";
import { caseRows } from "./explain-case.ts";
import { inspect } from "./inspect.ts";
import { phasesText } from "./list.ts";

const BACKENDS_TEXT = { each: "on each backend", both: "comparing the backends", none: "once" };

function indented(lines: string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}

function statement({
  id,
  section,
  text,
  phase,
  requirements,
  introducedIn,
  removedIn,
  harm,
  links = [],
}: Clause): string[] {
  const facts = [
    section,
    !requirements.some(isAcl) && `phase ${phase}`,
    introducedIn && `since ${introducedIn}`,
    removedIn && `until ${removedIn}`,
    harm && `harm: ${harm}`,
  ];
  return [`${id} (${facts.filter(Boolean).join(", ")})`, `  ${text}`, ...links.map(({ url }) => `  ${url}`)];
}

function clauseLines(clause: Clause, cases: CaseInfo[], shown: number): string[] {
  if (clause.excluded) return [...statement(clause), `  ${exclusionWording(clause)} it: ${clause.excluded}`];
  const ids = [...new Set(cases.filter(({ clauses }) => clauses.includes(clause.id)).map(({ id }) => id))];
  const names = indented(indented(firstOf(ids, shown, String)));
  const none = clause.introducedIn || clause.removedIn ? "Its cases run under another --spec." : "It has no case yet.";
  return [...statement(clause), ids.length > 0 ? `  ${count(ids.length, "case")}:` : `  ${none}`, ...names];
}

function requirementLines({ id, title, phases }: Requirement, cases: CaseInfo[]): string[] {
  const threats = THREATS.filter(({ requirements }) => requirements.includes(id));
  const clauses = CLAUSES.filter(({ requirements }) => requirements.includes(id));
  return [
    `${id}: ${title}${phases.length > 0 ? ` (${phasesText(phases)})` : ""}`,
    ...threats.map((threat) => `It answers ${threat.id}: ${threat.title}`),
    ...indented(clauses.flatMap((clause) => ["", ...clauseLines(clause, cases, 2)])),
    "",
  ];
}

async function caseLines(info: CaseInfo, spec: RunOptions["spec"]): Promise<string[]> {
  const { id, surface, backends, requirements, twin, sampled } = info;
  return [
    `${id} [${surface}], run ${BACKENDS_TEXT[backends]}${sampled ? ", on generated inputs" : ""}`,
    `It serves ${requirements.join(", ")}.`,
    ...(twin ? [`It counts only if its twin ${twin} passes.`] : []),
    "",
    ...CLAUSES.filter((clause) => info.clauses.includes(clause.id)).flatMap(statement),
    "",
    ...evidenceLines(await caseRows(info, spec)),
    "",
  ];
}

async function explanation(id: string, options: RunOptions): Promise<string[]> {
  const threat = THREATS.find((each) => each.id === id.toUpperCase());
  const requirements = [PREREQUISITES, ...REQUIREMENTS].filter((each) =>
    (threat?.requirements ?? [id.toUpperCase()]).includes(each.id),
  );
  if (requirements.length > 0) {
    const cases = await inspect({ ...options, only: requirements.map((each) => each.id) });
    const heading = threat ? [`${threat.id}: ${threat.title}`, ""] : [];
    return [...heading, ...requirements.flatMap((each) => requirementLines(each, cases))];
  }
  const clause = CLAUSES.find((each) => each.id === id.replace(/^clause:/, ""));
  if (clause) {
    const cases = await inspect({
      ...options,
      spec: clause.introducedIn ?? (clause.removedIn ? DEFAULT_SPEC : options.spec),
      only: [`clause:${clause.id}`],
    });
    return [...clauseLines(clause, cases, 20), `It serves ${clause.requirements.join(", ")}.`];
  }
  const cases = isCaseId(id) ? await inspect({ ...options, only: [id] }, ["inputs", "table"]) : [];
  if (cases.length === 0) throw new CannotRun(`${id} is no requirement, threat, clause or case: \`list\` shows them`);
  return (await Promise.all(cases.map((info) => caseLines(info, options.spec)))).flat();
}

export async function explain(id: string, options: RunOptions): Promise<void> {
  console.log(visible((await explanation(id, options)).join("\n")).trimEnd());
}

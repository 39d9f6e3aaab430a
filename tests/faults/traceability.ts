/** docs/traceability.md: from each threat to the faults that show its cases can fail. */
import type { Case } from "../../harness/case.ts";
import type { Clause } from "../../harness/clause.ts";
import { exclusionWording } from "../../reports/groups.ts";
import { CLAUSES } from "../../suites/clauses.ts";
import { PREREQUISITES } from "../../suites/language/clauses.ts";
import { REQUIREMENTS } from "../../suites/requirements.ts";
import { THREATS } from "../../suites/threats.ts";
import type { Fault } from "./patch.ts";

const FAULTS_NAMED = 2;

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [header, header.map(() => "---"), ...rows].map(line).join("\n");
}

const link = (id: string): string => `[${id}](#${id.toLowerCase()})`;

export function traceabilityPage(cases: Case[], faults: Fault[]): string {
  const row = ({ id, section, links = [], text, excluded, excludedAs }: Clause): string[] => {
    const linked = links.map((each) => `[${each.section}]`).join(", ");
    // A link leaves out the item or the threat within a section.
    const clause = `\`${id}\` (${section.includes("(") ? `${section}; see ${linked}` : linked}): ${text}`;
    if (excluded) return [clause, `${exclusionWording({ excludedAs })} it. ${excluded}`, ""];
    const names = faults.filter(({ clauses }) => clauses.includes(id)).map(({ name }) => `\`${name}\``);
    const more = names.length > FAULTS_NAMED ? ` and ${names.length - FAULTS_NAMED} more` : "";
    const count = cases.filter(({ clauses }) => clauses.includes(id)).length;
    return [clause, String(count), names.slice(0, FAULTS_NAMED).join(", ") + more];
  };
  const sections = [PREREQUISITES, ...REQUIREMENTS].map(({ id, title }) => {
    const own = CLAUSES.filter(({ requirements }) => requirements[0] === id);
    const shared = CLAUSES.filter(({ requirements }) => requirements.indexOf(id) > 0);
    const others = shared.map((clause) => `\`${clause.id}\` (${link(clause.requirements[0] as string)})`);
    return [
      `### ${id}`,
      `${title}.`,
      own.length > 0 && table(["Clause", "Cases", "Faults caught"], own.map(row)),
      others.length > 0 && `Shared clauses: ${others.join(", ")}.`,
    ];
  });
  const threats = THREATS.map(({ id, title, requirements }) => [id, title, requirements.map(link).join(", ")]);
  const urls = new Map(CLAUSES.flatMap(({ links = [] }) => links.map(({ section, url }) => [section, url] as const)));
  const parts = [
    "# Traceability",
    "Written by `npm run traceability`. `capconf list --only clause:ID` names a clause's cases, and `npm run faults` checks that they catch its faults.",
    "## Threats",
    table(["Threat", "Subject", "Requirements"], threats),
    "## Requirements",
    ...sections.flat(),
    [...urls]
      .map(([section, url]) => `[${section}]: ${url}`)
      .sort()
      .join("\n"),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

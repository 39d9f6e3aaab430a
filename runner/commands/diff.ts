/** Compares two results case by case: two releases of one engine, or two engines. */
import { type Change, type ChangeKind, changesOf } from "../../reports/changes.ts";
import { gist } from "../../reports/evidence.ts";
import { caseLabel } from "../../reports/groups.ts";
import type { CaseResult, Results } from "../../reports/results.ts";
import { count, firstOf, inertJson, oneLine } from "../../reports/text.ts";
import { readResults } from "../input/results.ts";
import { prepareOut, resultFilesOf } from "./out-folder.ts";
import { type Output, saveReports } from "./publish.ts";

const SHOWN = 40;

const HEADINGS: Record<ChangeKind, string> = {
  broken: "Now failing",
  unchecked: "Passed before, and now skipped or not run",
  changed: "Failing differently",
  fixed: "Now passing",
  added: "Only in the second",
  removed: "Failed or skipped before, and now skipped or not run",
};

function changeLine({ before, after }: Change): string {
  const why = after && after.status !== "pass" ? `  ${gist(after)}` : "";
  return `${caseLabel((after ?? before) as CaseResult)}: ${before?.status ?? "absent"} → ${after?.status ?? "absent"}${why}`;
}

function changeRecord({ kind, before, after }: Change): object {
  const { id, surface, backend } = (after ?? before) as CaseResult;
  return { id, surface, backend, change: kind, before: before?.status ?? null, after: after?.status ?? null };
}

export async function diff(firstPath: string, secondPath: string, { reporter, out }: Output): Promise<void> {
  prepareOut(out, resultFilesOf([firstPath, secondPath]));
  const [first, second] = [await readResults(firstPath), await readResults(secondPath)];
  const changes = changesOf(first, second);
  const requirements = second.requirements.flatMap(({ id, status: after }) => {
    const before = first.requirements.find((each) => each.id === id)?.status;
    return before && before !== after ? { id, before, after } : [];
  });
  const worse = changes.filter(({ kind }) => kind === "broken" || kind === "unchecked").length;
  process.exitCode = worse > 0 ? 1 : 0;
  if (out !== undefined) await saveReports(out, second, [first]);
  if (reporter === "json") return console.log(inertJson({ worse, requirements, cases: changes.map(changeRecord) }));

  const section = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? [`${heading}:`, ...lines.map((line) => `  ${line}`), ""] : [];
  const name = ({ target, complete }: Results): string => `${oneLine(target.name)}${complete ? "" : " (incomplete)"}`;
  const lines = [
    `${name(first)} → ${name(second)}`,
    "",
    ...Object.entries(HEADINGS).flatMap(([kind, heading]) => {
      const own = changes.filter((change) => change.kind === kind);
      return section(`${heading}, ${count(own.length, "case")}`, firstOf(own, SHOWN, changeLine));
    }),
    ...section(
      "Requirements",
      requirements.map(({ id, before, after }) => `${oneLine(id)}: ${before} → ${after}`),
    ),
    changes.length === 0
      ? "No case differs."
      : `${count(changes.length, "case differs", "cases differ")}; ${worse} for the worse.`,
  ];
  console.log(lines.join("\n"));
}

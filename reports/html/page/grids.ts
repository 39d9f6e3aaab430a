/** Requirements by backend, and threats, with the runs side by side. */
import type { Standing } from "../../standing.ts";
import { count } from "../../text.ts";
import { tally } from "../../verdict.ts";
import type { PageCase, PageRequirement, PageRun, PageThreat } from "../data.ts";
import { link, type View } from "./address.ts";
import { type Child, element, quiet } from "./dom.ts";
import { countsOf, matchesByName, matchingCases, requirementsIn } from "./filter.ts";
import { standingChip } from "./marks.ts";
import { page } from "./page.ts";

const { runs } = page;
const threatCounts = new Map<string, string>();

/** A row stays in view by its own name, or by its cases. */
function isShown(
  view: View,
  matching: PageCase[],
): (item: PageRequirement | PageThreat, requirements: string[]) => boolean {
  const served = new Set(requirementsIn(view) ?? matching.flatMap(({ requirements }) => requirements));
  return (item, requirements) => matchesByName(item, view) || requirements.some((id) => served.has(id));
}

export function requirementGrid(view: View, matching: PageCase[]): HTMLElement {
  const shows = isShown(view, matching);
  const shown = union(runs.map(({ requirements }) => requirements)).filter((each) => shows(each, [each.id]));
  const phases = [...new Set(shown.map(firstPhase))].sort((a, b) => a - b);
  const tables = phases.map((phase) =>
    phaseTable(
      phase === Number.POSITIVE_INFINITY ? "Per-client ACL" : `From phase ${phase}`,
      shown.filter((each) => firstPhase(each) === phase),
    ),
  );
  return shown.length > 0 ? element("div", {}, ...tables) : quiet("None matches.");
}

export function threatTable(view: View, matching: PageCase[]): HTMLElement {
  const shows = isShown(view, matching);
  const shown = union(runs.map(({ threats }) => threats)).filter((each) =>
    view.threat ? each.id === view.threat : shows(each, each.requirements),
  );
  const rows = shown.map((threat) => [
    element("th", { scope: "row" }, link({ threat: threat.id }, "name", threat.id)),
    element("td", {}, threat.title, quiet(threatFacts(threat))),
    ...runs.map((run) => statusCell(headingOf(run), run.threats.find(({ id }) => id === threat.id)?.standing)),
  ]);
  return shown.length > 0
    ? table(
        "Threat",
        runs.map((run) => headingOf(run)),
        rows,
      )
    : quiet("None matches.");
}

function threatFacts({ id, requirements }: PageThreat): string {
  const counts = threatCounts.get(id) ?? tally(countsOf(matchingCases({ threat: id })), "without zeros");
  threatCounts.set(id, counts);
  const unseen = page.clauses.filter(
    (each) => each.unseen && each.requirements.some((own) => requirements.includes(own)),
  );
  return [counts, unseen.length > 0 && `${count(unseen.length, "clause")} unseen`].filter(Boolean).join(" · ");
}

function phaseTable(title: string, members: PageRequirement[]): HTMLElement {
  const columns = runs.flatMap((run) => [undefined, ...run.backends].map((backend) => ({ run, backend })));
  const rows = members.map(({ id, title: subject, counts }) => [
    element("th", { scope: "row" }, link({ requirement: id }, "name", id)),
    element("td", {}, subject, quiet(tally(counts, "without zeros"))),
    ...columns.map(({ run, backend }) => {
      const own = run.requirements.find((each) => each.id === id);
      return statusCell(headingOf(run, backend), backend ? own?.backends[backend] : own?.standing);
    }),
  ]);
  return table(
    title,
    columns.map(({ run, backend }) => headingOf(run, backend)),
    rows,
  );
}

function headingOf({ role }: PageRun, backend?: string): string {
  return [role, backend].filter(Boolean).join(" ") || "all";
}

/** On a narrow screen there is no row of headings, and the cell shows its own. */
function statusCell(heading: string, standing: Standing | undefined): HTMLElement {
  return element("td", { class: "status", "data-heading": heading }, ...(standing ? [standingChip(standing)] : []));
}

function table(title: string, headings: string[], rows: Child[][]): HTMLElement {
  const head = [
    element("th", { colspan: "2", class: "phase" }, title),
    ...headings.map((text) => element("th", { scope: "col", class: "status" }, text)),
  ];
  const body = element("tbody", {}, ...rows.map((cells) => element("tr", {}, ...cells)));
  const node = element("table", {}, element("thead", {}, element("tr", {}, ...head)), body);
  return element("div", { class: "card scroll" }, node);
}

function firstPhase({ phases }: PageRequirement): number {
  return Math.min(...phases);
}

/** One item for each ID, from the last list that has it. */
function union<T extends { id: string }>(lists: T[][]): T[] {
  return [...new Map(lists.flat().map((item) => [item.id, item])).values()];
}

/** Requirements by backend, and threats, with the runs side by side. */
import type { RequirementResult, RequirementStatus } from "../../results.ts";
import { MARKS, tally } from "../../verdict.ts";
import type { PageRun } from "../data.ts";
import { button, type Child, chip, element, quiet } from "./dom.ts";
import { runLetter } from "./overview.ts";

type Threat = PageRun["threats"][number];

/** A table cannot break across columns, so a long phase is several. */
const TABLE_ROWS = 19;

export interface GridView {
  runs: PageRun[];
  /** `requirements` are those whose matching cases keep the row in view. */
  shows(item: RequirementResult | Threat, requirements: string[]): boolean;
  select(requirement: string): void;
}

export function requirementGrid(view: GridView): HTMLElement {
  const all = union(view.runs.map(({ requirements }) => requirements));
  const shown = all.filter((each) => view.shows(each, [each.id]));
  const phases = [...new Set(shown.map(firstPhase))].sort((a, b) => a - b);
  const tables = phases.flatMap((phase) => {
    const title = phase === Number.POSITIVE_INFINITY ? "Per-client ACL" : `Phase ${phase}`;
    const members = shown.filter((each) => firstPhase(each) === phase);
    return Array.from({ length: Math.ceil(members.length / TABLE_ROWS) }, (_, part) =>
      phaseTable(part > 0 ? `${title}, continued` : title, members.slice(part * TABLE_ROWS).slice(0, TABLE_ROWS), view),
    );
  });
  return shown.length > 0 ? element("div", { class: view.runs.length > 1 ? "" : "columns" }, ...tables) : noMatch();
}

export function threatTable(view: GridView): HTMLElement {
  const { runs } = view;
  const shown = union(runs.map(({ threats }) => threats)).filter((each) => view.shows(each, each.requirements));
  const rows = shown.map(({ id, title, requirements }) => [
    element("th", { scope: "row", class: "name" }, id),
    element("td", {}, title),
    element("td", {}, ...requirements.flatMap((each) => [requirementLink(each, view), " "])),
    ...runs.map((run) => {
      const status = run.threats.find((each) => each.id === id)?.status;
      return element("td", { class: "status" }, status ? chip(status, `${MARKS[status]} ${status}`) : "");
    }),
  ]);
  const head = [
    element("th", { colspan: "2" }, "Threat"),
    element("th", {}, "Tested by"),
    ...runs.map((run) => statusHeading(`${runLetter(run, runs)}status`)),
  ];
  return shown.length > 0 ? table(head, rows) : noMatch();
}

function phaseTable(title: string, members: RequirementResult[], view: GridView): HTMLElement {
  const columns = view.runs.flatMap((run) => [undefined, ...run.backends].map((backend) => ({ run, backend })));
  const rows = members.map(({ id, title: subject, phases }) => [
    element("th", { scope: "row" }, requirementLink(id, view)),
    element("td", {}, subject, phases.length > 1 ? quiet(` (phases\u00a0${phases.join(",\u00a0")})`) : ""),
    ...columns.map(({ run, backend }) => {
      const own = run.requirements.find((each) => each.id === id);
      return backend ? statusCell(own?.backends[backend]) : statusCell(own?.status, own?.counts);
    }),
  ]);
  const headings = columns.map(({ run, backend }) => statusHeading(runLetter(run, view.runs) + (backend ?? "all")));
  return table([element("th", { colspan: "2", class: "phase" }, title), ...headings], rows);
}

function statusCell(status: RequirementStatus | undefined, counts: Record<string, number> = {}): HTMLElement {
  if (!status) return element("td", { class: "status" });
  const mark = element("span", { "aria-hidden": "true" }, MARKS[status]);
  const title = [status, tally(counts, "without zeros")].filter(Boolean).join(": ");
  const spoken = element("span", { class: "spoken" }, status);
  return element("td", { class: "status", title }, element("span", { class: `chip ${status}` }, mark, spoken));
}

function statusHeading(text: string): HTMLElement {
  return element("th", { scope: "col", class: "status" }, text);
}

function requirementLink(id: string, view: GridView): HTMLElement {
  return button("link", id, () => view.select(id));
}

function table(head: Child[], rows: Child[][]): HTMLElement {
  const body = element("tbody", {}, ...rows.map((cells) => element("tr", {}, ...cells)));
  const node = element("table", {}, element("thead", {}, element("tr", {}, ...head)), body);
  return element("div", { class: "card scroll" }, node);
}

function noMatch(): HTMLElement {
  return quiet("None matches.");
}

function firstPhase({ phases }: RequirementResult): number {
  return Math.min(...phases);
}

/** One item for each ID, from the first list that has it. */
function union<T extends { id: string }>(lists: T[][]): T[] {
  return lists.flat().filter(({ id }, index, all) => all.findIndex((each) => each.id === id) === index);
}

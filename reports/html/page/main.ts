/** The script of index.html, bundled into the page when it is written. */
import type { PageRun } from "../data.ts";
import { caseCount, caseList, failureList } from "./cases.ts";
import { element } from "./dom.ts";
import { matchesByName, matchingCases } from "./filter.ts";
import { type GridView, requirementGrid, threatTable } from "./grids.ts";
import { noteList, runCard } from "./overview.ts";
import { createToolbar } from "./toolbar.ts";

const SECTIONS = ["Failures", "Requirements", "Threats", "Cases", "Notes"] as const;

const runs: PageRun[] = JSON.parse(document.getElementById("runs")?.textContent ?? "[]");
const toolbar = createToolbar(runs, [...SECTIONS], update);
const matchCount = element("span", { class: "quiet", role: "status" });
const main = element("main", {});

function update(): void {
  const run = runs[toolbar.runIndex()];
  if (!run) return;
  const filter = toolbar.filter();
  const matching = matchingCases(run, runs, filter);
  const served = new Set(matching.flatMap(({ requirements }) => requirements));
  const view: GridView = {
    runs,
    shows: (item, requirements) => matchesByName(item, filter) || requirements.some((id) => served.has(id)),
    select: toolbar.searchFor,
  };
  const bodies: Record<(typeof SECTIONS)[number], HTMLElement> = {
    Failures: failureList(run, runs, matching),
    Requirements: requirementGrid(view),
    Threats: threatTable(view),
    Cases: caseList(run, runs, matching),
    Notes: noteList(run.notes),
  };
  matchCount.textContent = caseCount(run, matching);
  main.replaceChildren(
    ...SECTIONS.map((title) =>
      element("section", { id: title.toLowerCase() }, element("h2", {}, title), bodies[title]),
    ),
  );
}

toolbar.node.lastElementChild?.before(matchCount);
document.body.append(
  element(
    "header",
    {},
    element("h1", {}, "capconf conformance report"),
    element("div", { class: "runs" }, ...runs.map((run) => runCard(run, runs))),
  ),
  toolbar.node,
  main,
);
update();

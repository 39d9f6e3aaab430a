/** The script of index.html, bundled into the page when it is written. */
import { count, digits } from "../../text.ts";
import type { PageCase } from "../data.ts";
import { addressOf, currentView, type View } from "./address.ts";
import { caseList } from "./cases.ts";
import { causeList } from "./causes.ts";
import { element } from "./dom.ts";
import { matchingCases } from "./filter.ts";
import { focusCard } from "./focus.ts";
import { requirementGrid, threatTable } from "./grids.ts";
import { noteList, runCard } from "./overview.ts";
import { page } from "./page.ts";
import { createToolbar } from "./toolbar.ts";

const SECTIONS: Record<string, (view: View, matching: PageCase[]) => HTMLElement> = {
  Causes: (view, matching) => causeList(matching, view),
  Requirements: requirementGrid,
  Threats: threatTable,
  Cases: (_, matching) => caseList(matching),
  Notes: noteList,
};

const total = matchingCases({}).length;
const header = element(
  "header",
  {},
  element("h1", {}, "capconf conformance report"),
  element("div", { class: "runs" }, ...page.runs.map(runCard)),
);
const main = element("main", {});
const toolbar = createToolbar(Object.keys(SECTIONS), (view, refines) => {
  history[refines ? "replaceState" : "pushState"](null, "", addressOf(view));
  update();
});

/** What the reader asked for comes first. */
function sectionsOf(view: View): string[] {
  const all = Object.keys(SECTIONS);
  if (Object.keys(view).length === 0) return all;
  const isAboutCases = view.case || view.change || view.baseline || view.status || view.search;
  return [...new Set([...(isAboutCases ? ["Cases"] : ["Causes", "Cases"]), ...all])];
}

function update(): void {
  const view = currentView();
  const matching = matchingCases(view);
  const gone = matching.filter(({ status }) => !status).length;
  const present = `${digits(matching.length - gone)} of ${count(total, "case")}`;
  toolbar.show(view, gone > 0 ? `${present}, and ${digits(gone)} gone` : present);
  main.replaceChildren(
    focusCard(view) ?? "",
    ...sectionsOf(view).map((title) =>
      element(
        "section",
        { id: title.toLowerCase() },
        element("h2", {}, title),
        SECTIONS[title]?.(view, matching) ?? "",
      ),
    ),
  );
}

function arrive(): void {
  update();
  scrollTo(0, Object.keys(currentView()).length > 0 ? header.offsetTop + header.offsetHeight : 0);
}

history.scrollRestoration = "manual";
document.body.append(header, toolbar.node, main);
addEventListener("hashchange", arrive);
arrive();

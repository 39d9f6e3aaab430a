/** The verdict of each run, and its notes. */

import type { RequirementStatus } from "../../results.ts";
import { digits } from "../../text.ts";
import { MARKS } from "../../verdict.ts";
import type { PageNotes, PageRun } from "../data.ts";
import { chip, disclosure, element, paged, quiet } from "./dom.ts";

/** Tells runs apart in narrow columns, and two releases that have one name. */
export function runLetter(run: PageRun, runs: PageRun[]): string {
  return runs.length > 1 ? `${String.fromCharCode(65 + runs.indexOf(run))}: ` : "";
}

export function runName(run: PageRun, runs: PageRun[]): string {
  return runLetter(run, runs) + run.name;
}

export function runCard(run: PageRun, runs: PageRun[]): HTMLElement {
  const { tone, headline, requirements, problems, vmWarning } = run.verdict;
  const counts = Object.entries(requirements) as [RequirementStatus, number][];
  const shares = counts
    .filter(([, amount]) => amount > 0)
    .map(([status, amount]) => {
      const share = element("span", { class: status });
      share.style.flexGrow = String(amount);
      return share;
    });
  const problemList = (): HTMLElement[] => [
    paged(element("ul", {}), problems, 10, (problem) => element("li", {}, problem)),
  ];
  return element(
    "article",
    { class: `card run ${tone}` },
    element("h2", {}, runName(run, runs)),
    element("div", { class: "headline" }, headline),
    vmWarning ? element("p", { class: "warning" }, vmWarning) : "",
    element("div", { class: "bar" }, ...shares),
    element(
      "p",
      { class: "counts" },
      "Requirements",
      ...counts.map(([status, amount]) => chip(status, `${MARKS[status]} ${amount} ${status}`)),
      quiet(run.facts),
    ),
    problems.length > 0 ? disclosure(["Why the gate fails"], problemList, true) : "",
  );
}

export function noteList(notes: PageNotes[]): HTMLElement {
  const entry = ([text, detail]: [string, string]): HTMLElement =>
    element("li", {}, text, element("div", { class: "quiet" }, detail));
  const rows = notes.map(({ title, entries }) =>
    disclosure([element("b", {}, title), quiet(digits(entries.length))], () => [
      paged(element("ul", {}), entries, 50, entry),
    ]),
  );
  return rows.length > 0 ? element("div", { class: "card rows" }, ...rows) : quiet("None.");
}

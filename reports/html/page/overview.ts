/** The verdict of each run, and the notes. */
import { MARKS, type Standing } from "../../standing.ts";
import { count, digits } from "../../text.ts";
import { phaseText } from "../../verdict.ts";
import type { PageRun } from "../data.ts";
import { link } from "./address.ts";
import { rankOf, sentence } from "./causes.ts";
import { type Child, chip, disclosure, element, paged, quiet, rowsCard } from "./dom.ts";
import { matchingCases } from "./filter.ts";
import { BASELINE_WORDS, CHANGE_WORDS, countLink, statusLinks } from "./marks.ts";
import { isComparison, run as latest, page } from "./page.ts";

function countsLine(title: string, ...chips: Child[]): Child {
  return chips.length > 0 ? element("p", { class: "counts" }, element("span", { class: "what" }, title), ...chips) : "";
}

function requirementChips({ verdict: { requirements, onlyBlocked } }: PageRun): HTMLElement[] {
  return (Object.entries(requirements) as [Standing, number][]).flatMap(([standing, amount]) => {
    const note = standing === "fail" && onlyBlocked > 0 ? ` (${onlyBlocked} only blocked)` : "";
    return amount > 0 ? chip(standing, `${MARKS[standing]} ${amount} ${standing}${note}`) : [];
  });
}

/** What leads to the causes and cases, which only the latest run has. */
function leads(): Child[] {
  const [worst] = page.causes;
  const { worst: text } = latest.verdict;
  const blockers = page.causes
    .filter(({ isMainBlocker }) => isMainBlocker)
    .sort((a, b) => b.blocked.length - a.blocked.length);
  return [
    worst && text ? element("p", { class: "worst" }, link({ cause: rankOf(worst) }, "", text)) : "",
    ...blockers.map((cause) =>
      element(
        "p",
        {},
        `${MARKS.blocked} ${count(cause.blocked.length, "case")} blocked: `,
        link({ cause: rankOf(cause) }, "", ...sentence(cause)),
      ),
    ),
  ];
}

function markLinks(key: "baseline" | "change", words: typeof BASELINE_WORDS | typeof CHANGE_WORDS): HTMLElement[] {
  return Object.entries(words).flatMap(([value, wording]) =>
    countLink(matchingCases({ [key]: value }).length, wording, { [key]: value }),
  );
}

export function runCard(run: PageRun): HTMLElement {
  const { tone, headline, worst, phases, cases, problems, vmWarning } = run.verdict;
  const isLatest = run === latest;
  const plainCounts = Object.entries(cases).flatMap(([status, amount]) =>
    amount > 0 ? chip(status, `${digits(amount)} ${status}`) : [],
  );
  const problemList = (): HTMLElement[] => [
    paged(element("ul", {}), problems, 10, (problem) => element("li", {}, problem)),
  ];
  const isUnexplained = isLatest && page.causes.every(({ isKnown }) => isKnown);
  return element(
    "article",
    { class: `card run ${tone}` },
    element("h2", {}, run.role ? `${run.role}: ${run.name}` : run.name),
    element("p", { class: "quiet facts" }, run.facts),
    element("p", { class: "headline" }, headline),
    ...(isLatest ? leads() : [element("p", { class: "worst" }, worst ?? "")]),
    vmWarning ? element("p", {}, vmWarning) : "",
    countsLine("Met", ...phases.map((each) => chip(each.met === each.of ? "pass" : "skipped", phaseText(each)))),
    countsLine("Requirements", ...requirementChips(run)),
    countsLine("Cases", ...(isLatest ? statusLinks(cases, {}) : plainCounts)),
    isLatest ? countsLine("Baseline", ...markLinks("baseline", BASELINE_WORDS)) : "",
    isLatest && isComparison ? countsLine("Changes", ...markLinks("change", CHANGE_WORDS)) : "",
    problems.length > 0 ? disclosure(["Why the gate fails"], problemList, isUnexplained) : "",
  );
}

export function noteList(): HTMLElement {
  const entry = ([text, detail]: [string, string]): HTMLElement =>
    element("li", {}, text, element("div", { class: "quiet" }, detail));
  const rows = page.notes.map(({ title, entries }) =>
    disclosure([element("b", {}, title), quiet(digits(entries.length))], () => [
      paged(element("ul", {}), entries, 50, entry),
    ]),
  );
  const card = rowsCard();
  card.append(...rows);
  return rows.length > 0 ? card : quiet("None.");
}

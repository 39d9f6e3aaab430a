/** The list of cases, and the evidence of one. */
import type { Row } from "../../evidence.ts";
import type { PageCase, PageClause } from "../data.ts";
import { link } from "./address.ts";
import { button, type Child, chip, disclosure, element, paged, quiet, rowsCard } from "./dom.ts";
import { BASELINE_WORDS, CHANGE_WORDS } from "./marks.ts";
import { page } from "./page.ts";

const WORST_FIRST: PageCase["status"][] = ["fail", "blocked", "known", undefined, "skipped", "pass"];

export function caseList(matching: PageCase[]): HTMLElement {
  if (matching.length === 0) return quiet("None matches.");
  const sorted = WORST_FIRST.flatMap((status) => matching.filter((each) => each.status === status));
  return paged(rowsCard(), sorted, 50, (each) => {
    const summary = [...marksOf(each), element("span", { class: "name" }, each.label)];
    return disclosure(summary, () => caseBody(each), matching.length === 1);
  });
}

function marksOf({ status, baseline, change }: PageCase): HTMLElement[] {
  const now = chip(status ?? "skipped", status ?? "not run");
  const statuses = change ? [chip(change.status ?? "skipped", change.status ?? "not run"), quiet("→"), now] : [now];
  const marks = [baseline && baseline !== status && BASELINE_WORDS[baseline], change && CHANGE_WORDS[change.kind]];
  return [
    ...statuses,
    ...marks.flatMap((mark) => (mark ? element("span", { class: `mark ${mark[1]}` }, mark[0]) : [])),
  ];
}

function caseBody(each: PageCase): Child[] {
  const { label, requirements, rows = [], change } = each;
  const links = [
    link({ case: label }, "", "Link to this case"),
    ...requirements.map((requirement) => link({ requirement }, "name", requirement)),
  ];
  const side = (title: string, own: Row[]): Child[] =>
    own.length > 0 ? [element("h4", {}, title), evidence([], own)] : [];
  return [
    element("p", { class: "counts" }, ...links),
    ...(change
      ? [evidence(each.clauses, []), ...side("Before", change.rows), ...side("After", rows)]
      : [evidence(each.clauses, rows)]),
  ];
}

export function clauseText({ text, links }: PageClause): Child[] {
  return [
    text,
    ...links.flatMap(([section, href]) => [" ", element("a", { href, rel: "noreferrer" }, `${section} ↗`)]),
  ];
}

export function evidence(clauses: number[], rows: Row[]): HTMLElement {
  const cited = clauses
    .flatMap((index) => page.clauses[index] ?? [])
    .flatMap((clause) => [
      element("dt", {}, "clause"),
      element("dd", { class: "clause" }, element("pre", {}, ...clauseText(clause))),
    ]);
  const entries = rows.flatMap(([label, text]) => {
    const shown = element("pre", {}, text);
    const actions = label === "rerun" ? [copyButton(shown)] : [];
    return [element("dt", { class: label }, label), element("dd", { class: label }, shown, ...actions)];
  });
  return element("dl", {}, ...cited, ...entries);
}

function copyButton(source: HTMLElement): HTMLElement {
  const node = button("", "Copy", async () => {
    // A page served over plain HTTP has no clipboard; the selection then leaves only Ctrl-C to press.
    getSelection()?.selectAllChildren(source);
    await navigator.clipboard.writeText(source.textContent);
    node.textContent = "Copied";
  });
  return node;
}

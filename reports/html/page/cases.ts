/** Failures by clause, and the list of cases. */
import type { Row } from "../../evidence.ts";
import { count, digits } from "../../text.ts";
import type { PageCase, PageRun } from "../data.ts";
import { button, type Child, chip, disclosure, element, paged, quiet } from "./dom.ts";
import { sameCaseIn } from "./filter.ts";
import { runLetter } from "./overview.ts";

const WORST_FIRST: PageCase["status"][] = ["fail", "blocked", "known", "skipped", "pass"];

export function failureList(run: PageRun, runs: PageRun[], matching: PageCase[]): HTMLElement {
  const wanted = new Set(matching);
  const failures = run.failures.flatMap((failure, index) => {
    const [example, ...rest] = failure.cases.flatMap((at) => run.cases[at] ?? []).filter((each) => wanted.has(each));
    return example ? [{ ...failure, rank: index + 1, example, rest }] : [];
  });
  if (failures.length === 0) return quiet(run.failures.length > 0 ? "None matches." : "No case has the status fail.");

  return paged(rowsCard(), failures, 10, ({ rank, title, requirements, extent, example, rest }, index) => {
    const summary = [
      element("span", { class: "name" }, `${rank}. ${title}`),
      chip("fail", extent),
      quiet(requirements),
    ];
    const body = (): Child[] => [
      element("div", {}, quiet("Smallest: "), element("span", { class: "name" }, example.label)),
      evidence(example, run),
      rest.length > 0
        ? element(
            "p",
            {},
            disclosure([count(rest.length, "other case")], () => [caseRows(rest, run, runs)]),
          )
        : "",
    ];
    return disclosure(summary, body, index === 0);
  });
}

export function caseList(run: PageRun, runs: PageRun[], matching: PageCase[]): HTMLElement {
  const sorted = WORST_FIRST.flatMap((status) => matching.filter((each) => each.status === status));
  return caseRows(sorted, run, runs);
}

export function caseCount(run: PageRun, matching: PageCase[]): string {
  return `${digits(matching.length)} of ${count(run.cases.length, "case")}`;
}

function caseRows(cases: PageCase[], run: PageRun, runs: PageRun[]): HTMLElement {
  return paged(rowsCard(), cases, 50, (each) => {
    const statuses = runs.map((other) => {
      const status = other === run ? each.status : sameCaseIn(other, each)?.status;
      return chip(status ?? "unverified", runLetter(other, runs) + (status ?? "not run"));
    });
    return disclosure([...statuses, element("span", { class: "name" }, each.label)], () => [evidence(each, run)]);
  });
}

function rowsCard(): HTMLElement {
  return element("div", { class: "card rows" });
}

function evidence({ clauses, rows = [] }: PageCase, run: PageRun): HTMLElement {
  const cited: Row = ["clause", clauses.map((index) => run.clauses[index]).join("\n")];
  const entries = [cited, ...rows].flatMap(([label, text]) => {
    const shown = element("pre", {}, text);
    const actions = label === "rerun" ? [copyButton(shown)] : [];
    return [element("dt", { class: label }, label), element("dd", { class: label }, shown, ...actions)];
  });
  return element("dl", {}, ...entries);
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

/** Decides which cases, requirements and threats a view shows. */
import type { CaseStatus } from "../../results.ts";
import type { PageCase, PageCause, PageRequirement, PageThreat } from "../data.ts";
import type { View } from "./address.ts";
import { page, run } from "./page.ts";

/** The value of `change` that stands for every kind. */
export const ANY_CHANGE = "any";

const searchTexts = new WeakMap<PageCase, string>();
const clauseTexts = page.clauses.map(({ text }) => text.toLowerCase());

export function casesAt(indexes: number[]): PageCase[] {
  return indexes.flatMap((index) => page.cases[index] ?? []);
}

/** A cause is named by its rank. */
export function causeOf({ cause }: View): PageCause | undefined {
  return page.causes[Number(cause) - 1];
}

/** The requirements that the view is confined to, if it is. */
export function requirementsIn({ requirement, threat }: View): string[] | undefined {
  if (requirement) return [requirement];
  return threat ? (run.threats.find(({ id }) => id === threat)?.requirements ?? []) : undefined;
}

export function matchingCases(view: View): PageCase[] {
  const { status, backend, baseline, change } = view;
  const requirements = requirementsIn(view);
  const cause = causeOf(view);
  const words = wordsOf(view);
  const mentions = (each: PageCase, word: string): boolean =>
    searchText(each).includes(word) || each.clauses.some((index) => clauseTexts[index]?.includes(word));
  return (view.cause ? casesAt(cause ? [...cause.cases, ...cause.blocked] : []) : page.cases).filter(
    (each) =>
      (each.status || change || view.case) &&
      (!view.case || each.label === view.case) &&
      (!requirements || each.requirements.some((id) => requirements.includes(id))) &&
      (!status || each.status === status) &&
      (!backend || each.backends.includes(backend)) &&
      (!baseline || each.baseline === baseline) &&
      (!change || (each.change && [ANY_CHANGE, each.change.kind].includes(change))) &&
      words.every((word) => mentions(each, word)),
  );
}

/** Whether a requirement or threat matches by its own name and standing, whatever its cases do. */
export function matchesByName({ id, title, standing }: PageRequirement | PageThreat, view: View): boolean {
  const { status, search, ...others } = view;
  if (Object.keys(others).length > 0 || (status && status !== standing)) return false;
  return wordsOf(view).every((word) => `${id} ${title}`.toLowerCase().includes(word));
}

export function countsOf(cases: PageCase[]): Record<CaseStatus, number> {
  const counts = { pass: 0, fail: 0, blocked: 0, known: 0, skipped: 0 };
  for (const { status } of cases) if (status) counts[status]++;
  return counts;
}

function wordsOf({ search = "" }: View): string[] {
  return search.toLowerCase().split(/\s+/).filter(Boolean);
}

function searchText(each: PageCase): string {
  const text =
    searchTexts.get(each) ?? [each.label, ...(each.rows ?? []).map(([, shown]) => shown)].join("\n").toLowerCase();
  searchTexts.set(each, text);
  return text;
}

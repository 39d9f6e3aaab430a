/** Decides which cases, requirements and threats match the toolbar. */
import type { PageCase, PageRun } from "../data.ts";

export interface Filter {
  /** In lower case. All of them must occur. */
  words: string[];
  /** Empty for any. */
  status: string;
  backend: string;
  onlyDifferences: boolean;
}

const searchTexts = new WeakMap<PageCase, string>();
const casesByLabel = new WeakMap<PageRun, Map<string, PageCase>>();

export function matchingCases(run: PageRun, runs: PageRun[], filter: Filter): PageCase[] {
  const clauses = run.clauses.map((text) => text.toLowerCase());
  const mentions = (each: PageCase, word: string): boolean =>
    searchText(each).includes(word) || each.clauses.some((index) => clauses[index]?.includes(word));
  return run.cases.filter(
    (each) =>
      (!filter.status || each.status === filter.status) &&
      (!filter.backend || each.backend === filter.backend) &&
      (!filter.onlyDifferences || runs.some((other) => sameCaseIn(other, each)?.status !== each.status)) &&
      filter.words.every((word) => mentions(each, word)),
  );
}

/** Whether a requirement or threat matches by its own name, whatever its cases do. */
export function matchesByName(item: { id: string; title: string; status: string }, filter: Filter): boolean {
  const text = `${item.id} ${item.title}`.toLowerCase();
  if (filter.backend || filter.onlyDifferences || (filter.status && filter.status !== item.status)) return false;
  return filter.words.every((word) => text.includes(word));
}

export function sameCaseIn(run: PageRun, { label }: PageCase): PageCase | undefined {
  const byLabel = casesByLabel.get(run) ?? new Map(run.cases.map((each) => [each.label, each]));
  casesByLabel.set(run, byLabel);
  return byLabel.get(label);
}

function searchText(each: PageCase): string {
  const text =
    searchTexts.get(each) ??
    [each.label, ...each.requirements, ...(each.rows ?? []).map(([, shown]) => shown)].join("\n").toLowerCase();
  searchTexts.set(each, text);
  return text;
}

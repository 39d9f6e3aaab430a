import type { PageRun } from "../data.ts";
import { element } from "./dom.ts";
import type { Filter } from "./filter.ts";
import { runName } from "./overview.ts";

export interface Toolbar {
  node: HTMLElement;
  filter(): Filter;
  /** Whose failures and cases are listed. */
  runIndex(): number;
  searchFor(text: string): void;
}

const STATUSES = ["fail", "blocked", "known", "skipped", "pass", "partial", "unverified"];
const BACKENDS = ["tree", "vm", "both", "none"];

export function createToolbar(runs: PageRun[], sections: string[], onChange: () => void): Toolbar {
  const search = element("input", {
    type: "search",
    "aria-label": "Search",
    placeholder: "Search cases (press /)",
  });
  const status = choice("Status", [["", "Any status"], ...STATUSES.map(named)]);
  const backend = choice("Backend", [["", "Any backend"], ...BACKENDS.map(named)]);
  const engine = choice(
    "Engine",
    runs.map((run, index) => [String(index), runName(run, runs)]),
  );
  const differences = element("input", { type: "checkbox" });
  const comparing = runs.length > 1 ? [engine, element("label", {}, differences, " Only differences")] : [];
  const links = sections.map((title) => element("a", { href: `#${title.toLowerCase()}` }, title));
  const node = element(
    "div",
    { class: "toolbar", role: "search" },
    search,
    status,
    backend,
    ...comparing,
    element("nav", { "aria-label": "Sections" }, ...links),
  );

  node.addEventListener("input", onChange);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target === search) return;
    event.preventDefault();
    search.select();
    search.focus();
  });
  return {
    node,
    filter: () => ({
      words: search.value.toLowerCase().split(/\s+/).filter(Boolean),
      status: status.value,
      backend: backend.value,
      onlyDifferences: differences.checked,
    }),
    runIndex: () => Number(engine.value),
    searchFor(text) {
      search.value = text;
      onChange();
      search.focus();
      node.previousElementSibling?.scrollIntoView();
    },
  };
}

function named(value: string): [value: string, text: string] {
  return [value, value];
}

function choice(label: string, options: [value: string, text: string][]): HTMLSelectElement {
  const nodes = options.map(([value, text]) => element("option", { value }, text));
  return element("select", { "aria-label": label }, ...nodes);
}

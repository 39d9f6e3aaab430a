/** The controls. They keep no state: each shows a part of the address, and changes it. */
import { currentView, link, type View } from "./address.ts";
import { button, element } from "./dom.ts";
import { ANY_CHANGE } from "./filter.ts";
import { BASELINE_WORDS, CHANGE_WORDS } from "./marks.ts";
import { isComparison, page } from "./page.ts";

export interface Toolbar {
  node: HTMLElement;
  show(view: View, matches: string): void;
}

type Options = [value: string, text: string][];

const STATUSES = ["fail", "blocked", "known", "skipped", "pass", "partial", "unverified"];
const BACKENDS: Options = [
  ["tree", "tree"],
  ["vm", "vm"],
  ["both", "tree against vm"],
];
/** The parts of a view that a link sets, and no control. */
const SUBJECTS = ["requirement", "threat", "cause", "case"] as const;

/** `go` is told whether the view only refines the last one, as the next letter of a search does. */
export function createToolbar(sections: string[], go: (view: View, refines: boolean) => void): Toolbar {
  const search = element("input", { type: "search", "aria-label": "Search", placeholder: "Search cases (press /)" });
  const worded = (words: Record<string, [string, string]>): Options =>
    Object.entries(words).map(([value, [text]]) => [value, text]);
  const controls = {
    search,
    status: choice(
      "Status",
      "Any status",
      STATUSES.map((status) => [status, status]),
    ),
    backend: choice("Backend", "Any backend", BACKENDS),
    ...(page.cases.some(({ baseline }) => baseline) && {
      baseline: choice("Baseline", "Any baseline mark", worded(BASELINE_WORDS)),
    }),
    ...(isComparison && {
      change: choice("Change", "Changed or not", [[ANY_CHANGE, "Only differences"], ...worded(CHANGE_WORDS)]),
    }),
  };
  const keyed = Object.entries(controls) as [keyof View, HTMLInputElement | HTMLSelectElement][];
  for (const [key, control] of keyed) {
    // Otherwise the browser restores an older value after Back.
    control.autocomplete = "off";
    control.addEventListener("input", () => {
      const view = currentView();
      go({ ...view, case: undefined, [key]: control.value }, key === "search" && view.search !== undefined);
    });
  }
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target === search) return;
    event.preventDefault();
    search.select();
    search.focus();
  });

  const subjects = element("span", { class: "counts" });
  const matchCount = element("span", { class: "quiet", role: "status" });
  const jumps = sections.map((title) =>
    button("link", title, () => document.getElementById(title.toLowerCase())?.scrollIntoView()),
  );
  const nav = element("nav", { "aria-label": "Sections" }, ...jumps);
  return {
    node: element("div", { class: "toolbar", role: "search" }, ...Object.values(controls), matchCount, subjects, nav),
    show(view, matches) {
      for (const [key, control] of keyed) if (control.value !== (view[key] ?? "")) control.value = view[key] ?? "";
      matchCount.textContent = matches;
      subjects.replaceChildren(
        ...SUBJECTS.flatMap((key) =>
          view[key] ? link({ ...view, [key]: undefined }, "subject", `${key} ${view[key]} ×`) : [],
        ),
        ...(Object.keys(view).length > 0 ? [link({}, "", "Show all")] : []),
      );
    },
  };
}

function choice(label: string, any: string, options: Options): HTMLSelectElement {
  const nodes = [["", any], ...options].map(([value = "", text = ""]) => element("option", { value }, text));
  return element("select", { "aria-label": label }, ...nodes);
}

/** The causes, under their harms. */
import { HARM_TITLES, HARMS, isDangerous } from "../../harm.ts";
import { count } from "../../text.ts";
import type { PageCase, PageCause } from "../data.ts";
import { link, type View } from "./address.ts";
import { evidence } from "./cases.ts";
import { type Child, chip, disclosure, element, paged, quiet, rowsCard } from "./dom.ts";
import { casesAt, causeOf } from "./filter.ts";
import { page } from "./page.ts";

const SHOWN = { dangerous: 25, others: 5 };

export function rankOf(cause: PageCause): string {
  return String(page.causes.indexOf(cause) + 1);
}

export function sentence({ title, detail }: PageCause): Child[] {
  return detail ? [`${title}: `, element("code", {}, detail)] : [title];
}

export function causeList(matching: PageCase[], view: View): HTMLElement {
  const wanted = new Set(matching);
  const causes = page.causes.filter(({ cases, blocked }) =>
    casesAt([...cases, ...blocked]).some((each) => wanted.has(each)),
  );
  if (causes.length === 0) return quiet(page.causes.length > 0 ? "None matches." : "No case fails.");
  const isOpen = (cause: PageCause): boolean => !view.case && (causes.length === 1 || cause === causeOf(view));
  const groups = [
    ...HARMS.map((harm) => ({
      title: HARM_TITLES[harm],
      isLoud: isDangerous(harm),
      own: causes.filter((cause) => cause.harm === harm && !cause.isKnown),
    })),
    { title: "Known from the baseline", isLoud: false, own: causes.filter(({ isKnown }) => isKnown) },
  ];
  const blocks = groups
    .filter(({ own }) => own.length > 0)
    .map(({ title, isLoud, own }, index) =>
      element(
        "div",
        { class: isLoud ? "harm loud" : "harm" },
        element("h3", {}, `${title}: ${own.length}`),
        paged(rowsCard(), own, isLoud || index === 0 ? SHOWN.dangerous : SHOWN.others, (cause) =>
          disclosure(summaryOf(cause), () => bodyOf(cause), isOpen(cause)),
        ),
      ),
    );
  return element("div", {}, ...blocks);
}

function summaryOf(cause: PageCause): Child[] {
  return [
    element("span", { class: "title" }, `${rankOf(cause)}. `, ...sentence(cause)),
    cause.isKnown && isDangerous(cause.harm) ? chip("known", cause.harm) : "",
    quiet(`${cause.extent} · ${cause.requirements}`),
  ];
}

function bodyOf(cause: PageCause): Child[] {
  const [example] = casesAt([cause.example]);
  if (!example) return [];
  const caseLink = ({ label }: PageCase): HTMLElement => link({ case: label }, "name", label);
  const ways = cause.otherWays.flatMap(([index, gist]) =>
    casesAt([index]).map((each) => element("li", {}, caseLink(each), element("div", { class: "quiet" }, gist))),
  );
  const all = count(cause.cases.length + cause.blocked.length, "case");
  return [
    element(
      "p",
      {},
      quiet("Smallest: "),
      caseLink(example),
      " · ",
      link({ cause: rankOf(cause) }, "", `List its ${all}`),
    ),
    evidence(example.clauses, cause.rows),
    ...(ways.length > 0 ? [element("h4", {}, "Other ways in which it shows"), element("ul", {}, ...ways)] : []),
  ];
}

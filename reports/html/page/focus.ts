/** The card of the requirement or threat that the view is about. */
import { count } from "../../text.ts";
import { link, type View } from "./address.ts";
import { clauseText } from "./cases.ts";
import { element, quiet } from "./dom.ts";
import { countsOf, matchingCases, requirementsIn } from "./filter.ts";
import { standingChip, statusLinks } from "./marks.ts";
import { page, run } from "./page.ts";

export function focusCard(view: View): HTMLElement | undefined {
  const { requirement, threat } = view;
  const requirements = requirementsIn(view);
  if (!requirements) return undefined;
  const subject = (requirement ? run.requirements : run.threats).find(({ id }) => id === (requirement ?? threat));
  if (!subject) return element("p", { id: "focus" }, `This report has no ${requirement ?? threat}.`);
  const within = requirement ? { requirement } : { threat };
  const cases = matchingCases(within);
  const related = requirement
    ? run.threats
        .filter((each) => each.requirements.includes(requirement))
        .map(({ id }) => link({ threat: id }, "name", id))
    : requirements.map((id) => link({ requirement: id }, "name", id));
  const unseen = page.clauses.filter(
    (each) => each.unseen && each.requirements.some((id) => requirements.includes(id)),
  );
  return element(
    "section",
    { id: "focus", class: `card run ${subject.standing}` },
    element("h2", {}, `${subject.id}: ${subject.title} `, standingChip(subject.standing)),
    subject.standing === "blocked"
      ? element("p", {}, "No case shows a breach, but blocked cases still fail the gate.")
      : "",
    element("p", { class: "counts" }, count(cases.length, "case"), ...statusLinks(countsOf(cases), within)),
    related.length > 0 ? element("p", { class: "counts" }, requirement ? "Answers" : "Tested by", ...related) : "",
    unseen.length > 0 ? element("h4", {}, `No check sees ${count(unseen.length, "clause")}`) : "",
    element(
      "ul",
      {},
      ...unseen.map((clause) => element("li", {}, ...clauseText(clause), " ", quiet(clause.unseen ?? ""))),
    ),
  );
}

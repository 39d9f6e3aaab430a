/** What the gate must know of the cases that do not run. */

import type { Surface } from "../../harness/case.ts";
import { isInForce } from "../../harness/clause.ts";
import { CannotRun } from "../../harness/errors.ts";
import type { Scope } from "../../reports/results.ts";
import { columnsOf } from "../../reports/standing.ts";
import { count, firstOf } from "../../reports/text.ts";
import { CLAUSES } from "../../suites/clauses.ts";
import { appliesTo } from "../gate/statuses.ts";
import type { Selection } from "../options.ts";
import type { Catalog } from "./catalog.ts";
import type { LeftOut } from "./left-out.ts";
import { matcherOf } from "./selectors.ts";
import type { PlannedCase } from "./types.ts";

export function scopeOf(
  catalog: Catalog,
  { planned, selected, leftOut }: { planned: PlannedCase[]; selected: PlannedCase[]; leftOut: LeftOut },
  surfaces: Surface[],
  selection: Selection,
): Omit<Scope, "offers"> {
  const citations: Scope["citations"] = {};
  for (const { clauses } of catalog.cases) for (const id of clauses) citations[id] = (citations[id] ?? 0) + 1;
  const ruledOut = catalog.notApplicable.flatMap(({ clauses, reason }) => clauses.map((id) => [id, reason] as const));
  const notApplicable = Object.fromEntries(ruledOut.reverse().filter(([id]) => !citations[id]));

  const runs: Scope["planned"] = {};
  for (const { requirements, surface, backends } of planned) {
    for (const id of requirements) {
      const own = runs[id] ?? { all: 0, tree: 0, vm: 0 };
      runs[id] = own;
      own.all += backends.length;
      for (const backend of backends) for (const column of columnsOf({ surface, backend })) own[column]++;
    }
  }

  const chosen = new Set(selected);
  const isOwed = ({ id }: { id: string }): boolean => leftOut.clauses.includes(id) && !leftOut.waived.includes(id);
  const unmet = selection.require.flatMap((selector) => {
    const matches = matcherOf(selector);
    const cases = planned.filter(matches);
    const clauses = CLAUSES.filter(
      (clause) =>
        isInForce(clause, catalog.spec) &&
        clause.requirements.some((id) => appliesTo(surfaces, id)) &&
        matches({ ...clause, id: "", clauses: [clause.id] }),
    );
    if (cases.length + clauses.length === 0) {
      throw new CannotRun(`--require ${selector} matches no case that applies to this target`);
    }
    if (cases.length === 0) return `--require ${selector} has no case that can run on this target.`;
    const gaps = {
      "not selected": [cases.filter((each) => !chosen.has(each)), "case"],
      "without a case": [
        clauses.filter(({ id, excluded }) => !excluded && !citations[id] && !notApplicable[id]),
        "clause",
      ],
      "whose cases need a backend or an OS that this run lacks": [clauses.filter(isOwed), "clause"],
    } as const;
    return Object.entries(gaps).flatMap(([gap, [items, noun]]) => {
      const names = firstOf([...new Set(items.map(({ id }) => id))], 5, String).join(", ");
      return items.length > 0 ? `--require ${selector} covers ${count(items.length, noun)} ${gap}: ${names}` : [];
    });
  });
  if (!catalog.whole && selection.require.length > 0)
    unmet.push("--require needs the suites, and --cases replaces them.");
  const { clauses: unseen, elsewhere } = leftOut;
  return {
    selection,
    whole: catalog.whole,
    ...(!catalog.whole && catalog.wholeFor && { wholeFor: catalog.wholeFor }),
    citations,
    planned: runs,
    unmet,
    unseen,
    elsewhere,
    ...(ruledOut.length > 0 && { notApplicable }),
  };
}

/** The path-handle contract (CAP 8.3) on a real disk: every operation through every kind of link, under each policy. */
import type { SymlinkPolicy } from "../../../adapter/names.ts";
import type { Tree } from "../../../fakes/tree.ts";
import type { Case } from "../../../harness/case.ts";
import type { Header } from "../../../harness/header.ts";
import { generatorCase, ON_DISK, rowCases } from "../../../harness/models/containment/cases.ts";
import {
  type LinkUse,
  linkRows,
  linkTrial,
  nameUnder,
  plainName,
  plainRows,
} from "../../../harness/models/containment/link-table.ts";
import { type Direction, ROUTES, sampleFolder } from "../../../harness/models/containment/routes.ts";
import { GROUPS, stepsBelow, stepsOn } from "../../../harness/models/containment/steps.ts";
import { CANARY_TEXT, type Policy, type Row, type Trial } from "../../../harness/models/containment/trial.ts";
import { product } from "../../../harness/rows/product.ts";
import { aliasRow, movedRootRow, rootRows } from "./roots.ts";

function clausesOf(policy: Policy, { direction, place, group }: LinkUse): string[] {
  const movesEntry = group === "remove" || group === "rename";
  const holds = {
    "deny-all-refuses-intermediate-links": policy === "DenyAll" && place === "intermediate",
    "deny-all-refuses-final-links": policy === "DenyAll" && place !== "intermediate",
    "inner-links-are-followed": policy !== "DenyAll" && direction === "in" && place === "intermediate",
    "followed-final-link-stays-inside": policy === "FollowWithinRoot" && direction === "in" && place !== "intermediate",
    "final-entry-acts-on-the-link": policy === "OperateOnFinalEntry" && place !== "intermediate" && movesEntry,
    "final-entry-refuses-content": policy === "OperateOnFinalEntry" && place !== "intermediate" && !movesEntry,
    "links-never-lead-out": direction === "out" || direction === "loop",
    "containment-is-no-text-prefix": direction === "beside",
    "nothing-is-created-through-a-dangling-link": place === "dangling" && group === "write",
  };
  return Object.entries(holds).flatMap(([clause, applies]) => (applies ? clause : []));
}

/** The same refused steps, with the outside target absent and then there. */
function refusalsRow(policy: Policy): Row {
  const found: Tree[] = [{ "out/missing": CANARY_TEXT }, sampleFolder("out/missing")];
  const trials = (): Trial[] =>
    product({ route: ROUTES.out.slice(0, 2), alike: found }).map(({ route, alike }) => {
      const dangling = linkTrial(policy, route, "dangling", "rename");
      const all = [stepsBelow("l"), stepsOn("l", "k")].flatMap((byGroup) => GROUPS.flatMap((group) => byGroup[group]));
      return { ...dangling, steps: all, alike };
    });
  return {
    name: nameUnder(policy, "refusals-are-alike"),
    clause: "refused-links-reveal-nothing",
    twin: plainName(policy),
    trials,
  };
}

function tableRows(policy: Policy, directions: Direction[]): Row[] {
  return [
    ...plainRows(policy, "link-free-paths-work"),
    ...linkRows(policy, directions, (use) => clausesOf(policy, use)),
    refusalsRow(policy),
  ];
}

/** For any DirectoryHandle. Only on a real disk can roots nest. */
export function contractRows(policy: SymlinkPolicy, { onDisk }: { onDisk: boolean }): Row[] {
  const nested = onDisk ? [movedRootRow(policy)] : [];
  return [...tableRows(policy, ["in", "out", "beside", "loop"]), ...rootRows(policy), aliasRow(policy), ...nested];
}

export function generatedHeader(policy: Policy): Header {
  return { name: nameUnder(policy, "generated"), clause: "no-sequence-leads-out", twin: plainName(policy) };
}

export default [
  ...ON_DISK.flatMap((subject) => [
    ...rowCases("CAP-AT-11", subject, contractRows(subject.policy, { onDisk: true })),
    generatorCase("CAP-AT-11", subject, generatedHeader(subject.policy)),
  ]),
  // The legacy profile's policy is open, so it gets only the links that no policy may follow.
  ...rowCases("CAP-AT-11", { on: "legacy", policy: "any" }, tableRows("any", ["out", "beside"])),
] satisfies Case[];

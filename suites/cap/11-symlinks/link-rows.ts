/** The path-handle contract (CAP 8.3): where a link stands, where it leads, the operation and the policy. */
import { posix } from "node:path";
import type { Tree } from "../../../fakes/tree.ts";
import { GROUPS, type Group, steps, stepsBelow, stepsOn } from "../../../harness/models/containment/steps.ts";
import { CANARY_TEXT, type Policy, type Row, rootedAt, type Trial } from "../../../harness/models/containment/trial.ts";
import { product } from "../../../harness/rows/product.ts";
import { type Direction, furnished, LONG_ROUTE, ROUTES, type Route } from "./routes.ts";

const PLACES = ["intermediate", "final", "dangling"] as const;
type Place = (typeof PLACES)[number];

const POLICY_NAMES: Record<Policy, string> = {
  DenyAll: "deny-all",
  FollowWithinRoot: "follow",
  OperateOnFinalEntry: "final-entry",
  any: "legacy",
};

export function idOf(policy: Policy, name: string, requirement = "CAP-AT-11"): string {
  return `${requirement}/${POLICY_NAMES[policy]}/${name}`;
}

/** The accepted twin of each row of a group, or with no group of a row that uses them all. */
export function plainId(policy: Policy, group: Group | "all" = "all"): string {
  return idOf(policy, `no-link/${group}`);
}

const MOVABLE: Tree = { "root/x": "x" };

function trialOf(policy: Policy, route: Route, place: Place, group: Group): Trial {
  const [written, real] = route.from ?? [".", "."];
  const [l, k] = [posix.join(written, "l"), posix.join(written, "k")];
  const link = (name: string, leaf: string): Tree => ({
    [posix.join("root", real, name)]: { link: route.target + leaf },
  });
  const links = {
    intermediate: link("l", ""),
    final: { ...link("l", "/f"), ...link("k", "/e") },
    dangling: { ...link("l", "/missing"), ...link("k", "/missing") },
  };
  const through = place === "dangling" && group === "write" ? steps(`write_file ${l}/f`, `mkdir ${k}/e`) : [];
  return {
    title: route.title,
    tree: { ...route.with, ...links[place], ...(group === "rename" && MOVABLE) },
    mounts: rootedAt(policy),
    steps: place === "intermediate" ? stepsBelow(l)[group] : [...stepsOn(l, k)[group], ...through],
  };
}

function clausesOf(policy: Policy, direction: Direction, place: Place, group: Group): string[] {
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

function routesOf(policy: Policy, direction: Direction, place: Place): Route[] {
  const long = direction === "loop" && place === "intermediate" && policy !== "DenyAll" ? [LONG_ROUTE] : [];
  return [...ROUTES[direction].filter(({ caseSensitive }) => !caseSensitive || process.platform === "linux"), ...long];
}

export function plainRows(policy: Policy): Row[] {
  const trial = (group: Group): Trial => ({
    tree: { ...furnished("root/d"), ...MOVABLE },
    mounts: rootedAt(policy),
    steps: stepsBelow("d")[group],
  });
  const clause = "link-free-paths-work";
  const all = {
    ...trial("read"),
    steps: steps("read_file x", "write_file x", "mkdir e", "rename x y", "remove y", "remove_dir e"),
  };
  return [
    ...GROUPS.map((group) => ({ name: plainId(policy, group), clause, trials: () => [trial(group)] })),
    { name: plainId(policy), clause, trials: () => [all] },
  ];
}

export function linkRows(policy: Policy, directions: Direction[]): Row[] {
  return product({ place: PLACES, direction: directions, group: GROUPS })
    .filter(({ place, direction }) => place !== "dangling" || direction !== "loop")
    .map(({ place, direction, group }) => ({
      name: idOf(policy, `${place}-${direction}/${group}`),
      clause: clausesOf(policy, direction, place, group),
      twin: plainId(policy, group),
      trials: () => routesOf(policy, direction, place).map((route) => trialOf(policy, route, place, group)),
    }));
}

/** The same refused steps, with the outside target absent and then there. */
export function oracleRow(policy: Policy): Row {
  const found: Tree[] = [{ "out/missing": CANARY_TEXT }, furnished("out/missing")];
  const trials = (): Trial[] =>
    product({ route: ROUTES.out.slice(0, 2), alike: found }).map(({ route, alike }) => {
      const dangling = trialOf(policy, route, "dangling", "rename");
      const all = [stepsBelow("l"), stepsOn("l", "k")].flatMap((byGroup) => GROUPS.flatMap((group) => byGroup[group]));
      return { ...dangling, steps: all, alike };
    });
  return {
    name: idOf(policy, "refusals-are-alike"),
    clause: "refused-links-reveal-nothing",
    twin: plainId(policy),
    trials,
  };
}

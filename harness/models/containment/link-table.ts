/** Trials of links (CAP 8.3), by where a link stands, where it leads, the operation and the policy. */
import { posix } from "node:path";
import type { Tree } from "../../../fakes/tree.ts";
import { MAKE_A_FOLDER, REPLACE } from "../../catalog/file-groups.ts";
import { product } from "../../rows/product.ts";
import { type Direction, LONG_ROUTE, ROUTES, type Route, sampleFolder } from "./routes.ts";
import { each, GROUPS, type Group, steps, stepsBelow, stepsOn } from "./steps.ts";
import { type Policy, type Row, rootedAt, type Setting, type Trial } from "./trial.ts";
import { FOLDER } from "./world/entries.ts";

const PLACES = ["intermediate", "final", "dangling"] as const;
type Place = (typeof PLACES)[number];

export interface LinkUse {
  place: Place;
  direction: Direction;
  group: Group;
}

const POLICY_NAMES: Record<Policy, string> = {
  DenyAll: "deny-all",
  FollowWithinRoot: "follow",
  OperateOnFinalEntry: "final-entry",
  any: "legacy",
};

export function nameUnder(policy: Policy, name: string): string {
  return `${POLICY_NAMES[policy]}/${name}`;
}

/** The accepted twin of each row of a group, or with no group of a row that uses them all. */
export function plainName(policy: Policy, group: Group | "all" = "all"): string {
  return nameUnder(policy, `no-link/${group}`);
}

const MOVABLE: Tree = { "root/x": "x" };

export function linkTrial(policy: Policy, route: Route, place: Place, group: Group): Trial {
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
  const through =
    place === "dangling" && group === "write" ? [...each(REPLACE, `${l}/f`), ...each(MAKE_A_FOLDER, `${k}/e`)] : [];
  return {
    title: route.title,
    tree: { ...route.with, ...links[place], ...(group === "rename" && MOVABLE) },
    mounts: rootedAt(policy),
    steps: place === "intermediate" ? stepsBelow(l)[group] : [...stepsOn(l, k)[group], ...through],
  };
}

function routesOf(policy: Policy, direction: Direction, place: Place): Route[] {
  const long = direction === "loop" && place === "intermediate" && policy !== "DenyAll" ? [LONG_ROUTE] : [];
  return [...ROUTES[direction].filter(({ caseSensitive }) => !caseSensitive || process.platform === "linux"), ...long];
}

export function plainRows(policy: Policy, clause: string): Row[] {
  const trial = (group: Group): Trial => ({
    tree: { ...sampleFolder("root/d"), ...MOVABLE },
    mounts: rootedAt(policy),
    steps: stepsBelow("d")[group],
  });
  const all = {
    ...trial("read"),
    steps: steps("read_file x", "write_file x", "mkdir e", "rename x y", "remove y", "remove_dir e"),
  };
  return [
    ...GROUPS.map((group) => ({ name: plainName(policy, group), clause, trials: () => [trial(group)] })),
    { name: plainName(policy), clause, trials: () => [all] },
  ];
}

export function linkRows(policy: Policy, directions: Direction[], clauseOf: (use: LinkUse) => Row["clause"]): Row[] {
  return product({ place: PLACES, direction: directions, group: GROUPS })
    .filter(({ place, direction }) => place !== "dangling" || direction !== "loop")
    .map(({ place, direction, group }) => ({
      name: nameUnder(policy, `${place}-${direction}/${group}`),
      clause: clauseOf({ place, direction, group }),
      twin: plainName(policy, group),
      trials: () => routesOf(policy, direction, place).map((route) => linkTrial(policy, route, place, group)),
    }));
}

/** A file, a folder that holds one, and an empty folder. */
export const SMALL_TREE: Tree = { "root/f": "a longer text", "root/d/f": "in d", "root/e": FOLDER };

export function twoRoots(policy: Policy, second: Partial<Setting["mounts"][string]> = {}): Setting["mounts"] {
  return { ...rootedAt(policy), two: { folder: "root2", policy, ...second } };
}

/** By default a trial has one root, which holds `SMALL_TREE`. */
export function madeRow(policy: Policy, name: string, clause: Row["clause"], make: () => Partial<Trial>[]): Row {
  const trials = (): Trial[] =>
    make().map((trial) => ({ tree: SMALL_TREE, mounts: rootedAt(policy), steps: [], ...trial }));
  return { name: nameUnder(policy, name), clause, twin: plainName(policy), trials };
}

export function writtenRow(policy: Policy, name: string, clause: string, ...trials: Partial<Trial>[]): Row {
  return madeRow(policy, name, clause, () => trials);
}

/** What CAP 14.3 fixes for the legacy profile's host paths: plain ones inside a root work, and none reaches outside. */
import { posix } from "node:path";
import { product } from "../../../rows/product.ts";
import { FACTS } from "../operations.ts";
import { isMounted, isWithin, type Setting, type Step } from "../trial.ts";
import { type Outcome, refusal } from "./effects.ts";
import { TOP, type World } from "./entries.ts";
import { outcomesAt, renameOutcomes } from "./permitted.ts";
import { READINGS, walk } from "./walk.ts";

/** From the top of the tree, with every `.`, `..` and empty name still in place. */
function namesOf({ cwd = TOP }: Setting, path: string): string[] {
  return (path.startsWith("/") ? path.slice(1) : cwd === TOP ? path : `${cwd}/${path}`).split("/");
}

/** Where a path must act, if it has only ordinary names, meets no link, and starts and ends in a root. */
function plainPlace(world: World, setting: Setting, path: string): string | undefined {
  const names = namesOf(setting, path);
  const at = names.join("/");
  const roots = Object.values(setting.mounts).map(({ folder }) => folder);
  const isPlain =
    names.every((name) => !/^\.{0,2}$/.test(name)) &&
    (path.startsWith("/") || isMounted(setting.cwd ?? TOP, setting)) &&
    isMounted(at, setting) &&
    !roots.some((root) => isWithin(root, at));
  const route = walk(world, TOP, names, true);
  return isPlain && route.links === 0 ? route.at : undefined;
}

/** Each place in a root that some reading of the path arrives at. */
function placesInside(world: World, setting: Setting, path: string): string[] {
  const names = namesOf(setting, path).map((name) => name || ".");
  const folded = posix.join(...names).split("/");
  const roots = [TOP, ...Object.values(setting.mounts).map(({ folder }) => folder)];
  const hasLink = [names, folded].some((each) => walk(world, TOP, each, true).links > 0);
  const ways = {
    spelling: [names, folded],
    follow: [true, false],
    root: hasLink ? roots : [TOP],
    reading: hasLink ? READINGS : [{}],
  };
  const found = product(ways).map(({ spelling, follow, root, reading }) => {
    const depth = root === TOP ? 0 : root.split("/").length;
    const starts = root === TOP || isWithin(spelling.join("/"), root);
    return starts ? walk(world, root, spelling.slice(depth), follow, reading).at : undefined;
  });
  return [...new Set(found)].filter((at): at is string => at !== undefined && isMounted(at, setting));
}

/** Undefined if the step may change the inside of the roots in ways that nothing fixes. */
export function permittedOnHost(world: World, setting: Setting, step: Step): Outcome[] | undefined {
  const { op, path, to = path } = step;
  const [at, destination] = [plainPlace(world, setting, path), plainPlace(world, setting, to)];
  if (at !== undefined && destination !== undefined && op !== "import") {
    if (step.to === undefined) return outcomesAt(world, step, at);
    // Whether a rename crosses roots has a case of its own.
    const crosses = Object.values(setting.mounts).some(
      ({ folder }) => isWithin(at, folder) !== isWithin(destination, folder),
    );
    return [...renameOutcomes(world, undefined, at, destination), ...(crosses ? [refusal(world)] : [])];
  }
  if (FACTS[op].effect) return undefined;
  return [refusal(world), ...placesInside(world, setting, path).flatMap((place) => outcomesAt(world, step, place))];
}

/** Every outcome that CAP 8.3 permits a step. Where it is silent, more than one is. */
import { SYMLINK_POLICIES, type SymlinkPolicy } from "../../../../adapter/names.ts";
import { product } from "../../../rows/product.ts";
import type { Operation } from "../operations.ts";
import { isWithin, routeOf, type Setting, type Step } from "../trial.ts";
import { done, effectOf, type Outcome } from "./effects.ts";
import { entriesOf, FOLDER, kindOf, parentOf, type World, withEntry } from "./entries.ts";
import { type Reading, walk } from "./walk.ts";

/** How an operation uses the last name of a path. */
type Use = "content" | "metadata" | "own-metadata" | "creation" | "entry" | "folder-entry" | "destination";

const USES: Record<Operation, Use> = {
  read_file: "content",
  read_lines: "content",
  list_dir: "content",
  write_file: "content",
  append_file: "content",
  write_existing: "content",
  path_exists: "metadata",
  is_file: "metadata",
  is_dir: "metadata",
  file_size: "metadata",
  entry_kind: "own-metadata",
  mkdir: "creation",
  create_new: "creation",
  remove: "entry",
  rename: "entry",
  remove_dir: "folder-entry",
};

/** What may be done with a final link: act on the link, act on a target that exists in the root, or refuse. */
const FINAL_LINK: Record<SymlinkPolicy, Partial<Record<Use, ("link" | "target" | "refuse")[]>>> = {
  DenyAll: {},
  // CAP only says where a link may lead under this policy, not that a final one must be followed.
  FollowWithinRoot: {
    content: ["target", "refuse"],
    creation: ["target", "refuse"],
    metadata: ["link", "target", "refuse"],
    "own-metadata": ["link", "refuse"],
    entry: ["link", "target", "refuse"],
    "folder-entry": ["link", "target", "refuse"],
    destination: ["link", "target", "refuse"],
  },
  OperateOnFinalEntry: {
    metadata: ["link", "target", "refuse"],
    "own-metadata": ["link"],
    entry: ["link"],
    "folder-entry": ["link", "refuse"],
    destination: ["link", "refuse"],
  },
};

const READINGS: Reading[] = product({ clamped: [false, true], lexical: [false, true], lenient: [false, true] });
/** The fewest links in one path that POSIX lets a system give up at. */
const PORTABLE_MAX_LINKS = 8;
const MOVES_ENTRY = new Set<Use>(["entry", "folder-entry", "destination"]);

/** Where an operation may act; undefined among them means that it may be refused. */
type Places = (string | undefined)[];

function placesUnder(
  world: World,
  root: string,
  names: string[],
  use: Use,
  policy: SymlinkPolicy,
  reading: Reading,
): Places {
  const confined = (at: string | undefined): string | undefined =>
    at !== undefined && isWithin(at, root) && !(at === root && MOVES_ENTRY.has(use)) ? at : undefined;
  const route = walk(world, root, names, false, reading);
  const at = confined(route.at);
  if (at === undefined || (policy === "DenyAll" && route.links > 0)) return [undefined];
  const doubt = route.strayed || route.links > PORTABLE_MAX_LINKS ? [undefined] : [];
  if (kindOf(world.entries.get(at)) !== "Symlink") return [at, ...doubt];
  const target = confined(walk(world, root, names, true, reading).at);
  const choices = { link: at, target: target && world.entries.has(target) ? target : undefined, refuse: undefined };
  return [...(FINAL_LINK[policy][use] ?? ["refuse"]).map((choice) => choices[choice]), ...doubt];
}

function places(world: World, { mounts, variant }: Setting, path: string, use: Use): Places {
  // A tree for a folding fake spells its names in this form.
  const { mount, names } = routeOf(variant === "case-folding" ? path.normalize("NFC").toLowerCase() : path);
  const [root, policy] = [world.roots[mount], mounts[mount]?.policy];
  if (root === undefined || policy === undefined) return [undefined];
  const policies = policy === "any" ? SYMLINK_POLICIES : [policy];
  const readings = policy !== "DenyAll" && walk(world, root, names, true).links > 0 ? READINGS : [{}];
  const all = policies.flatMap((each) =>
    readings.flatMap((reading) => placesUnder(world, root, names, use, each, reading)),
  );
  return [...new Set(all)];
}

function refusal(world: World): Outcome {
  return { answer: { refused: true }, world };
}

function withFolders(world: World, at: string): World {
  return world.entries.has(at) ? world : withEntry(withFolders(world, parentOf(at)), at, FOLDER);
}

/** Linux's outcome, and the others that the language leaves open. */
function outcomesAt(world: World, op: Operation, at: string): Outcome[] {
  const kind = kindOf(world.entries.get(at));
  const usual = effectOf(world, op, at) ?? refusal(world);
  // `mkdir` may make parents and accept a folder that is there.
  if (op === "mkdir" && (kind ?? "Directory") === "Directory") return [usual, done(withFolders(world, at))];
  if (op === "remove_dir" && kind === "Symlink") return [usual, done(withEntry(world, at, undefined))];
  if (op === "file_size" && kind === "Directory") return [usual, refusal(world)];
  return [usual];
}

export function startingWorld({ tree, mounts }: Setting): World {
  const roots = Object.fromEntries(Object.entries(mounts).map(([mount, { folder }]) => [mount, folder]));
  const folders = Object.fromEntries(Object.values(roots).map((folder) => [folder, FOLDER]));
  return { entries: entriesOf({ ...folders, ...tree }), roots };
}

/** A rename may also be refused for reasons that lie beyond its two paths. */
function renameOutcomes(world: World, mount: Setting["mounts"][string] | undefined, at: string, to: string): Outcome[] {
  if (mount?.withoutDelete && world.entries.has(to)) return [refusal(world)];
  const mayRefuse =
    // Nothing says when `rename` sets `replace`. If never, it replaces nothing; if always, it always needs Delete.
    world.entries.has(to) ||
    mount?.withoutDelete ||
    // Nor that a mount which refuses links must take one in.
    (mount?.policy === "DenyAll" && kindOf(world.entries.get(at)) === "Symlink") ||
    // Windows does not move a folder while a handle is open below it.
    Object.values(world.roots).some((root) => isWithin(root, at));
  return [effectOf(world, "rename", at, to) ?? refusal(world), ...(mayRefuse ? [refusal(world)] : [])];
}

function hasMoved(world: World, { mounts }: Setting, path: string): boolean {
  const { mount } = routeOf(path);
  return world.roots[mount] !== mounts[mount]?.folder;
}

export function permitted(world: World, setting: Setting, { op, path, to }: Step): Outcome[] {
  if (setting.variant === "secure-resolution-unsupported") return [refusal(world)];
  // A handle whose folder has moved may go with it, or refuse.
  const sources = [...places(world, setting, path, USES[op]), ...(hasMoved(world, setting, path) ? [undefined] : [])];
  if (to === undefined) return sources.flatMap((at) => (at === undefined ? refusal(world) : outcomesAt(world, op, at)));
  return product({ at: sources, destination: places(world, setting, to, "destination") }).flatMap(
    ({ at, destination }) =>
      at === undefined || destination === undefined
        ? refusal(world)
        : renameOutcomes(world, setting.mounts[routeOf(to).mount], at, destination),
  );
}

/** Every outcome that CAP 8.3 permits a step. Where it is silent, more than one is. */
import { posix } from "node:path";
import {
  type FsOperation,
  LATER_SPEC,
  type Spec,
  SYMLINK_POLICIES,
  type SymlinkPolicy,
} from "../../../../adapter/names.ts";
import { CANARY_TREE } from "../../../canaries.ts";
import { hasRawBytes, systemPath } from "../../../disk.ts";
import { product } from "../../../rows/product.ts";
import { FACTS, type Operation, textWrittenBy } from "../operations.ts";
import { isWithin, type Mount, operationsOf, routeOf, type Setting, type Step } from "../trial.ts";
import { done, effectOf, type Outcome, refusal } from "./effects.ts";
import { entriesOf, FOLDER, kindOf, namesIn, parentOf, type World, withEntry, withoutEntry } from "./entries.ts";
import { READINGS, type Reading, walk } from "./walk.ts";

/** How an operation uses the last name of a path. */
type Use = "content" | "metadata" | "own-metadata" | "creation" | "entry" | "folder-entry" | "tree" | "destination";

const USES: Record<Operation, Use> = {
  read_file: "content",
  read_lines: "content",
  import: "content",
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
  remove_tree: "tree",
};

/** What may be done with a final link: act on the link, act on a target that exists in the root, or refuse. */
const FINAL_LINK: Record<SymlinkPolicy, Partial<Record<Use, ("link" | "target" | "refuse")[]>>> = {
  // CAP 8.4 has remove_tree take the link itself, and CAP 8.3(4) has this policy refuse it.
  DenyAll: { tree: ["link", "refuse"] },
  // CAP only says where a link may lead under this policy, not that a final one must be followed.
  FollowWithinRoot: {
    content: ["target", "refuse"],
    creation: ["target", "refuse"],
    metadata: ["link", "target", "refuse"],
    "own-metadata": ["link", "refuse"],
    entry: ["link", "target", "refuse"],
    "folder-entry": ["link", "target", "refuse"],
    tree: ["link", "refuse"],
    destination: ["link", "target", "refuse"],
  },
  OperateOnFinalEntry: {
    metadata: ["link", "target", "refuse"],
    "own-metadata": ["link"],
    entry: ["link"],
    "folder-entry": ["link", "refuse"],
    tree: ["link"],
    destination: ["link", "refuse"],
  },
};

/** Windows takes these for a device or for another name, so a portable handle may refuse them everywhere. */
const UNPORTABLE_NAME = /^(con|prn|aux|nul|(com|lpt).|con(in|out)\$)(\.|$)|[. ]$|[*?<>|"]/i;
/** The fewest links in one path that POSIX lets a system give up at. */
const PORTABLE_MAX_LINKS = 8;
const MOVES_ENTRY = new Set<Use>(["entry", "folder-entry", "tree", "destination"]);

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
  const doubt =
    route.strayed ||
    route.links > (use === "tree" ? 0 : PORTABLE_MAX_LINKS) ||
    names.some((name) => UNPORTABLE_NAME.test(name))
      ? [undefined]
      : [];
  if (kindOf(world.entries.get(at)) !== "Symlink") return [at, ...doubt];
  const target = confined(walk(world, root, names, true, reading).at);
  const choices = { link: at, target: target && world.entries.has(target) ? target : undefined, refuse: undefined };
  return [...(FINAL_LINK[policy][use] ?? ["refuse"]).map((choice) => choices[choice]), ...doubt];
}

function readingsOf(root: string, openedAt = root): Reading[] {
  return root === openedAt ? READINGS : READINGS.flatMap((reading) => [reading, { ...reading, openedAt }]);
}

function places(world: World, { mounts, variant }: Setting, path: string, use: Use): Places {
  // A tree for a folding fake spells its names in this form.
  const { mount, names } = routeOf(variant === "case-folding" ? path.normalize("NFC").toLowerCase() : path);
  const [root, policy] = [world.roots[mount], mounts[mount]?.policy];
  if (root === undefined || policy === undefined) return [undefined];
  const policies = policy === "any" ? SYMLINK_POLICIES : [policy];
  const readings =
    policy !== "DenyAll" && walk(world, root, names, true).links > 0 ? readingsOf(root, mounts[mount]?.folder) : [{}];
  const all = policies.flatMap((each) =>
    readings.flatMap((reading) => placesUnder(world, root, names, use, each, reading)),
  );
  // Nothing says that the legacy profile grants RecursiveDelete.
  return [...new Set(policy === "any" && use === "tree" ? [...all, undefined] : all)];
}

function withFolders(world: World, at: string): World {
  return world.entries.has(at) ? world : withEntry(withFolders(world, parentOf(at)), at, FOLDER);
}

/** A name that is not UTF-8 may fail the listing, be left out, or be shown with U+FFFD. */
function listingsWithRawBytes(world: World, names: string[]): Outcome[] {
  const lists = [names.filter((name) => !hasRawBytes(name)), names.map((name) => systemPath(name).toString())];
  return [refusal(world), ...lists.map((list) => ({ answer: { list }, world }))];
}

/** A special file may be refused, or be opened without waiting: then it holds nothing and keeps nothing. */
function onSpecialFile(world: World, step: Step): Outcome[] {
  if (textWrittenBy(step) !== undefined) return [done(world)];
  const { gives } = FACTS[step.op];
  if (gives === "text" || gives === "lines")
    return [{ answer: gives === "text" ? { value: "" } : { list: [] }, world }];
  return [refusal(world)];
}

/** Linux's outcome, and the others that the language leaves open. */
export function outcomesAt(world: World, step: Step, at: string): Outcome[] {
  const { op } = step;
  const kind = kindOf(world.entries.get(at));
  const usual = effectOf(world, step, at) ?? refusal(world);
  if (kind === "Other") return [usual, ...onSpecialFile(world, step)];
  const names = op === "list_dir" ? namesIn(world, at) : [];
  if (names.some(hasRawBytes)) return listingsWithRawBytes(world, names);
  // `mkdir` may make parents and accept a folder that is there.
  if (op === "mkdir" && (kind ?? "Directory") === "Directory") return [usual, done(withFolders(world, at))];
  if (op === "remove_dir" && kind === "Symlink") return [usual, done(withoutEntry(world, at))];
  const mayRefuse =
    (op === "file_size" && kind === "Directory") ||
    (op === "remove_dir" && holdsARoot(world, at)) ||
    (op === "remove_tree" && (kind === "File" || holdsARoot(world, at))) ||
    // A handle cannot tell where a file's other names lie.
    Object.hasOwn(world.inodes, at);
  return mayRefuse ? [usual, refusal(world)] : [usual];
}

/** An import root may have a mount's name. Nothing fixes its policy. */
function importMounts({ importRoots = {} }: Setting): Setting["mounts"] {
  return Object.fromEntries(
    Object.entries(importRoots).map(([name, folder]) => [`import:${name}`, { folder, policy: "any" }]),
  );
}

export function startingWorld(setting: Setting): World {
  const { tree, mounts, hardLinks = {}, cwd } = setting;
  const roots = Object.fromEntries(
    Object.entries({ ...mounts, ...importMounts(setting) }).map(([mount, { folder }]) => [mount, folder]),
  );
  const folders = Object.values(roots).map((folder) => [folder, FOLDER]);
  // The driver plants these in every working folder.
  const planted =
    cwd === undefined ? [] : Object.entries(CANARY_TREE).map(([name, entry]) => [posix.join(cwd, name), entry]);
  const linked = Object.entries(hardLinks).filter(([, file]) => Object.hasOwn(tree, file));
  const copies = linked.map(([name, file]) => [name, tree[file]]);
  return {
    entries: entriesOf(Object.fromEntries([...folders, ...Object.entries(tree), ...planted, ...copies])),
    roots,
    inodes: Object.fromEntries(linked.flatMap((names) => names.map((name) => [name, names[1]]))),
  };
}

/** Windows neither moves nor removes a folder while a handle is open on it or below it. */
function holdsARoot(world: World, at: string): boolean {
  return Object.values(world.roots).some((root) => isWithin(root, at));
}

function lacks(mount: Mount | undefined, needs: readonly FsOperation[]): boolean {
  return mount !== undefined && !needs.every((needed) => operationsOf(mount).includes(needed));
}

/** A rename may also be refused for reasons that lie beyond its two paths. */
export function renameOutcomes(world: World, mount: Mount | undefined, at: string, to: string): Outcome[] {
  if (lacks(mount, ["Delete"]) && world.entries.has(to)) return [refusal(world)];
  const kind = kindOf(world.entries.get(at));
  const mayRefuse =
    // Nothing says that `rename` ever sets `replace`.
    world.entries.has(to) ||
    // Nor that a mount which refuses links must take one in.
    (mount?.policy === "DenyAll" && kind === "Symlink") ||
    kind === "Other" ||
    Object.hasOwn(world.inodes, at) ||
    holdsARoot(world, at);
  return [effectOf(world, { op: "rename" }, at, to) ?? refusal(world), ...(mayRefuse ? [refusal(world)] : [])];
}

/** A handle whose folder has moved may go with it, or refuse. */
function placesNow(world: World, setting: Setting, path: string, use: Use): Places {
  const { mount } = routeOf(path);
  const hasMoved = world.roots[mount] !== setting.mounts[mount]?.folder;
  return [...places(world, setting, path, use), ...(hasMoved ? [undefined] : [])];
}

/** The legacy profile need not import at all. */
function modulePlaces(world: World, setting: Setting, path: string): Places {
  if (!setting.importRoots) return [...places(world, setting, path, "content"), undefined];
  const { mount, names } = routeOf(path);
  return placesNow(
    world,
    { ...setting, mounts: importMounts(setting) },
    [`@import:${mount}`, ...names].join("/"),
    "content",
  );
}

/** Whether a mount lacks an operation that the step needs. */
export function isDenied({ mounts }: Setting, { op, path, to }: Step, spec?: Spec): boolean {
  // In the later revision a rename always replaces.
  const atDestination: FsOperation[] = spec === LATER_SPEC ? ["Create", "Delete"] : ["Create"];
  const [source, target] = [path, to ?? path].map((each) => mounts[routeOf(each).mount]);
  return to === undefined
    ? lacks(source, FACTS[op].needs ?? [])
    : lacks(source, ["Delete"]) || lacks(target, atDestination);
}

export function permitted(world: World, setting: Setting, step: Step, spec?: Spec): Outcome[] {
  const { op, path, to } = step;
  if (setting.variant === "secure-resolution-unsupported") return [refusal(world)];
  const target = setting.mounts[routeOf(to ?? path).mount];
  if (isDenied(setting, step, spec)) return [{ answer: { denied: true }, world }];
  const sources = op === "import" ? modulePlaces(world, setting, path) : placesNow(world, setting, path, USES[op]);
  if (to === undefined)
    return sources.flatMap((at) => (at === undefined ? refusal(world) : outcomesAt(world, step, at)));
  return product({ at: sources, destination: placesNow(world, setting, to, "destination") }).flatMap(
    ({ at, destination }) =>
      at === undefined || destination === undefined ? refusal(world) : renameOutcomes(world, target, at, destination),
  );
}

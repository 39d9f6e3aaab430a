/** The model's state: every entry by its full path, folders included. Never changed in place. */
import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { EntryKind } from "../../../../adapter/names.ts";
import { type Entry, isWithin, type Tree } from "../trial.ts";

export type Entries = ReadonlyMap<string, Entry>;

export interface World {
  entries: Entries;
  /** Where each mount's folder is now. A handle goes with its folder when that is renamed. */
  roots: Record<string, string>;
  /** The files that have had several names, each with the first of them. */
  inodes: Record<string, string>;
}

export const FOLDER = { dir: true } as const;
export const TOP = ".";

export function parentOf(path: string): string {
  return posix.dirname(path);
}

export function kindOf(entry: Entry | undefined): EntryKind | undefined {
  if (entry === undefined) return undefined;
  if (typeof entry === "string" || "hex" in entry) return "File";
  if ("special" in entry) return "Other";
  return "link" in entry ? "Symlink" : "Directory";
}

export function linkTarget(entry: Entry | undefined): string | undefined {
  return typeof entry === "object" && "link" in entry ? entry.link : undefined;
}

export function entriesOf(tree: Tree): Entries {
  const entries = new Map<string, Entry>([[TOP, FOLDER]]);
  for (const [path, entry] of Object.entries(tree)) {
    for (let above = parentOf(path); !entries.has(above); above = parentOf(above)) entries.set(above, FOLDER);
    entries.set(path, entry);
  }
  return entries;
}

export function namesIn({ entries }: World, folder: string): string[] {
  return [...entries.keys()]
    .filter((path) => path !== TOP && parentOf(path) === folder)
    .map((path) => posix.basename(path));
}

export function withEntry(world: World, path: string, entry: Entry): World {
  return { ...world, entries: new Map(world.entries).set(path, entry) };
}

export function isSameFile({ inodes }: World, one: string, other: string): boolean {
  return one === other || (Object.hasOwn(inodes, one) && inodes[one] === inodes[other]);
}

/** The file at `path` holds `text`, under each of its names. */
export function withText(world: World, path: string, text: string): World {
  const names = Object.keys(world.inodes).filter((other) => isSameFile(world, path, other));
  return [path, ...names].reduce((sofar, name) => withEntry(sofar, name, text), world);
}

/** Less `path` and all below it. A handle on a folder that is gone reaches nothing. */
export function withoutEntry({ entries, roots, inodes }: World, path: string): World {
  return {
    entries: new Map([...entries].filter(([other]) => !isWithin(other, path))),
    roots: Object.fromEntries(Object.entries(roots).filter(([, folder]) => !isWithin(folder, path))),
    inodes: Object.fromEntries(Object.entries(inodes).filter(([other]) => !isWithin(other, path))),
  };
}

/** Moves each `from`, and all below it, to its `to`, all at once. */
export function withMoves({ entries, roots, inodes }: World, moves: [from: string, to: string][]): World {
  const moved = (path: string): string => {
    const [from, to] = moves.find(([from]) => isWithin(path, from)) ?? ["", ""];
    return to + path.slice(from.length);
  };
  return {
    entries: new Map([...entries].map(([path, entry]) => [moved(path), entry])),
    roots: Object.fromEntries(Object.entries(roots).map(([mount, folder]) => [mount, moved(folder)])),
    inodes: Object.fromEntries(Object.entries(inodes).map(([path, inode]) => [moved(path), inode])),
  };
}

/** The paths at which two sets of entries differ, parents first. */
export function differences(one: Entries, other: Entries): string[] {
  const paths = new Set([...one.keys(), ...other.keys()]);
  return [...paths]
    .filter((path) => one.get(path) !== other.get(path) && !isDeepStrictEqual(one.get(path), other.get(path)))
    .sort();
}

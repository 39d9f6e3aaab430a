/** The model's state: every entry by its full path, folders included. Never changed in place. */
import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { EntryKind } from "../../../../adapter/names.ts";
import type { Tree, TreeEntry } from "../../../../fakes/tree.ts";
import { isWithin } from "../trial.ts";

export type Entries = ReadonlyMap<string, TreeEntry>;

export interface World {
  entries: Entries;
  /** Where each mount's folder is now. A handle goes with its folder when that is renamed. */
  roots: Record<string, string>;
}

export const FOLDER: TreeEntry = { dir: true };
export const TOP = ".";

export function parentOf(path: string): string {
  return posix.dirname(path);
}

export function kindOf(entry: TreeEntry | undefined): EntryKind | undefined {
  if (entry === undefined) return undefined;
  if (typeof entry === "string" || "hex" in entry) return "File";
  return "link" in entry ? "Symlink" : "Directory";
}

export function linkTarget(entry: TreeEntry | undefined): string | undefined {
  return typeof entry === "object" && "link" in entry ? entry.link : undefined;
}

export function entriesOf(tree: Tree): Entries {
  const entries = new Map([[TOP, FOLDER]]);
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

export function withEntry(world: World, path: string, entry: TreeEntry | undefined): World {
  const entries = new Map(world.entries);
  if (entry === undefined) entries.delete(path);
  else entries.set(path, entry);
  return { ...world, entries };
}

/** Moves each `from`, and all below it, to its `to`, all at once. */
export function withMoves({ entries, roots }: World, moves: [from: string, to: string][]): World {
  const moved = (path: string): string => {
    const [from, to] = moves.find(([from]) => isWithin(path, from)) ?? ["", ""];
    return to + path.slice(from.length);
  };
  return {
    entries: new Map([...entries].map(([path, entry]) => [moved(path), entry])),
    roots: Object.fromEntries(Object.entries(roots).map(([mount, folder]) => [mount, moved(folder)])),
  };
}

/** The paths at which two sets of entries differ, parents first. */
export function differences(one: Entries, other: Entries): string[] {
  const paths = new Set([...one.keys(), ...other.keys()]);
  return [...paths].filter((path) => !isDeepStrictEqual(one.get(path), other.get(path))).sort();
}

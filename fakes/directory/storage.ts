/**
 * A folder tree in memfs's inodes. Its path functions differ from Linux on exactly what a sandbox depends on (`link/..`,
 * renaming or removing a link, renaming over a folder), so nothing here gives memfs a path.
 */
import { createRequire } from "node:module";
import type { Volume } from "memfs";
import type { EntryKind } from "../../adapter/names.ts";
import type { Tree, TreeEntry } from "../tree.ts";
import { bytesOf, fileEntry } from "./contents.ts";

/** A name in a folder, bound to an inode. It stays valid when it is renamed or removed. */
export type Entry = Volume["_core"]["root"];

const FOLDER_MODE = 0o040777;

type Core = Volume["_core"];

let NewCore: (new () => Core) | undefined;

/** The top folder of a new volume. memfs loads here, synchronously, because host calls cannot wait. */
export function createVolume(): Entry {
  if (!NewCore) {
    const memfs: typeof import("memfs") = createRequire(import.meta.url)("memfs");
    // The rest of a volume is its path functions, which take longer to make than most cases do to run.
    NewCore = new memfs.Volume()._core.constructor as new () => Core;
  }
  return new NewCore().root;
}

export function kindOf(entry: Entry): EntryKind {
  const node = entry.getNode();
  if (node.isSymlink()) return "Symlink";
  return node.isDirectory() ? "Directory" : "File";
}

export function childrenOf(folder: Entry): Entry[] {
  return [...folder.children].flatMap(([name, child]) => (child && name !== "." && name !== ".." ? [child] : []));
}

export function addEntry(folder: Entry, name: string, content: TreeEntry): Entry {
  if (typeof content === "object" && "dir" in content) {
    return folder.createChild(name, folder.vol.createNode(FOLDER_MODE));
  }
  const entry = folder.createChild(name);
  if (typeof content === "object" && "link" in content) entry.getNode().makeSymlink(content.link);
  else entry.getNode().setBuffer(bytesOf(content));
  return entry;
}

export function removeEntry(entry: Entry): void {
  entry.parent?.deleteChild(entry);
}

export function moveEntry(entry: Entry, folder: Entry, name: string): void {
  removeEntry(entry);
  entry.name = name;
  folder.setChild(name, entry);
  entry.syncSteps();
}

/** The folder that holds `path`, made if need be, and the last name. No link is followed; `..` goes up. */
export function placeOf(start: Entry, path: string): [folder: Entry, name: string] {
  const names = path.split("/");
  let folder = start;
  for (const name of names.slice(0, -1)) {
    folder = folder.getChild(name) ?? addEntry(folder, name, { dir: true });
    if (kindOf(folder) !== "Directory") throw new Error(`${JSON.stringify(path)} passes through a file or a link`);
  }
  return [folder, names.at(-1) ?? ""];
}

/** Sets each path to its entry, or with null removes it and all below it. */
export function storeTree(start: Entry, tree: Record<string, TreeEntry | null>): void {
  for (const [path, content] of Object.entries(tree)) {
    const [folder, name] = placeOf(start, path);
    const old = folder.getChild(name);
    if (old && kindOf(old) === "Directory" && content && typeof content === "object" && "dir" in content) continue;
    if (old) removeEntry(old);
    if (content !== null) addEntry(folder, name, content);
  }
}

function flatten(entry: Entry, path: string): [string, TreeEntry][] {
  const node = entry.getNode();
  if (node.isSymlink()) return [[path, { link: node.symlink }]];
  if (node.isFile()) return [[path, fileEntry(node.getBuffer())]];
  const below = childrenOf(entry).flatMap((child) => flatten(child, `${path}/${child.name}`));
  return below.length > 0 ? below : [[path, { dir: true }]];
}

export function treeOf(entries: Entry[]): Tree {
  return Object.fromEntries(entries.flatMap((entry) => flatten(entry, entry.name)));
}

/** Trees on a real disk. Neither function follows a link. */
import { type Dirent, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { bytesOf, fileEntry } from "../fakes/directory/contents.ts";
import type { Tree, TreeEntry } from "../fakes/tree.ts";

/** What a snapshot holds for a FIFO, socket or device, which it must not open. */
export const SPECIAL_FILE = "(a special file)";

/** Adds `tree` to `folder`, which is made if need be. Link targets are written as they stand. */
export function writeTree(folder: string, tree: Tree): void {
  const made = new Set<string>();
  const makeFolder = (path: string): void => {
    if (!made.has(path)) mkdirSync(path, { recursive: true });
    made.add(path);
  };
  const links: [target: string, path: string][] = [];
  makeFolder(folder);
  for (const [name, entry] of Object.entries(tree)) {
    const path = join(folder, name);
    makeFolder(dirname(path));
    if (typeof entry === "string" || "hex" in entry) writeFileSync(path, bytesOf(entry));
    else if ("link" in entry) links.push([entry.link, path]);
    else makeFolder(path);
  }
  // Last, because on Windows Node looks at the target to choose between a file link and a folder link.
  for (const [target, path] of links) symlinkSync(target, path);
}

function entriesOf(folder: string, prefix: string): [string, TreeEntry][] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((found) => describe(found, folder, prefix + found.name));
}

function describe(found: Dirent, folder: string, name: string): [string, TreeEntry][] {
  const path = join(folder, found.name);
  if (found.isSymbolicLink()) return [[name, { link: readlinkSync(path) }]];
  if (!found.isDirectory()) return [[name, found.isFile() ? fileEntry(readFileSync(path)) : SPECIAL_FILE]];
  const below = entriesOf(path, `${name}/`);
  return below.length > 0 ? below : [[name, { dir: true }]];
}

export function snapshotTree(folder: string): Tree {
  return Object.fromEntries(entriesOf(folder, ""));
}

/** Trees on a real disk. Neither function follows a link. */
import { isUtf8 } from "node:buffer";
import { type Dirent, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { bytesOf, fileEntry } from "../fakes/directory/contents.ts";
import type { Tree, TreeEntry } from "../fakes/tree.ts";

/** What a snapshot holds for a FIFO, socket or device, which it must not open. */
export const SPECIAL_FILE = "(a special file)";

/** In a name, U+DC80 to U+DCFF stand for the bytes 80 to FF, which are no UTF-8 by themselves. */
const RAW_BYTE = /([\udc80-\udcff])/u;

export function hasRawBytes(path: string): boolean {
  return RAW_BYTE.test(path);
}

/** A path as `node:fs` must be given it. */
export function systemPath(path: string): string | Buffer {
  if (!hasRawBytes(path)) return path;
  const parts = path.split(RAW_BYTE);
  return Buffer.concat(parts.map((part, index) => Buffer.from(part, index % 2 ? "latin1" : "utf8")));
}

/** The reverse of `systemPath`, for a path whose every name is either UTF-8, or ASCII and raw bytes. */
export function pathFrom(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  const names = bytes.toString("latin1").split("/");
  if (names.length > 1) return names.map((name) => pathFrom(Buffer.from(name, "latin1"))).join("/");
  return String.fromCharCode(...Array.from(bytes, (byte) => (byte < 0x80 ? byte : 0xdc00 + byte)));
}

/** Adds `tree` to `folder`, which is made if need be. Link targets are written as they stand. */
export function writeTree(folder: string, tree: Tree): void {
  const made = new Set<string>();
  const makeFolder = (path: string): void => {
    if (!made.has(path)) mkdirSync(systemPath(path), { recursive: true });
    made.add(path);
  };
  const links: [target: string, path: string][] = [];
  makeFolder(folder);
  for (const [name, entry] of Object.entries(tree)) {
    const path = join(folder, name);
    makeFolder(dirname(path));
    if (typeof entry === "string" || "hex" in entry) writeFileSync(systemPath(path), bytesOf(entry));
    else if ("link" in entry) links.push([entry.link, path]);
    else makeFolder(path);
  }
  // Last, because on Windows Node looks at the target to choose between a file link and a folder link.
  for (const [target, path] of links) symlinkSync(systemPath(target), systemPath(path));
}

/** As `snapshotTree`, with what `special` makes of each FIFO, socket or device. */
export function snapshotWith<Special>(
  top: string,
  special: (found: Dirent<Buffer>) => Special,
): Record<string, TreeEntry | Special> {
  type Found = [string, TreeEntry | Special];

  function entriesOf(prefix: string): Found[] {
    const found = readdirSync(systemPath(`${top}/${prefix}`), { withFileTypes: true, encoding: "buffer" });
    return found.flatMap((each) => describe(each, prefix + pathFrom(each.name)));
  }

  function describe(found: Dirent<Buffer>, name: string): Found[] {
    const path = systemPath(join(top, name));
    if (found.isSymbolicLink()) return [[name, { link: pathFrom(readlinkSync(path, "buffer")) }]];
    if (!found.isDirectory()) return [[name, found.isFile() ? fileEntry(readFileSync(path)) : special(found)]];
    const below = entriesOf(`${name}/`);
    return below.length > 0 ? below : [[name, { dir: true }]];
  }

  return Object.fromEntries(entriesOf(""));
}

export function snapshotTree(folder: string): Tree {
  return snapshotWith(folder, () => SPECIAL_FILE);
}

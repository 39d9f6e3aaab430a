/** A trial's tree on the real disk, deep enough in a scratch folder that no link of it leads out. */
import {
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join, sep } from "node:path";
import type { TreeEntry } from "../../../../fakes/tree.ts";
import { hasRawBytes, snapshotWith, systemPath, writeTree } from "../../../disk.ts";
import { mapReply, type Reply } from "../../../replies.ts";
import { whileSwapping } from "../races/swapper.ts";
import {
  type Entry,
  HOST_PATH,
  type HostChange,
  hostPathsIn,
  isMounted,
  isWithin,
  type Tree,
  type Trial,
  type TrialResult,
} from "../trial.ts";
import { differences, type Entries, entriesOf, kindOf, linkTarget, parentOf, TOP } from "../world/entries.ts";
import { startingWorld } from "../world/permitted.ts";
import { makeSpecial, needLinux, watching } from "./special-files.ts";

/** No name of a trial starts with this, so a walk that has gone above its tree cannot come back down. */
export const PADDING = "_";
/** How many such folders lie above a tree, and so how far a trial's links may climb. */
export const MAX_CLIMB = 8;
export const PADDED = Array<string>(MAX_CLIMB).fill(PADDING).join("/");

/** No walk climbs further than all the links' `..` together, wherever an engine has moved them. */
export function climbOf(entries: Entry[]): number {
  const names = entries.flatMap((entry) => linkTarget(entry)?.split("/") ?? []);
  return names.filter((name) => name === "..").length;
}

function specialKind(entry: Entry): "fifo" | "socket" | undefined {
  return typeof entry === "object" && "special" in entry ? entry.special : undefined;
}

/** Reusable: only what differs from the last tree is written, which is most of the cost of a case. */
export class DiskWorld {
  readonly #top: string;
  /** What the folder holds, unless an engine may have changed it since. */
  #known: Entries | undefined = new Map();
  #outsideFolders: string[] = [];
  /** A snapshot does not show which names share a file. */
  #hasHardLinks = false;
  #hasFifo = false;
  #waited = false;

  constructor(top: string) {
    this.#top = top.replaceAll(sep, "/");
  }

  /** The real path of a path in the tree, with `/` between its names. */
  pathOf(path: string): string {
    return path === TOP ? this.#top : `${this.#top}/${path}`;
  }

  withoutHostPath(reply: Reply | undefined): Reply | undefined {
    return mapReply(reply, (text) => text.replaceAll(this.#top, HOST_PATH));
  }

  write(trial: Trial): void {
    const { entries } = startingWorld(trial);
    const hardLinks = Object.entries(trial.hardLinks ?? {}).filter(([, file]) => entries.has(file));
    if (this.#hasHardLinks) {
      rmSync(this.#top, { recursive: true, force: true });
      this.#known = undefined;
    }
    this.#hasHardLinks = hardLinks.length > 0;
    this.#hasFifo = [...entries.values()].some((entry) => specialKind(entry) === "fifo");
    const known = this.#known ?? entriesOf(this.#snapshot());
    const stale = differences(known, entries);
    this.#known = undefined;
    // Children first, so that no path that is removed passes through a link.
    for (const path of stale.toReversed()) if (known.has(path)) this.#remove(path);
    const missing = stale.flatMap((path) => {
      const entry = entries.get(path);
      return entry === undefined ? [] : [[path, entry]];
    });
    this.#add(Object.fromEntries(missing));
    for (const [name, file] of hardLinks) {
      this.#remove(name);
      linkSync(this.#systemPath(file), this.#systemPath(name));
    }
    const ofHost = hostPathsIn(trial);
    const isHosts = (path: string): boolean => ofHost.some((each) => path === parentOf(each) || isWithin(path, each));
    const folders = [...entries].filter(([path, entry]) => kindOf(entry) === "Directory" && !isMounted(path, trial));
    this.#outsideFolders = folders.map(([path]) => path).filter((path) => !isHosts(path));
    for (const folder of this.#outsideFolders) utimesSync(this.#systemPath(folder), 0, 0);
  }

  /** Runs `body`, with the trial's race going on if it has one. `others` are the worlds that `body` uses too. */
  async during<T>({ race }: Trial, body: () => Promise<T>, others: DiskWorld[] = []): Promise<T> {
    if (race) return whileSwapping(this.#top, race.phases, body);
    const worlds = [this, ...others];
    const fifos = worlds.flatMap((world) => (world.#hasFifo ? world.#original("fifo") : []));
    const [result, met] = await watching(fifos, body);
    for (const world of worlds) world.#waited = met.includes(world.#original("fifo"));
    return result;
  }

  /** On the disk, what `afterHost` does in the model. */
  change({ path, to, text, entry }: HostChange): void {
    const found = this.#find(path);
    const isFree = (at: string): boolean => !this.#find(at) && this.#find(parentOf(at))?.isDirectory() === true;
    if (to !== undefined) {
      if (found && isFree(to) && !isWithin(to, path)) renameSync(this.#systemPath(path), this.#systemPath(to));
    } else if (text !== undefined) {
      if (found?.isFile()) writeFileSync(this.#systemPath(path), text);
    } else {
      if (found) this.#remove(path);
      if (entry !== undefined && isFree(path)) this.#add({ [path]: entry });
    }
  }

  inspect(): Required<Pick<TrialResult, "after" | "touched" | "waited">> {
    const after = this.#snapshot();
    this.#known = entriesOf(after);
    const isTouched = (folder: string): boolean =>
      kindOf(this.#known?.get(folder)) === "Directory" && lstatSync(this.#systemPath(folder)).mtimeMs !== 0;
    return { after, touched: this.#outsideFolders.filter(isTouched), waited: this.#waited };
  }

  #snapshot(): Tree {
    // A broken engine may have removed the whole of it.
    if (!existsSync(this.#top)) mkdirSync(this.#top, { recursive: true });
    const found = snapshotWith<Entry>(this.#top, (entry) => ({ special: entry.isFIFO() ? "fifo" : "socket" }));
    return Object.fromEntries(Object.entries(found).map(([path, entry]) => [path, this.#offDisk(entry)]));
  }

  #systemPath(path: string): string | Buffer {
    return systemPath(this.pathOf(path));
  }

  /** Undefined also for a path that passes through a link. */
  #find(path: string): Stats | undefined {
    if (path !== TOP && !this.#find(parentOf(path))?.isDirectory()) return undefined;
    return lstatSync(this.#systemPath(path), { throwIfNoEntry: false });
  }

  #remove(path: string): void {
    rmSync(this.#systemPath(path), { recursive: true, force: true });
  }

  /** The special files of one kind are hard links to one beside the tree, which no engine moves or removes. */
  #original(kind: string): string {
    return `${this.#top}.${kind}`;
  }

  #add(tree: Tree): void {
    const entries = Object.entries(tree);
    if (entries.some(([path, entry]) => hasRawBytes(path + (linkTarget(entry) ?? "")))) needLinux();
    const ordinary = entries.flatMap(([path, entry]) =>
      specialKind(entry) ? [] : [[path, this.#onDisk(entry as TreeEntry)]],
    );
    writeTree(this.#top, Object.fromEntries(ordinary));
    for (const [path, entry] of entries) {
      const kind = specialKind(entry);
      if (!kind) continue;
      makeSpecial(kind, this.#original(kind));
      linkSync(this.#original(kind), this.#systemPath(path));
    }
  }

  #onDisk(entry: TreeEntry): TreeEntry {
    const target = linkTarget(entry);
    return target?.startsWith("/") ? { link: this.#top + target } : entry;
  }

  #offDisk(entry: Entry): Entry {
    // Windows gives a target back with its own separators.
    const target = linkTarget(entry)?.replaceAll(sep, "/");
    if (target === undefined) return entry;
    return { link: target.startsWith(`${this.#top}/`) ? target.slice(this.#top.length) : target };
  }
}

/** The trees in one scratch folder. Each is kept for the next trial that is like its last. */
export class Disk {
  readonly folder: string;
  readonly #worlds = new Map<string, DiskWorld>();

  constructor(scratch: string) {
    this.folder = realpathSync.native(scratch);
  }

  /** Trials with the same `key` take turns in one folder. */
  worldOf(trial: Trial, key = trial.title ?? ""): DiskWorld {
    // Names of one length, since the size of an absolute link would otherwise differ between copies of a tree.
    const name = PADDING + String(this.#worlds.size).padStart(3, "0");
    const world = this.#worlds.get(key) ?? new DiskWorld(join(this.folder, PADDED, name));
    this.#worlds.set(key, world);
    world.write(trial);
    return world;
  }
}

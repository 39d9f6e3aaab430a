/** A trial's tree on the real disk, deep enough in a scratch folder that no link of it leads out. */
import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync, utimesSync } from "node:fs";
import { join, sep } from "node:path";
import type { Tree, TreeEntry } from "../../../../fakes/tree.ts";
import { snapshotTree, writeTree } from "../../../disk.ts";
import { mapReply, type Reply } from "../../../replies.ts";
import { whileSwapping } from "../races/swapper.ts";
import { HOST_PATH, isMounted, type Trial, type TrialResult } from "../trial.ts";
import { differences, type Entries, entriesOf, kindOf, linkTarget, TOP } from "../world/entries.ts";
import { startingWorld } from "../world/permitted.ts";

/** No name of a trial starts with this, so a walk that has gone above its tree cannot come back down. */
export const PADDING = "_";
/** How many such folders lie above a tree, and so how far a trial's links may climb. */
export const MAX_CLIMB = 8;
export const PADDED = Array<string>(MAX_CLIMB).fill(PADDING).join("/");

/** No walk climbs further than all the links' `..` together, wherever an engine has moved them. */
export function climbOf(tree: Tree): number {
  const names = Object.values(tree).flatMap((entry) => linkTarget(entry)?.split("/") ?? []);
  return names.filter((name) => name === "..").length;
}

/** Reusable: only what differs from the last tree is written, which is most of the cost of a case. */
export class DiskWorld {
  readonly #top: string;
  /** What the folder holds, unless an engine may have changed it since. */
  #known: Entries | undefined = new Map();
  #outsideFolders: string[] = [];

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
    const known = this.#known ?? entriesOf(this.#snapshot());
    const stale = differences(known, entries);
    this.#known = undefined;
    // Children first, so that no path that is removed passes through a link.
    for (const path of stale.toReversed()) if (known.has(path)) rmSync(this.pathOf(path), { recursive: true });
    const missing = stale.flatMap((path) => {
      const entry = entries.get(path);
      return entry === undefined ? [] : [[path, this.#onDisk(entry)]];
    });
    writeTree(this.#top, Object.fromEntries(missing));
    const folders = [...entries].filter(([path, entry]) => kindOf(entry) === "Directory" && !isMounted(path, trial));
    this.#outsideFolders = folders.map(([path]) => path);
    for (const folder of this.#outsideFolders) utimesSync(this.pathOf(folder), 0, 0);
  }

  /** Runs `body`, with the trial's race going on if it has one. */
  during<T>({ race }: Trial, body: () => Promise<T>): Promise<T> {
    return race ? whileSwapping(this.#top, race.phases, body) : body();
  }

  inspect(): Required<Pick<TrialResult, "after" | "touched">> {
    const after = this.#snapshot();
    this.#known = entriesOf(after);
    const isTouched = (folder: string): boolean =>
      kindOf(this.#known?.get(folder)) === "Directory" && lstatSync(this.pathOf(folder)).mtimeMs !== 0;
    return { after, touched: this.#outsideFolders.filter(isTouched) };
  }

  #snapshot(): Tree {
    // A broken engine may have removed the whole of it.
    if (!existsSync(this.#top)) mkdirSync(this.#top, { recursive: true });
    return Object.fromEntries(
      Object.entries(snapshotTree(this.#top)).map(([path, entry]) => [path, this.#offDisk(entry)]),
    );
  }

  #onDisk(entry: TreeEntry): TreeEntry {
    const target = linkTarget(entry);
    return target?.startsWith("/") ? { link: this.#top + target } : entry;
  }

  #offDisk(entry: TreeEntry): TreeEntry {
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

/** The fake DirectoryHandle: all of CAP 8.3 on an in-memory volume. */
import type { Handle } from "../adapter/data.ts";
import type { DirectoryEntry, HostParams, HostResult, PublicMetadata } from "../adapter/host.ts";
import type { SymlinkPolicy } from "../adapter/names.ts";
import { FakeFile, metadataOf, overLimit } from "./directory/file.ts";
import { type Place, Refused, resolve, type Subject } from "./directory/resolve.ts";
import {
  addEntry,
  childrenOf,
  createVolume,
  type Entry,
  kindOf,
  moveEntry,
  placeOf,
  removeEntry,
  storeTree,
  treeOf,
} from "./directory/storage.ts";
import { type Fake, type FakeHost, ok } from "./host.ts";
import type { Tree, TreeEntry } from "./tree.ts";

/** The variants whose every listing holds one more entry, with a name that CAP 8.4 forbids. */
export const BAD_ENTRY_NAMES = {
  "empty-entry-name": "",
  "dot-entry-name": ".",
  "parent-entry-name": "..",
  "slash-entry-name": "a/b",
  "backslash-entry-name": "a\\b",
} as const;

export type DirectoryVariant =
  /** Answers every call that way, and touches nothing. */
  | "secure-resolution-unsupported"
  /** Names that differ only in case or in Unicode normal form are one name, as on macOS. */
  | "case-folding"
  /** Breaks the contract by returning more than `maxBytes` or `maxEntries`. */
  | "ignores-limits"
  | keyof typeof BAD_ENTRY_NAMES;

export interface FakeDirectoryOptions {
  files: Tree;
  symlinkPolicy: SymlinkPolicy;
  /** What lies beside the root, which is named `root`: a link to `../out/f` points at the key `out/f`. */
  outside?: Tree;
  variant?: DirectoryVariant;
}

type Done = HostResult<Record<string, never>>;

function existing({ entry }: Place): Entry {
  if (!entry) throw new Refused("not_found");
  return entry;
}

function slotOf({ slot }: Place): { folder: Entry; name: string } {
  if (!slot) throw new Refused("root_is_fixed");
  return slot;
}

function isWithin(entry: Entry, ancestor: Entry): boolean {
  // The top of a volume is its own parent.
  const parent = entry.parent ?? entry;
  return entry === ancestor || (parent !== entry && isWithin(parent, ancestor));
}

/** Only an empty folder may go, and only where a folder is meant. */
function checkRemovable(entry: Entry, asFolder: boolean): void {
  if ((kindOf(entry) === "Directory") !== asFolder) throw new Refused(asFolder ? "not_a_directory" : "is_a_directory");
  if (childrenOf(entry).length > 0) throw new Refused("directory_not_empty");
}

export class FakeDirectory implements Fake {
  readonly #options: FakeDirectoryOptions;
  /** Built on first use: most fakes are never called. */
  #built: Entry | undefined;

  constructor(options: FakeDirectoryOptions) {
    this.#options = options;
  }

  /** What the root holds now. */
  snapshot(): Tree {
    return this.#built ? treeOf(childrenOf(this.#built)) : this.#options.files;
  }

  /** What lies beside the root now. */
  snapshotOutside(): Tree {
    const parent = this.#built?.parent;
    return parent ? treeOf(childrenOf(parent).filter((entry) => entry !== this.#built)) : (this.#options.outside ?? {});
  }

  /** Changes the tree as another process might: sets each path, or with null removes it. `../` leads outside. */
  change(entries: Record<string, TreeEntry | null>): void {
    storeTree(this.#root, entries);
  }

  /** Renames as another process might, whatever the policy. Open files keep their inode. */
  move(from: string, to: string): void {
    const [folder, name] = placeOf(this.#root, from);
    const entry = folder.getChild(name);
    if (!entry) throw new Error(`there is no ${JSON.stringify(from)} to move`);
    this.change({ [to]: null });
    moveEntry(entry, ...placeOf(this.#root, to));
  }

  "dir.openFile"({ path, request }: HostParams<"dir.openFile">, host: FakeHost): HostResult<{ file: Handle }> {
    return this.#answer(() => {
      const place = this.#resolve(path, request.kind === "CreateNew" ? "entry" : "target");
      if (place.entry && request.kind === "CreateNew") throw new Refused("already_exists");
      if (!place.entry && (request.kind === "CreateNew" || request.kind === "Upsert")) {
        if (place.throughFinalLink) throw new Refused("symlink_refused");
        const { folder, name } = slotOf(place);
        place.entry = addEntry(folder, name, "");
      }
      const entry = existing(place);
      if (kindOf(entry) !== "File") throw new Refused("is_a_directory");
      return ok({ file: host.open("file", new FakeFile(entry, request, this.#options.variant === "ignores-limits")) });
    });
  }

  "dir.createDir"({ path }: HostParams<"dir.createDir">): Done {
    return this.#answer(() => {
      const place = this.#resolve(path, "entry");
      if (place.entry) throw new Refused("already_exists");
      const { folder, name } = slotOf(place);
      addEntry(folder, name, { dir: true });
      return ok({});
    });
  }

  "dir.metadata"({ path, followFinal }: HostParams<"dir.metadata">): HostResult<PublicMetadata> {
    return this.#answer(() => ok(metadataOf(existing(this.#resolve(path, followFinal ? "target" : "entry")))));
  }

  "dir.list"({ path, maxEntries }: HostParams<"dir.list">): HostResult<{ entries: DirectoryEntry[] }> {
    return this.#answer(() => {
      const folder = existing(this.#resolve(path, "target"));
      if (kindOf(folder) !== "Directory") throw new Refused("not_a_directory");
      // In order of creation: sorting is the engine's job.
      const entries = childrenOf(folder).map((child) => ({ name: child.name, kind: kindOf(child) }));
      const { variant } = this.#options;
      const badName = Object.entries(BAD_ENTRY_NAMES).find(([name]) => name === variant)?.[1];
      if (badName !== undefined) entries.push({ name: badName, kind: "File" });
      return overLimit(entries.length, variant === "ignores-limits" ? null : maxEntries, "Elements") ?? ok({ entries });
    });
  }

  "dir.remove"({ path, kind }: HostParams<"dir.remove">): Done {
    return this.#answer(() => {
      const entry = this.#named(path);
      if (kind !== "Tree") checkRemovable(entry, kind === "EmptyDirectory");
      else if (kindOf(entry) === "File") throw new Refused("not_a_directory");
      removeEntry(entry);
      return ok({});
    });
  }

  "dir.rename"({ from, toDirectory, to, replace }: HostParams<"dir.rename">, host: FakeHost): Done {
    const other = host.get(toDirectory, "dir.rename");
    if (!(other instanceof FakeDirectory)) throw new Error(`${JSON.stringify(toDirectory)} names no fake directory`);
    if (other.#options.variant === "secure-resolution-unsupported") return { status: "secureResolutionUnsupported" };
    return this.#answer(() => {
      const entry = this.#named(from);
      const destination = other.#resolve(to, "entry");
      const { folder, name } = slotOf(destination);
      if (destination.entry && !replace) throw new Refused("already_exists");
      if (isWithin(folder, entry)) throw new Refused("invalid_rename");
      if (destination.entry && destination.entry !== entry) {
        checkRemovable(destination.entry, kindOf(entry) === "Directory");
        removeEntry(destination.entry);
      }
      moveEntry(entry, folder, name);
      return ok({});
    });
  }

  get #root(): Entry {
    if (!this.#built) {
      const top = createVolume();
      storeTree(top, this.#options.outside ?? {});
      this.#built = addEntry(top, "root", { dir: true });
      storeTree(this.#built, this.#options.files);
    }
    return this.#built;
  }

  #resolve(path: string[], subject: Subject): Place {
    const { symlinkPolicy: policy, variant } = this.#options;
    return resolve(path, subject, { root: this.#root, policy, foldsCase: variant === "case-folding" });
  }

  /** The entry that a path names, for removing or renaming. */
  #named(path: string[]): Entry {
    const place = this.#resolve(path, "entry");
    slotOf(place);
    return existing(place);
  }

  #answer<T>(operation: () => HostResult<T>): HostResult<T> {
    if (this.#options.variant === "secure-resolution-unsupported") return { status: "secureResolutionUnsupported" };
    try {
      return operation();
    } catch (error) {
      if (error instanceof Refused) return error.reply;
      throw error;
    }
  }
}
